package jsonl

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
)

var (
	errLongLine = read.Errorf(read.ErrLimit, "the line is longer than the limit of %d MiB; write one object a line", read.MaxRecordBytes>>20)
	errLongItem = read.Errorf(read.ErrLimit, "the object is longer than the limit of %d MiB; write one for each row", read.MaxRecordBytes>>20)
	errNoObject = errors.New("it is not one whole JSON object; write each row's object on one line, as jq -c does, " +
		"or pass over a title with --skip")
	errNoItem   = errors.New("an item of the array is not a valid JSON object; write one object for each row, with commas between")
	errOpenList = errors.New("the JSON array is cut off; copy or write it again")
	errPastList = errors.New("there is more after the JSON array; write one array, or one object a line")
)

// place is where a reader is in its text.
type place int

const (
	atStart place = iota
	inLines
	atFirstItem
	atItem
	afterItem
	afterArray
)

// reader reads the objects of a text: its lines, or the items of its array.
type reader struct {
	name   string
	texts  *bufio.Scanner // of the objects
	place  place
	skip   int64 // lines
	line   int64 // on which the last object starts
	breaks int64 // line breaks so far
	object []member

	item itemCutter
}

func newReader(name string, text io.Reader, skip int) *reader {
	r := &reader{name: name, texts: bufio.NewScanner(text), skip: int64(skip)}
	r.texts.Buffer(make([]byte, 64<<10), read.MaxRecordBytes+len("\r\n"))
	r.texts.Split(r.cut)
	return r
}

// next returns the members of the next object, or io.EOF. They are valid until the next call.
func (r *reader) next() ([]member, error) {
	fault := func(err error) error { return read.Fault(read.Place{Source: r.name, Line: r.line}, "", err) }
	for r.texts.Scan() && r.texts.Err() == nil {
		text := r.texts.Bytes()
		if len(text) > read.MaxRecordBytes {
			return nil, fault(r.either(errLongLine, errLongItem))
		}
		if r.place <= inLines {
			text = bytes.Trim(text, byteOrderMark+space)
		}
		if len(text) == 0 || r.line <= r.skip || input.IsComment(text) {
			continue
		}
		var ok bool
		if r.object, ok = split(r.object[:0], text); !ok {
			return nil, fault(r.either(errNoObject, errNoItem))
		}
		return r.object, nil
	}
	switch err := r.texts.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fault(r.either(errLongLine, errLongItem))
	case err != nil:
		return nil, fault(err)
	case r.place > inLines && r.place != afterArray:
		return nil, fault(errOpenList)
	}
	return nil, io.EOF
}

func (r *reader) either(ofLines, ofArray error) error {
	if r.place <= inLines {
		return ofLines
	}
	return ofArray
}

const byteOrderMark = "\ufeff"

// cut is the scanner's [bufio.SplitFunc]. It yields empty text for what lies between objects.
func (r *reader) cut(data []byte, atEOF bool) (advance int, text []byte, err error) {
	r.line = r.breaks + 1
	if r.place == atStart && r.line > r.skip {
		switch rest := bytes.TrimLeft(data, byteOrderMark+" \t\r"); {
		case bytes.HasPrefix(rest, []byte("[")):
			r.place = atFirstItem
			return len(data) - len(rest) + 1, data[:0], nil
		case bytes.HasPrefix(rest, []byte("{")):
			r.place = inLines
		}
	}
	if r.place <= inLines {
		advance, text, err = bufio.ScanLines(data, atEOF)
		r.breaks += int64(min(advance, 1))
		return advance, text, err
	}
	advance, text, err = r.cutArray(data)
	r.breaks += int64(bytes.Count(data[:advance], []byte("\n")))
	return advance, text, err
}

// cutArray takes the next blanks, punctuation mark or object of an array.
func (r *reader) cutArray(data []byte) (advance int, text []byte, err error) {
	blanks := len(data) - len(bytes.TrimLeft(data, space))
	switch {
	case len(data) == 0:
		return 0, nil, nil
	case blanks > 0:
		return blanks, data[:0], nil
	case r.place == afterArray:
		return 0, nil, errPastList
	case data[0] == ']' && r.place != atItem:
		r.place = afterArray
		return 1, data[:0], nil
	case data[0] == ',' && r.place == afterItem:
		r.place = atItem
		return 1, data[:0], nil
	case data[0] != '{' || r.place == afterItem:
		return 0, nil, errNoItem
	}
	length := r.item.length(data)
	if length == 0 {
		return 0, nil, nil
	}
	r.place = afterItem
	return length, data[:length], nil
}

// itemCutter finds the end of an object. It keeps its place while it waits for more text.
type itemCutter struct {
	at, depth int
	quoted    bool
}

// length returns that of the object which starts the text, or 0 if it goes on.
func (c *itemCutter) length(text []byte) int {
	for ; c.at < len(text); c.at++ {
		switch b := text[c.at]; {
		case b == '\\':
			c.at++
		case b == '"':
			c.quoted = !c.quoted
		case c.quoted:
		case b == '{':
			c.depth++
		case b == '}' && c.depth > 1:
			c.depth--
		case b == '}':
			length := c.at + 1
			*c = itemCutter{}
			return length
		}
	}
	return 0
}
