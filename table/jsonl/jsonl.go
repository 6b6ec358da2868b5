// Package jsonl lets package table read JSON Lines: one object a line, with a
// column for each key. Import it for its effect.
package jsonl

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
)

func init() { input.Register(input.JSONLines, open) }

// headBytes is how much of a file is searched for keys at first.
const headBytes = 1 << 20

type reader struct {
	name   string
	lines  *bufio.Scanner
	line   int64
	object []member
}

func newReader(name string, text io.Reader) *reader {
	r := &reader{name: name, lines: bufio.NewScanner(text)}
	r.lines.Buffer(make([]byte, 64<<10), read.MaxRecordBytes+len("\r\n"))
	return r
}

// columns is the keys, in the order in which they first come.
type columns struct {
	names     []string
	keys      [][]byte // the names, as they were first spelt
	positions map[string]int
}

// find returns the column of an object's member i.
func (c *columns) find(i int, key []byte) (column int, known bool) {
	if i < len(c.keys) && bytes.Equal(key, c.keys[i]) { // most lines have the keys in one order
		return i, true
	}
	column, known = c.positions[string(unquote(key))]
	return column, known
}

func findColumns(in input.File) (*columns, error) {
	r := newReader(in.Name, in.Preview())
	c := &columns{positions: map[string]int{}}
	for size := 0; (size < headBytes || in.Job.Thorough) && len(c.names) <= read.MaxColumns; size += len(r.lines.Bytes()) {
		object, err := r.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		for i, m := range object {
			if _, known := c.find(i, m.key); !known {
				name := string(unquote(m.key))
				c.positions[name] = len(c.names)
				c.names = append(c.names, name)
				c.keys = append(c.keys, bytes.Clone(m.key))
			}
		}
	}
	if c.names == nil {
		return nil, in.Fault(read.Errorf(read.ErrNoColumn, "its objects have no keys"))
	}
	return c, nil
}

func open(in input.File) (input.Part, error) {
	c, err := findColumns(in)
	if err != nil {
		return nil, err
	}
	r := newReader(in.Name, in.Reader())
	values := make([][]byte, len(c.names))
	return input.Records(in.Name, c.names, in.Job, func(record *input.Record) error {
		object, err := r.next()
		if err != nil {
			return err
		}
		clear(values)
		for i, m := range object {
			if column, known := c.find(i, m.key); known {
				values[column] = m.value
			} else {
				in.Overlooked(string(unquote(m.key)))
			}
		}
		for _, value := range values {
			add(record, value)
		}
		return nil
	})
}

func add(record *input.Record, value []byte) {
	switch {
	case value == nil || value[0] == 'n' || value[0] == 'N':
		record.Text("")
	case value[0] == '"':
		record.Text(string(unquote(value)))
	case value[0] == '{' || value[0] == '[':
		record.Text(string(value))
	default:
		record.Number(string(value))
	}
}

var (
	errLongLine = read.Errorf(read.ErrLimit, "the line is longer than the limit of %d MiB; write one object a line", read.MaxRecordBytes>>20)
	errNoObject = errors.New("it is not one whole JSON object; write each row's object on one line, as jq -c does")
)

// next returns the members of the next line that is not blank, or io.EOF.
// They are valid until the next call.
func (r *reader) next() ([]member, error) {
	fault := func(err error) error { return read.Fault(read.Place{Source: r.name, Line: r.line}, "", err) }
	for r.line++; r.lines.Scan() && r.lines.Err() == nil; r.line++ {
		if len(r.lines.Bytes()) > read.MaxRecordBytes {
			return nil, fault(errLongLine)
		}
		if text := bytes.Trim(r.lines.Bytes(), "\ufeff \t\r"); len(text) > 0 {
			var ok bool
			if r.object, ok = split(r.object[:0], text); !ok {
				return nil, fault(errNoObject)
			}
			return r.object, nil
		}
	}
	switch err := r.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fault(errLongLine)
	case err != nil:
		return nil, fault(err)
	}
	return nil, io.EOF
}
