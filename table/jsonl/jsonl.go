// Package jsonl lets package table read JSON Lines: one object a line, with a
// column for each key. Import it for its effect.
package jsonl

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/regress/regress/table"
)

func init() { table.Register(table.JSONLines, open) }

// headBytes is how much of a file is searched for keys.
const headBytes = 1 << 20

type reader struct {
	name   string
	lines  *bufio.Scanner
	line   int64
	object []member
}

func open(in table.Input, options table.Options) (table.Part, error) {
	r := &reader{name: in.Name, lines: bufio.NewScanner(in.Reader())}
	r.lines.Buffer(make([]byte, 64<<10), table.MaxRecordBytes)
	var head [][]member
	var names []string
	var keys [][]byte // the names, as they were first spelt
	columns := map[string]int{}
	for size := 0; size < headBytes; size += len(r.lines.Bytes()) {
		object, err := r.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		for i, m := range object {
			key := string(unquote(m.key))
			if _, known := columns[key]; !known {
				columns[key], names, keys = len(names), append(names, key), append(keys, bytes.Clone(m.key))
			}
			object[i] = member{bytes.Clone(m.key), bytes.Clone(m.value)}
		}
		head = append(head, slices.Clone(object))
	}
	if names == nil {
		return nil, in.Fault("its objects have no keys")
	}
	values := make([][]byte, len(names))
	return table.Records(in.Name, names, options, func(record *table.Record) (err error) {
		var object []member
		if len(head) > 0 {
			object, head = head[0], head[1:]
		} else if object, err = r.next(); err != nil {
			return err
		}
		clear(values)
		for i, m := range object {
			if i < len(keys) && bytes.Equal(m.key, keys[i]) { // most lines have the keys in one order
				values[i] = m.value
			} else if column, known := columns[string(unquote(m.key))]; known {
				values[column] = m.value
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

// next returns the members of the next line that is not blank, or io.EOF.
// They are valid until the next call.
func (r *reader) next() ([]member, error) {
	fault := func(format string, args ...any) error {
		return &table.Error{Place: table.Place{Source: r.name, Line: r.line}, Problem: fmt.Sprintf(format, args...)}
	}
	for r.line++; r.lines.Scan() && r.lines.Err() == nil; r.line++ {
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
		return nil, fault("the line is longer than the limit of %d MiB; write one object a line", table.MaxRecordBytes>>20)
	case err != nil:
		return nil, fault("%v", err)
	}
	return nil, io.EOF
}
