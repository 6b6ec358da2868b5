package xlsx

import (
	"cmp"
	"encoding/xml"
	"strconv"
	"strings"
)

// storedRow is a row as the XML has it. It is decoded without reflection, which is slow.
type storedRow struct {
	number int
	cells  []storedCell
}

type storedCell struct {
	Place, Type, Value string
	Style              uint
	Formula            bool
	Inline             richText
}

func (r *storedRow) decode(d *xml.Decoder, start *xml.StartElement) error {
	number, err := strconv.ParseInt(numberIn(start, "r"), 10, 0)
	r.number = int(number)
	r.cells = r.cells[:0]
	if err != nil {
		return err
	}
	_, err = content(d, func(child xml.StartElement) error {
		if child.Name.Local != "c" {
			return d.Skip()
		}
		r.cells = append(r.cells, storedCell{})
		return r.cells[len(r.cells)-1].decode(d, &child)
	})
	return err
}

func (c *storedCell) decode(d *xml.Decoder, start *xml.StartElement) error {
	style, err := strconv.ParseUint(numberIn(start, "s"), 10, 0)
	if err != nil {
		return err
	}
	c.Place = attribute(start, "r")
	c.Type = attribute(start, "t")
	c.Style = uint(style)
	_, err = content(d, func(child xml.StartElement) (err error) {
		switch child.Name.Local {
		case "v":
			c.Value, err = content(d, func(xml.StartElement) error { return d.Skip() })
			return err
		case "is":
			own := child // so that only this case puts it on the heap
			return d.DecodeElement(&c.Inline, &own)
		case "f":
			c.Formula = true
		}
		return d.Skip()
	})
	return err
}

func numberIn(e *xml.StartElement, name string) string {
	return strings.TrimSpace(cmp.Or(attribute(e, name), "0"))
}

// content reads to the end of an element, and returns its own text. Visit reads each child.
func content(d *xml.Decoder, visit func(child xml.StartElement) error) (string, error) {
	var text []byte
	for {
		token, err := d.Token()
		switch token := token.(type) {
		case xml.StartElement:
			err = visit(token)
		case xml.CharData:
			text = append(text, token...)
		case xml.EndElement:
			return string(text), nil
		}
		if err != nil {
			return "", err
		}
	}
}
