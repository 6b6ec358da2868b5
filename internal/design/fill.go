package design

import (
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/formula"
)

// Fill is what stands in for a predictor's missing values: the median of a number, or the commonest level of a
// category. That level serves only a model whose own rows lacked none, since otherwise a missing one is a level.
type Fill struct {
	Of    string  `json:"of"`
	Value float64 `json:"value,omitempty"`
	Level string  `json:"level,omitempty"`
}

// addGapFlags adds the term is.na(x) for each of the recipe's gaps.
func (b *builder) addGapFlags() error {
	if b.Gaps == nil {
		return nil
	}
	gaps := NewDictionary(b.Gaps...)
	for i, in := range b.binder.Inputs {
		if _, found := gaps.Find(in.Label()); !found || !in.Kind.Numeric() {
			continue
		}
		label := "is.na(" + in.Label() + ")"
		if in.Lag == 0 {
			label = "is.na(" + formula.QuoteName(in.Name) + ")"
		}
		argument := intern(b.arguments, &b.Arguments, label, Argument{Expression: Expression{Node: arith.Missing(i), Label: label}})
		variable := intern(b.variables, &b.Variables, label, Variable{Name: label, Argument: argument, Basis: -1})
		flag := []*factor{{label: label, category: -1, products: [][]Power{{{Variable: variable, Degree: 1}}}}}
		first := len(b.Effects)
		if err := b.addTerm(flag, b.formula.Right); err != nil {
			return err
		}
		if len(b.Effects) > first { // else the formula has it already
			b.recordTerm(flag, first)
		}
	}
	return nil
}

// FlagGaps gives a design that fills a 0/1 column for each number that some rows lacked. It has yet to learn.
func (d *Design) FlagGaps(inputs []Input, lacking []int64) error {
	if !d.Fill {
		return nil
	}
	recipe := d.Recipe
	recipe.Gaps = nil
	for i, at := range Positions(d.PredictorInputs(), inputs) {
		if d.Inputs[i].Kind.Numeric() && lacking[at] > 0 {
			recipe.Gaps = append(recipe.Gaps, d.Inputs[i].Label())
		}
	}
	if slices.Equal(recipe.Gaps, d.Gaps) {
		return nil
	}
	flagged, err := New(recipe)
	if err == nil {
		*d = *flagged
	}
	return err
}

// LearnFills sets those of a design from the sampled rows that are marked, or from all if none are.
// A number that all the marked rows lack keeps the fill that it has.
func (l *Learner) LearnFills(d *Design, marked []bool) error {
	fills := make([]Fill, d.Predictors)
	copy(fills, d.Fills)
	for i, at := range Positions(d.PredictorInputs(), l.sample.rules.Inputs) {
		in := d.Inputs[i]
		known, found := l.fills[in]
		if !found || marked != nil {
			known, found = l.fillOf(at, marked)
		}
		switch {
		case found:
			fills[i] = known
		case d.Fills == nil:
			return fmt.Errorf("%s is missing from every row, so there is nothing to fill it with; leave it out", in.Label())
		}
		if marked == nil {
			l.fills[in] = known
		}
	}
	d.Fills = fills
	return nil
}

func (l *Learner) fillOf(input int, marked []bool) (fill Fill, found bool) {
	in := l.sample.rules.Inputs[input]
	fill.Of = in.Label()
	if !in.Kind.Numeric() {
		fill.Level = commonest(l.sample.Levels[input])
		return fill, true
	}
	var present []float64
	for r, x := range l.sample.Numbers[input] {
		if !math.IsNaN(x) && (marked == nil || marked[r]) {
			present = append(present, x)
		}
	}
	if present == nil { // though a row that was not sampled may have a value
		extent := l.extents[input]
		fill.Value = extent.Low/2 + extent.High/2
		return fill, marked == nil && extent.Low <= extent.High
	}
	slices.Sort(present)
	n := len(present)
	fill.Value = present[(n-1)/2]/2 + present[n/2]/2
	return fill, true
}

// commonest returns the most frequent level. Of equals, it is the first to reach its count.
func commonest(levels []string) (best string) {
	counts := map[string]int{}
	for _, level := range levels {
		counts[level]++
		if counts[level] > counts[best] {
			best = level
		}
	}
	return best
}

// FillLevel returns the number of the level that stands in where a category of a filled layout is missing.
func (l *Layout) FillLevel(input int) int32 {
	levels := l.InputLevels(input)
	id, found := levels.Find(bind.MissingLevel)
	if !found && l.Fills != nil {
		id, _ = levels.Find(l.Fills[input].Level)
	}
	return id
}

// fill puts the design's fills in place of the block's missing numbers.
func (e *Encoder) fill() {
	b := &e.block
	b.Unfilled = append(b.Unfilled[:0], b.Inputs...)
	for i, fill := range e.design.Fills {
		if _, bad := extentOf(b.Inputs[i]); bad < 0 {
			continue
		}
		value := fill.Value
		if e.compared[i] > 0 {
			value = float64(e.compared[i] - 1) // the other level
		}
		b.Inputs[i] = b.Column(b.Rows)
		for r, x := range b.Unfilled[i][:b.Rows] {
			if math.IsNaN(x) {
				x = value
			}
			b.Inputs[i][r] = x
		}
	}
}

// awaitsFill reports whether an expression lacks an input on a row, while the fills are yet to be learned.
func (e *Encoder) awaitsFill(x Expression, row int) bool {
	lacks := func(i int) bool { return e.design.fills(i) && math.IsNaN(e.block.Inputs[i][row]) }
	return e.design.Fills == nil && slices.ContainsFunc(x.Uses(), lacks)
}
