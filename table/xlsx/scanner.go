package xlsx

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/regress/regress/internal/read"
)

var errLongElement = read.Errorf(read.ErrLimit,
	"as XML, a row or a string is longer than the limit of %d MiB; save the sheet as CSV", read.MaxRecordBytes>>20)

// deepest bounds the open elements, each of whose names may keep a window in memory. Excel nests about ten.
const deepest = 1000

// scanner streams the tokens of XML. It cuts the plain ones from a window of the text, with no copy.
// Package xml reads all the others, and those that the window cuts short, so it alone judges what is odd.
type scanner struct {
	token
	open []string // the names of the elements that have begun and not ended

	r      io.Reader
	buffer []byte
	window string
	at     int   // in the window
	passed int64 // bytes before the window
	lines  int   // line breaks before the window
	start  int64 // the offset from which the limit on an element counts
	recent [2]byte
}

type tokenKind uint8

const (
	ignored tokenKind = iota // a comment, an instruction or a directive
	startTag
	endTag
	characters
)

type token struct {
	kind       tokenKind
	name       string // with any prefix
	local      string // without
	attributes []attribute
	empty      bool // the start tag is its own end
	text       string
}

type attribute struct{ local, value string }

func (t *token) attribute(local string) string {
	for _, a := range t.attributes {
		if a.local == local {
			return a.value
		}
	}
	return ""
}

func newScanner(r io.Reader, window int) *scanner {
	return &scanner{r: r, buffer: make([]byte, window)}
}

// next moves to the next token. It returns io.EOF only outside all elements.
func (s *scanner) next() error {
	if s.empty {
		s.kind, s.empty = endTag, false
		return nil
	}
	length := s.cutPlain(s.window[s.at:])
	s.at += length
	if length == 0 {
		if err := s.readOdd(); err != nil {
			return err
		}
	}
	switch last := len(s.open) - 1; {
	case s.kind == startTag && len(s.open) == deepest:
		return s.fault("elements are nested too deeply")
	case s.kind == startTag && !s.empty:
		s.open = append(s.open, s.name)
	case s.kind != endTag:
	case last < 0:
		return s.fault(fmt.Sprintf("unexpected end element </%s>", s.name))
	case s.open[last] != s.name:
		return s.fault(fmt.Sprintf("element <%s> closed by </%s>", s.open[last], s.name))
	default:
		s.open = s.open[:last]
	}
	return nil
}

// readOdd has package xml read one token.
func (s *scanner) readOdd() error {
	from := s.offset()
	d := xml.NewDecoder(s)
	odd, err := d.RawToken()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return s.fault(syntax.Msg)
	} else if errors.Is(err, io.EOF) && len(s.open) > 0 {
		return s.fault("unexpected EOF")
	} else if err != nil {
		return err
	}
	s.at -= int(s.offset() - from - d.InputOffset()) // it looks a byte past characters
	s.token = token{attributes: s.attributes[:0]}
	switch odd := odd.(type) {
	case xml.StartElement:
		s.setTag(startTag, odd.Name)
		s.empty = string(s.recent[:]) == "/>"
		for _, a := range odd.Attr {
			s.attributes = append(s.attributes, attribute{a.Name.Local, a.Value})
		}
	case xml.EndElement:
		s.setTag(endTag, odd.Name)
	case xml.CharData:
		s.kind, s.text = characters, string(odd)
	}
	return nil
}

func (t *token) setTag(kind tokenKind, name xml.Name) {
	t.kind = kind
	t.name, t.local = name.Local, name.Local
	if name.Space != "" {
		t.name = name.Space + ":" + name.Local
	}
}

func (s *scanner) fault(problem string) error {
	return &xml.SyntaxError{Msg: problem, Line: 1 + s.lines + strings.Count(s.window[:s.at], "\n")}
}

func (s *scanner) offset() int64 { return s.passed + int64(s.at) }

func (s *scanner) isTooLong() bool { return s.offset()-s.start > read.MaxRecordBytes }

// ReadByte is how package xml reads, and the only way to a new window.
func (s *scanner) ReadByte() (byte, error) {
	for s.at == len(s.window) {
		if s.isTooLong() {
			return 0, errLongElement
		}
		n, err := s.r.Read(s.buffer)
		if n == 0 && err != nil {
			return 0, err
		}
		s.passed = s.offset()
		s.lines += strings.Count(s.window, "\n")
		s.window, s.at = string(s.buffer[:n]), 0
	}
	s.recent = [2]byte{s.recent[1], s.window[s.at]}
	s.at++
	return s.recent[1], nil
}

// Read is there for [xml.NewDecoder], which never calls it.
func (s *scanner) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }
