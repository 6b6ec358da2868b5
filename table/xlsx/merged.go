package xlsx

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/read"
)

// merged gives every row that a merged cell spans its value, which the sheet stores only in the first.
// The columns to its right stay empty, since a title across a table is no row of it.
type merged struct {
	spans  []span       // that start below the last row, by their first; nil until they have been read
	above  row          // the last one
	values map[int]held // by column
}

// span is the first column of a merged cell, and its rows.
type span struct{ column, top, bottom int }

// held is the value of a merged cell, and its last row.
type held struct {
	cell   cell
	bottom int
}

// fillMerged adds to a row the merged cells that reach it.
func (s *sheet) fillMerged(r *row) (err error) {
	m := &s.merged
	// The spans are stored after the rows, so they cost a pass. A sheet needs it only once a cell has none below it.
	if m.spans == nil && slices.ContainsFunc(m.above.cells, func(c cell) bool { return !r.has(c.column) }) {
		m.values = map[int]held{}
		if m.spans, err = s.book.spansOf(s.entry); err != nil {
			return err
		}
	}
	for ; len(m.spans) > 0 && m.spans[0].top <= m.above.number; m.spans = m.spans[1:] {
		span := m.spans[0]
		if i, found := m.above.find(span.column); found && span.top == m.above.number {
			m.values[span.column] = held{m.above.cells[i], span.bottom}
		}
	}
	for column, value := range m.values {
		if value.bottom < r.number {
			delete(m.values, column)
		} else if i, found := r.find(column); !found {
			r.cells = slices.Insert(r.cells, i, value.cell)
		}
	}
	m.above = *r
	return nil
}

func (r *row) find(column int) (int, bool) {
	return slices.BinarySearchFunc(r.cells, column, func(c cell, column int) int { return c.column - column })
}

func (r *row) has(column int) bool {
	_, found := r.find(column)
	return found
}

// spansOf returns the merged cells of a sheet that span several rows. It passes over the rows without parsing them.
func (w *workbook) spansOf(entry sheetEntry) ([]span, error) {
	part, err := w.parts[w.targets[entry.ID]].Open()
	if err != nil {
		return nil, damaged(err)
	}
	defer part.Close()
	tags := bufio.NewScanner(part)
	tags.Buffer(make([]byte, 64<<10), read.MaxRecordBytes)
	tags.Split(splitMergeCells)
	spans := []span{}
	for tags.Scan() && len(spans) < maxRows {
		var tag struct {
			Range string `xml:"ref,attr"`
		}
		if xml.Unmarshal([]byte("<"+tags.Text()+"/>"), &tag) != nil {
			continue // it is text that only reads like the tag
		}
		first, last, _ := strings.Cut(tag.Range, ":")
		if s := (span{columnOf(first), rowOf(first), rowOf(last)}); s.bottom > s.top {
			spans = append(spans, s)
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.top - b.top })
	return spans, damaged(tags.Err())
}

// splitMergeCells is a [bufio.SplitFunc] whose tokens are the tags of merged cells, without their brackets.
func splitMergeCells(data []byte, _ bool) (advance int, token []byte, err error) {
	const name = "mergeCell "
	start := bytes.Index(data, []byte(name))
	if start < 0 {
		return max(len(data)-len(name), 0), nil, nil
	}
	length := bytes.IndexAny(data[start:], "/>")
	if length < 0 {
		return start, nil, nil
	}
	return start + length, data[start : start+length], nil
}

// rowOf returns the row of a place such as AB12, or 0.
func rowOf(place string) int {
	number, _ := strconv.Atoi(strings.TrimLeft(place, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
	return number
}
