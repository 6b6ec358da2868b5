package ask

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
	"github.com/regress/regress/table"
)

// inputsOf returns the predictors that read a column. There are several in x + C(x). A lag is a column of its own.
func inputsOf(l *design.Layout, column string) (inputs []int) {
	for i, in := range l.PredictorInputs() {
		if in.Label() == column {
			inputs = append(inputs, i)
		}
	}
	return inputs
}

// levelsOf returns the levels of a column that some layouts tell apart, the baseline first, or nil for a number.
func levelsOf(column string, layouts ...*design.Layout) []string {
	var compared []string
	for _, l := range layouts {
		for _, i := range inputsOf(l, column) {
			switch in := l.Inputs[i]; {
			case in.Among != "":
				compared = slices.Concat([]string{bind.OtherLevel}, compared, in.Among.Items())
			case !in.Kind.Numeric():
				return l.InputLevels(i).Levels
			}
		}
	}
	return design.NewDictionary(compared...).Levels
}

// cell is a value of one input.
type cell struct {
	input  int
	number float64
	level  int32 // −1 for a number
}

// cellsOf returns what each of a column's inputs makes of a text.
func cellsOf(l *design.Layout, inputs []int, text string) (cells []cell, err error) {
	for _, i := range inputs {
		in, c := l.Inputs[i], cell{input: i, level: -1}
		if in.Kind.Numeric() {
			c.number, err = numberOf(text, in.Kind, l.MayLack(i))
		} else {
			c.level, err = levelOf(bind.Normalise(text, l.FoldCase), in.Kind, l.InputLevels(i), in.Among != "")
		}
		if err != nil {
			return nil, err
		}
		cells = append(cells, c)
	}
	return cells, nil
}

func numberOf(text string, kind table.Kind, mayLack bool) (float64, error) {
	if text == bind.MissingLevel && mayLack {
		return math.NaN(), nil
	}
	if kind == table.Time {
		days, err := spell.ParseDays(text, read.Spelling{Date: read.YearFirst, Packed: true})
		if err != nil || math.IsNaN(days) {
			return 0, fmt.Errorf("%s is no date, such as 2024-12-31", read.Quote(text))
		}
		return days, nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, fmt.Errorf("%s is no number", read.Quote(text))
	}
	return number, nil
}

// levelOf returns the number of a level. Text that is only compared is open to any.
func levelOf(text string, kind table.Kind, known *design.Dictionary, open bool) (int32, error) {
	id, found := known.Match(text, kind)
	if !found && open {
		id, found = known.Find(bind.OtherLevel)
	}
	if !found {
		return 0, errors.New(design.UnknownLevel(text, known))
	}
	return id, nil
}

// set gives every row the cells. It writes to the columns that the values have, so those must be their own.
func set(v *design.Values, cells []cell) {
	for _, c := range cells {
		if c.level < 0 {
			v.Numbers[c.input] = filled(v.Numbers[c.input], c.number, v.N)
		} else {
			v.Levels[c.input] = filled(v.Levels[c.input], c.level, v.N)
		}
	}
}

// filled returns n copies of a value, in the memory of reuse if they fit.
func filled[T any](reuse []T, value T, n int) []T {
	column := slices.Grow(reuse[:0], n)[:n]
	for r := range column {
		column[r] = value
	}
	return column
}
