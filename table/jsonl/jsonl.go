// Package jsonl lets package table read JSON Lines: one object a line, with a
// column for each key. Import it for its effect.
package jsonl

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/regress/regress/table"
)

func init() { table.Register(table.JSONLines, open) }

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
	r.lines.Buffer(make([]byte, 64<<10), table.MaxRecordBytes+len("\r\n"))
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

func findColumns(in table.Input) (*columns, error) {
	r := newReader(in.Name, in.Preview())
	c := &columns{positions: map[string]int{}}
	for size := 0; (size < headBytes || in.Thorough()) && len(c.names) <= table.MaxColumns; size += len(r.lines.Bytes()) {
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
		return nil, in.Fault("its objects have no keys")
	}
	return c, nil
}

func open(in table.Input, options table.Options) (table.Part, error) {
	c, err := findColumns(in)
	if err != nil {
		return nil, err
	}
	r := newReader(in.Name, in.Reader())
	values := make([][]byte, len(c.names))
	return table.Records(in.Name, c.names, options, func(record *table.Record) error {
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

func add(record *table.Record, value []byte) {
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

const longLine = "the line is longer than the limit of %d MiB; write one object a line"

// next returns the members of the next line that is not blank, or io.EOF.
// They are valid until the next call.
func (r *reader) next() ([]member, error) {
	fault := func(format string, args ...any) error {
		return &table.Error{Place: table.Place{Source: r.name, Line: r.line}, Problem: fmt.Sprintf(format, args...)}
	}
	for r.line++; r.lines.Scan() && r.lines.Err() == nil; r.line++ {
		if len(r.lines.Bytes()) > table.MaxRecordBytes {
			return nil, fault(longLine, table.MaxRecordBytes>>20)
		}
		if text := bytes.Trim(r.lines.Bytes(), "\ufeff \t\r"); len(text) > 0 {
			var ok bool
			if r.object, ok = split(r.object[:0], text); !ok {
				return nil, fault("it is not one whole JSON object; write each row's object on one line, as jq -c does")
			}
			return r.object, nil
		}
	}
	switch err := r.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fault(longLine, table.MaxRecordBytes>>20)
	case err != nil:
		return nil, fault("%v", err)
	}
	return nil, io.EOF
}
