package xlsx

import (
	"strconv"
	"strings"
)

// storedRow is a row as the XML has it.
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

func (r *storedRow) decode(s *scanner) (err error) {
	r.number = 0
	r.cells = r.cells[:0]
	if number := s.attribute("r"); number != "" {
		if r.number, err = strconv.Atoi(strings.TrimSpace(number)); err != nil {
			return err
		}
	}
	return s.children(func() error {
		if s.local != "c" {
			return s.skip()
		}
		r.cells = append(r.cells, storedCell{})
		return r.cells[len(r.cells)-1].decode(s)
	})
}

func (c *storedCell) decode(s *scanner) error {
	if number := s.attribute("s"); number != "" {
		style, err := strconv.ParseUint(strings.TrimSpace(number), 10, 0)
		if err != nil {
			return err
		}
		c.Style = uint(style)
	}
	c.Place = s.attribute("r")
	c.Type = s.attribute("t")
	return s.children(func() (err error) {
		switch s.local {
		case "v":
			c.Value, err = s.content()
			return err
		case "is":
			return c.Inline.decode(s)
		case "f":
			c.Formula = true
		}
		return s.skip()
	})
}

// richText is a string, whole or in runs. Its phonetic guides are no part of it.
type richText struct {
	whole string
	runs  []string
}

func (t *richText) String() string { return t.whole + strings.Join(t.runs, "") }

func (t *richText) decode(s *scanner) error {
	return s.children(func() (err error) {
		switch s.local {
		case "t":
			t.whole, err = s.content()
			return err
		case "r":
			return t.decodeRun(s)
		}
		return s.skip()
	})
}

func (t *richText) decodeRun(s *scanner) error {
	return s.children(func() error {
		if s.local != "t" {
			return s.skip()
		}
		run, err := s.content()
		t.runs = append(t.runs, run)
		return err
	})
}
