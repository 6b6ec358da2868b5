package design

import (
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/read"
)

// coder numbers the levels of one category, for an Encoder.
type coder struct {
	levels  *Dictionary
	settled bool              // there are no other levels
	ids     map[float64]int32 // by the value of an expression
	numbers []int32
}

// code sets the levels of a category on the rows that are loaded.
func (e *Encoder) code(c int, v *Values) error {
	category, own := &e.design.Categories[c], &e.coders[c]
	if category.Input >= 0 {
		from := e.source[category.Input]
		e.rows.Levels[c] = own.renumber(v.Levels[from], v.Dictionaries[from])
		return nil
	}
	if category.Parts != nil {
		return e.codePair(c, v)
	}
	values := e.block.Evaluate(category.Node)
	if _, err := e.checkFinite(category.Expression, values, v); err != nil {
		return err
	}
	own.numbers = slices.Grow(own.numbers[:0], v.N)[:v.N]
	for r, value := range values[:v.N] {
		id, found := own.ids[value]
		if !found && !math.IsNaN(value) { // which awaits its fill
			var err error
			if id, err = own.add(category, value); err != nil {
				return read.Fault(v.Place(r), category.Name, err)
			}
		}
		own.numbers[r] = id
	}
	e.rows.Levels[c] = own.numbers
	return nil
}

// add returns the number of a value's level, when the value first occurs.
func (c *coder) add(category *Category, value float64) (int32, error) {
	level := category.level(value)
	if _, known := c.levels.Find(level); !known && c.settled {
		return 0, errUnknownLevel(level, c.levels)
	}
	if len(c.ids) == MaxLevels {
		return 0, errTooManyLevels(MaxLevels)
	}
	c.ids[value] = c.levels.Add(level)
	return c.ids[value], nil
}

// renumber returns levels by the coder's own numbers. Those differ only where models with different baselines share their rows.
func (c *coder) renumber(ids []int32, from *Dictionary) []int32 {
	if !c.settled || from == nil || len(from.Levels) == 0 || from.Levels[0] == c.levels.Levels[0] {
		return ids
	}
	c.numbers = c.numbers[:0]
	for _, id := range ids {
		own, _ := c.levels.Find(from.Levels[id])
		c.numbers = append(c.numbers, own)
	}
	return c.numbers
}

// missingLevels returns, for each input that is only compared, the number of its missing level, and 0 for the others.
func missingLevels(inputs []Input) []int32 {
	ids := make([]int32, len(inputs))
	for i, in := range inputs {
		if in.Among != "" {
			ids[i] = int32(len(in.Among.Items()) + 1)
		}
	}
	return ids
}

// asNumbers writes the levels of such an input for arithmetic, in which the missing one is NaN.
func asNumbers(dst []float64, levels []int32, missing int32) []float64 {
	for r, id := range levels[:len(dst)] {
		dst[r] = float64(id)
		if id == missing {
			dst[r] = math.NaN()
		}
	}
	return dst
}

// knownLevels returns the condition that the expressions of a layout's categories give levels that it has.
func (l *Layout) knownLevels() *expr.Node {
	known := expr.Of(1)
	for c := range l.Categories {
		if category := &l.Categories[c]; category.Node != nil {
			var values []float64
			for _, level := range l.Levels[c].Levels {
				values = append(values, category.Value(level))
			}
			known = arith.And(known, arith.Among(category.Node, values))
		}
	}
	return known
}
