package xlsx

import (
	"encoding/xml"
	"errors"
	"io"
)

// elements streams a part's elements of one name.
type elements struct {
	*scanner
	wanted string
}

func (w *workbook) elements(part, name string) (*elements, error) {
	const window = 64 << 10
	f := w.parts[part]
	if f == nil {
		return nil, errDamaged
	}
	r, err := f.Open()
	return &elements{newScanner(r, int(min(f.UncompressedSize64+1, window))), name}, damaged(err)
}

// find starts the next element, which may be as long as a line of text.
// It finds none at the end, which is where the archive's checksum is verified.
func (e *elements) find() (found bool, err error) {
	for {
		e.start = e.offset()
		if err := e.next(); errors.Is(err, io.EOF) {
			return false, nil
		} else if err != nil {
			return false, e.check(err)
		}
		if e.kind == startTag && e.local == e.wanted {
			return true, nil
		}
	}
}

// check explains the outcome of reading an element.
func (e *elements) check(err error) error {
	if e.isTooLong() {
		return errLongElement
	}
	return damaged(err)
}

// each visits the elements of one name in a part, if there is one.
func (w *workbook) each(part, name string, visit func(*scanner) error) error {
	if w.parts[part] == nil {
		return nil
	}
	all, err := w.elements(part, name)
	for err == nil {
		var found bool
		if found, err = all.find(); !found {
			break
		}
		err = all.check(visit(all.scanner))
	}
	return err
}

// children reads to the end of the element that has just begun. Visit reads each child.
func (s *scanner) children(visit func() error) error {
	for {
		err := s.next()
		if err != nil || s.kind == endTag {
			return err
		}
		if s.kind == startTag {
			if err := visit(); err != nil {
				return err
			}
		}
	}
}

// content reads to the end of the element that has just begun, and returns its own text.
func (s *scanner) content() (string, error) {
	var first string
	var rest []byte
	for {
		err := s.next()
		switch {
		case err != nil:
		case s.kind == endTag:
			return first + string(rest), nil
		case s.kind == startTag:
			err = s.skip()
		case s.kind == characters && first == "":
			first = s.text
		case s.kind == characters:
			rest = append(rest, s.text...)
		}
		if err != nil {
			return "", err
		}
	}
}

// skip reads to the end of the element that has just begun.
func (s *scanner) skip() error {
	for depth := 1; depth > 0; {
		if err := s.next(); err != nil {
			return err
		}
		switch s.kind {
		case startTag:
			depth++
		case endTag:
			depth--
		}
	}
	return nil
}

// decoder returns one for the element that has just begun. It works by reflection, which is too slow for cells.
func (s *scanner) decoder() *xml.Decoder { return xml.NewTokenDecoder(&tokens{scanner: s}) }

// tokens is an [xml.TokenReader] that starts with the scanner's present token.
type tokens struct {
	*scanner
	begun bool
}

func (t *tokens) Token() (xml.Token, error) {
	if t.begun {
		if err := t.next(); err != nil {
			return nil, err
		}
	}
	t.begun = true
	switch name := (xml.Name{Local: t.local}); t.kind {
	case startTag:
		start := xml.StartElement{Name: name}
		for _, a := range t.attributes {
			start.Attr = append(start.Attr, xml.Attr{Name: xml.Name{Local: a.local}, Value: a.value})
		}
		return start, nil
	case endTag:
		return xml.EndElement{Name: name}, nil
	case characters:
		return xml.CharData(t.text), nil
	}
	return xml.Comment(nil), nil
}
