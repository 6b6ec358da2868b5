package model

import (
	"bytes"
	"context"
	"io"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
)

// CSV says how to write predictions.
type CSV struct {
	Only     bool // leave out the input's columns
	Verbatim bool // copy even text that a spreadsheet would run
}

// Write predicts every row of the data, and returns the warnings.
func (c CSV) Write(ctx context.Context, w io.Writer, m *Model, data *dataset.Dataset, job Job) ([]string, error) {
	added := []string{"prediction", "low", "high"}[:job.Interval.Columns()]
	var header []byte
	for column, name := range data.Names() {
		if c.Only {
			break
		}
		for slices.Contains(added, name) || name != data.Names()[column] && slices.Contains(data.Names(), name) {
			name += "_input"
		}
		job.Extra = append(job.Extra, read.Field{Column: column, Kind: read.Raw})
		header = append(c.appendCell(header, []byte(name)), ',')
	}
	for _, name := range added {
		header = append(append(header, name...), ',')
	}
	header[len(header)-1] = '\n'

	return m.Predict(ctx, data, job, func() Sink {
		var text []byte
		return Sink{
			Take: func(b *Batch) { text = c.appendRows(text, b) },
			Commit: func() error {
				if header != nil { // only now, so that a small input that fails prints nothing
					text, header = append(header, text...), nil
				}
				_, err := w.Write(text)
				text = text[:0]
				return err
			},
		}
	})
}

func (c CSV) appendRows(text []byte, b *Batch) []byte {
	for r := range b.Columns[0] {
		start := len(text)
		for i := range b.Extra {
			text = append(c.appendCell(text, b.Extra[i].Cells[r]), ',')
		}
		for _, column := range b.Columns {
			if !math.IsNaN(column[r]) {
				text = words.AppendNumber(text, column[r])
			}
			text = append(text, ',')
		}
		if text = text[:len(text)-1]; len(text) == start {
			text = append(text, `""`...) // readers skip a blank line
		}
		text = append(text, '\n')
	}
	return text
}

// needsQuotes marks the bytes that a reader might take for the end of a cell.
var needsQuotes = [256]bool{',': true, '"': true, '\r': true, '\n': true, ';': true, '\t': true}

// isPlainNumber reports whether a cell is only digits and points, after any minus sign.
func isPlainNumber(cell []byte) bool {
	if len(cell) == 0 || cell[0]-'-' > '9'-'-' {
		return false
	}
	for _, b := range cell[1:] {
		if b-'0' > 9 && b != '.' {
			return false
		}
	}
	return true
}

func (c CSV) appendCell(text, cell []byte) []byte {
	if isPlainNumber(cell) {
		return append(text, cell...)
	}
	quoted := slices.ContainsFunc(cell, func(b byte) bool { return needsQuotes[b] })
	if quoted {
		text, cell = append(text, '"'), bytes.ReplaceAll(cell, []byte(`"`), []byte(`""`))
	}
	if !c.Verbatim && words.IsFormula(cell) {
		text = append(text, '\'')
	}
	text = append(text, cell...)
	if quoted {
		text = append(text, '"')
	}
	return text
}
