// Package jsonl lets package table read JSON Lines, which have one object a line,
// and a JSON array of objects. Each key is a column. Import it for its effect.
package jsonl

import (
	"bytes"
	"errors"
	"io"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
)

func init() { input.Register(input.JSONLines, open) }

// headBytes is how much of a file is searched for keys at first.
const headBytes = 1 << 20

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
	r := newReader(in.Name, in.Preview(), in.Job.Options.Skip)
	c := &columns{positions: map[string]int{}}
	for size := 0; (size < headBytes || in.Job.Thorough) && len(c.names) <= read.MaxColumns; size += len(r.texts.Bytes()) {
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
	r := newReader(in.Name, in.Reader(), in.Job.Options.Skip)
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
		record.ValidNumber(value)
	}
}
