package model

import (
	"context"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
)

// CSV says how to write predictions.
type CSV struct {
	Only     bool // leave out the input's columns
	Verbatim bool // copy even text that a spreadsheet would run
}

// Write predicts every row of the data, and returns the warnings.
func (c CSV) Write(ctx context.Context, w io.Writer, m Predictor, data *dataset.Dataset, job Job) ([]string, error) {
	var copied []string
	if !c.Only {
		copied = data.Names()
	}
	for column := range copied {
		job.Extra = append(job.Extra, read.Field{Column: column, Kind: read.Raw, Joins: true})
	}
	header := c.header(copied, job)
	return m.Predict(ctx, data, job, func() Sink {
		var text []byte
		return Sink{
			Take: func(b *Batch) { text = c.appendRows(text, b) },
			Commit: func() error {
				if header != nil && (len(text) > 0 || data.Where == "") { // only now, so that a small input that fails prints nothing
					text = append(header, text...)
					header = nil
				}
				_, err := w.Write(text)
				text = text[:0]
				return err
			},
		}
	})
}

// header returns the first line. A copied column that has the name of an added one is renamed.
func (c CSV) header(copied []string, job Job) (line []byte) {
	added := []string{"prediction"}
	if job.Quantiles != nil {
		added = nil
	}
	for _, quantile := range job.Quantiles {
		added = append(added, summary.QuantileName(quantile))
	}
	if job.Interval.Level > 0 {
		added = append(added, "low", "high")
	}
	if job.Residuals {
		added = append(added, "residual")
	}
	for _, original := range copied {
		name := original
		for slices.Contains(added, name) || name != original && slices.Contains(copied, name) {
			name += "_input"
		}
		line = append(c.appendCell(line, []byte(name)), ',')
	}
	return append(line, strings.Join(added, ",")+"\n"...)
}

func (c CSV) appendRows(text []byte, b *Batch) []byte {
	columns := slices.DeleteFunc([][]float64{b.Values, b.Low, b.High, b.Residuals}, func(c []float64) bool { return c == nil })
	if len(b.Quantiles) > 0 {
		columns = b.Quantiles
	}
	for r := range b.Values {
		start := len(text)
		for i := 0; i < len(b.Extra); {
			copied := &b.Extra[i]
			if copied.Joined > 0 {
				text = append(text, copied.Cells[r]...)
			} else {
				text = c.appendCell(text, copied.Cells[r])
			}
			text = append(text, ',')
			i += max(copied.Joined, 1)
		}
		for _, column := range columns {
			if !math.IsNaN(column[r]) {
				text = words.AppendNumber(text, column[r])
			}
			text = append(text, ',')
		}
		text = text[:len(text)-1] // the last comma
		if len(text) == start {
			text = append(text, `""`...) // readers skip a blank line
		}
		text = append(text, '\n')
	}
	return text
}

func (c CSV) appendCell(text, cell []byte) []byte { return words.AppendCell(text, cell, c.Verbatim) }
