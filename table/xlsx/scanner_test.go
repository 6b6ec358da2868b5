package xlsx

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

// transcribe lists the tags and characters of a text, and reports whether it is well formed.
func transcribe(r xml.TokenReader) (list []string, whole bool) {
	for {
		token, err := r.Token()
		if err != nil {
			return list, errors.Is(err, io.EOF)
		}
		switch token := token.(type) {
		case xml.StartElement:
			list = append(list, "<"+token.Name.Local)
			for _, a := range token.Attr {
				list = append(list, fmt.Sprintf("%s=%q", a.Name.Local, a.Value))
			}
		case xml.EndElement:
			list = append(list, "</"+token.Name.Local)
		case xml.CharData:
			list = append(list, fmt.Sprintf("%q", token))
		}
	}
}

// FuzzScanner wants the tokens and the verdict of package xml, wherever the windows end.
func FuzzScanner(f *testing.F) {
	for _, text := range []string{
		`<?xml version="1.0" encoding="UTF-8"?>` + "\r\n" + `<row r="1" x14ac:dyDescent="0.25"><c r="A1"><v>1.5</v></c><c/><c s="1" /></row>`,
		`<x:si xmlns:x="a"><x:t xml:space="preserve"> 서울 "a" &amp; &#49;` + "\t\r\n" + `</x:t><!-- <a> --><![CDATA[<b>]]></x:si >`,
		`<!DOCTYPE a [<!ENTITY b "c">]><a  b='"' c = "/>"d="&lt;"><é/><a-b/><:a/><a:/></a>`,
		`<x:a></y:a>`, `<a><b></a></b>`, `</a>`, `<a>`, `<a b="<"/>`, `<a b=c/>`, `<a b/>`, `<1/>`, `<a:b:c/>`, `<a/ >`, `<a></a/>`,
		`<a>]]></a>`, `<a>&b;</a>`, "<a>\x00</a>", "<a>\xff</a>", "<a>\ufffd</a>", "<a>\uffff</a>", `<?xml encoding="latin1"?>`,
	} {
		for _, window := range []uint8{0, 6, 255} {
			f.Add(text, window)
		}
	}
	f.Fuzz(func(t *testing.T, text string, window uint8) {
		got, whole := transcribe(&tokens{newScanner(strings.NewReader(text), 1+int(window)), true})
		want, wantWhole := transcribe(xml.NewDecoder(strings.NewReader(text)))
		if whole != wantWhole || !slices.Equal(got, want) {
			t.Errorf("got %q, %v; want %q, %v", got, whole, want, wantWhole)
		}
	})
}
