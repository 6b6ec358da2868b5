package summary

import (
	"io"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/base/words"
)

var tidyColumns = []string{"term", "estimate", "std_error", "t", "p", "low", "high"}

// NotInCSV returns a sentence on each of the first few fits that have no row in CSV: failed groups, and models with no coefficients.
func (c Comparison) NotInCSV() []string {
	missing := c.failures()
	for _, e := range c.entries() {
		if len(e.Coefficients) == 0 {
			return append(missing, "the CSV has no row for a model with no coefficients, such as that of "+e.Formula)
		}
	}
	return missing
}

func (c Comparison) writeCSV(w io.Writer) error {
	var text []byte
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
	if _, err := w.Write(text); err != nil {
		return err
	}
	// Thousands of groups are printed in parallel, some at a time. A part is written once the one before it has been.
	const partFits = 128
	entries := c.entries()
	written := make([]chan error, (len(entries)+partFits-1)/partFits+1)
	for k := range written {
		written[k] = make(chan error, 1)
	}
	written[0] <- nil
	spare := sync.Pool{New: func() any { return new([]byte) }}
	return parallel.For(0, len(written)-1, func(k int) error {
		part, _ := spare.Get().(*[]byte)
		defer spare.Put(part)
		*part = c.appendRows((*part)[:0], by, entries[k*partFits:min((k+1)*partFits, len(entries))])
		err := <-written[k]
		if err == nil {
			_, err = w.Write(*part)
		}
		written[k+1] <- err
		return err
	})
}

func (c Comparison) appendRows(text []byte, by []string, entries []entry) []byte {
	var start []byte
	for _, e := range entries {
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
	}
	return text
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
