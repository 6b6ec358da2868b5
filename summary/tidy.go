package summary

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

var tidyColumns = []string{"term", "estimate", "std_error", "t", "p", "low", "high"}

// NotInCSV returns a sentence on each of the first few fits that have no row in CSV: failed groups, and models with no coefficients.
func (c Comparison) NotInCSV() []string {
	missing := c.failures()
	for _, e := range c.entries() {
		if len(e.Coefficients) == 0 {
			return append(missing, "the CSV has no row for a model with no coefficients, such as the net "+e.Formula)
		}
	}
	return missing
}

func (c Comparison) writeCSV(w io.Writer) error {
	const bufferBytes = 64 << 10
	var text, start []byte
	if len(c) > 1 {
		text = append(text, "model,"...)
	}
	by := c.by()
	for _, column := range by {
		name := column
		for slices.Contains(tidyColumns, name) || name == "model" && len(c) > 1 || name != column && slices.Contains(by, name) {
			name += "_group"
		}
		text = appendText(text, name)
	}
	text = append(text, strings.Join(tidyColumns, ",")+"\n"...)
	for _, e := range c.entries() {
		start = start[:0]
		if len(c) > 1 {
			start = appendText(start, e.model)
		}
		for _, column := range by {
			start = appendText(start, e.level(column))
		}
		for j := range e.Coefficients {
			text = e.Coefficients[j].appendCSV(append(text, start...))
		}
		if len(text) >= bufferBytes {
			if _, err := w.Write(text); err != nil {
				return err
			}
			text = text[:0]
		}
	}
	_, err := w.Write(text)
	return err
}

func appendText(text []byte, cell string) []byte {
	return append(words.AppendCell(text, []byte(cell), false), ',')
}

// appendCSV leaves a cell empty where JSON has null.
func (c *Coefficient) appendCSV(text []byte) []byte {
	text = words.AppendCell(text, []byte(c.Term), false)
	for _, x := range [...]float64{c.Estimate, c.StdError, c.T, c.P, c.Low, c.High} {
		text = append(text, ',')
		if math.Abs(x) <= math.MaxFloat64 {
			text = words.AppendNumber(text, x)
		}
	}
	return append(text, '\n')
}
