package summary

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/base/words"
)

// Shapes holds what each of a model's [Smooth] terms adds to the fitted value, in the same order.
type Shapes struct {
	Shapes []Shape `json:"smooths"`
}

// Shape is a curve or a surface on a grid, or a random intercept at each level. It is on the fitted scale.
type Shape struct {
	// Group is set if the model has groups. It holds their levels, joined by commas.
	Group string `json:"group,omitempty"`
	// Term is as the formula has it. By is the level of a smooth that is by a category.
	Term string `json:"term"`
	By   string `json:"by,omitempty"`
	// Axes are the one or two of a grid, of which the first varies fastest. A random intercept has Levels instead.
	Axes   []ShapeAxis `json:"axes,omitempty"`
	Levels []string    `json:"levels,omitempty"`

	Estimates []float64 `json:"estimates"`
	// StdErrors, and the interval from Low to High, are Bayesian.
	StdErrors []float64 `json:"std_errors"`
	Low       []float64 `json:"low"`
	High      []float64 `json:"high"`
}

// ShapeAxis is the values of one of a smooth's numbers. Those of a date are days since 1970.
type ShapeAxis struct {
	Name   string    `json:"name"`
	Values []float64 `json:"values"`
}

// MarshalJSON writes what is undefined as null.
func (s Shapes) MarshalJSON() ([]byte, error) { return nulljson.Marshal(&s) }

// records returns a row of titles, and then one for each value. A column that is empty throughout is left out.
func (s Shapes) records(text func(string) string, number func(float64) string) [][]string {
	records := [][]string{{"group", "term", "level", "x", "x2", "estimate", "std_error", "low", "high"}}
	for _, shape := range s.Shapes {
		for i, estimate := range shape.Estimates {
			level := shape.By
			if shape.Levels != nil {
				level = shape.Levels[i]
			}
			var at [2]string
			rest := i
			for k, axis := range shape.Axes {
				at[k] = number(axis.Values[rest%len(axis.Values)])
				rest /= len(axis.Values)
			}
			records = append(records, []string{
				text(shape.Group), text(shape.Term), text(level), at[0], at[1],
				number(estimate), number(shape.StdErrors[i]), number(shape.Low[i]), number(shape.High[i]),
			})
		}
	}
	for _, j := range []int{4, 3, 2, 0} {
		if slices.ContainsFunc(records[1:], func(record []string) bool { return record[j] != "" }) {
			continue
		}
		for i := range records {
			records[i] = slices.Delete(records[i], j, j+1)
		}
	}
	return records
}

// String returns them as a table.
func (s Shapes) String() string {
	records := s.records(words.Printable, func(x float64) string { return words.Number(x, usualDigits) })
	aligns := slices.Repeat([]words.Align{words.Point}, len(records[0]))
	for j, title := range records[0] {
		if title == "group" || title == "term" || title == "level" {
			aligns[j] = words.Left
		}
	}
	return strings.TrimSuffix(words.Grid(aligns, records), "\n")
}

// WriteCSV writes them at full precision.
func (s Shapes) WriteCSV(w io.Writer) error {
	return csv.NewWriter(w).WriteAll(s.records(words.Defused, func(x float64) string { return string(words.AppendNumber(nil, x)) }))
}
