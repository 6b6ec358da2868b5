package design

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/num/dd"
)

// Layout is a design with its levels settled: the columns of a model.
type Layout struct {
	*Design
	// Levels holds each category's levels, in order.
	Levels []*Dictionary
	// Starts holds each effect's first column, and then the number of columns.
	Starts []int
}

// Layout settles the columns, given each category's levels in order.
func (d *Design) Layout(levels [][]string) (*Layout, error) {
	dictionaries := make([]*Dictionary, len(levels))
	for c, own := range levels {
		dictionaries[c] = NewDictionary(own...)
	}
	return d.LayoutOf(dictionaries)
}

// LayoutOf is Layout for levels that are numbered already.
func (d *Design) LayoutOf(levels []*Dictionary) (*Layout, error) {
	l := &Layout{Design: d, Levels: levels, Starts: make([]int, 1, len(d.Effects)+1)}
	for e, effect := range d.Effects {
		columns := 1
		for k, c := range d.Groups[effect.Group].Categories {
			columns = min(columns*(len(levels[c].Levels)-baselines(effect.Contrast[k])), MaxColumns+1)
		}
		if l.Starts = append(l.Starts, l.Starts[e]+columns); l.Starts[e+1] > MaxColumns {
			return nil, fmt.Errorf("the levels give the model more than the limit of %d columns; ask for fewer interactions of categories", MaxColumns)
		}
	}
	return l, nil
}

func baselines(contrast bool) int {
	if contrast {
		return 1
	}
	return 0
}

// Width returns the number of columns.
func (l *Layout) Width() int { return l.Starts[len(l.Effects)] }

// EffectWidth returns the number of an effect's columns.
func (l *Layout) EffectWidth(effect int) int { return l.Starts[effect+1] - l.Starts[effect] }

// EffectOf returns the effect that a column belongs to.
func (l *Layout) EffectOf(column int) int {
	next, _ := slices.BinarySearch(l.Starts, column+1)
	return next - 1
}

// Column returns the column of an effect that a row falls in, or −1 at a
// baseline. The levels are by category, as in Rows. The first category varies fastest.
func (l *Layout) Column(effect int, levels [][]int32, row int) int {
	e := &l.Effects[effect]
	column, stride := l.Starts[effect], 1
	for k, c := range l.Groups[e.Group].Categories {
		skipped := baselines(e.Contrast[k])
		level := int(levels[c][row]) - skipped
		if level < 0 {
			return -1
		}
		column += level * stride
		stride *= len(l.Levels[c].Levels) - skipped
	}
	return column
}

// Columns yields each column with its effect.
func (l *Layout) Columns() iter.Seq2[int, int] {
	return func(yield func(column, effect int) bool) {
		for e := range l.Effects {
			for column := l.Starts[e]; column < l.Starts[e+1]; column++ {
				if !yield(column, e) {
					return
				}
			}
		}
	}
}

// Cell is the inverse of Column: it returns a column's level in each category of its effect's group.
func (l *Layout) Cell(column, effect int) []string {
	e, rest := &l.Effects[effect], column-l.Starts[effect]
	var cell []string
	for k, c := range l.Groups[e.Group].Categories {
		levels := l.Levels[c].Levels[baselines(e.Contrast[k]):]
		cell, rest = append(cell, levels[rest%len(levels)]), rest/len(levels)
	}
	return cell
}

// InterceptName is the name of the constant column.
const InterceptName = "(Intercept)"

// Names returns the names of the columns, such as x^2 and city[Seoul]:x.
func (l *Layout) Names() []string {
	return l.NamesWith(func(p Power) string { return l.Variables[p.Variable].Name })
}

// NamesWith is Names with another way to write the variable of a power.
func (l *Layout) NamesWith(variable func(Power) string) []string {
	names := make([]string, l.Width())
	for column, e := range l.Columns() {
		effect, cell := &l.Effects[e], l.Cell(column, e)
		parts := make([]string, len(effect.label))
		for k, part := range effect.label {
			if part.category {
				level := cell[slices.Index(l.Groups[effect.Group].Categories, part.index)]
				parts[k] = l.Inputs[l.Categories[part.index]].Name + "[" + level + "]"
				continue
			}
			power := effect.Powers[slices.IndexFunc(effect.Powers, func(p Power) bool { return p.Variable == part.index })]
			parts[k] = variable(power)
			if power.Degree > 1 {
				parts[k] += "^" + strconv.Itoa(power.Degree)
			}
		}
		if names[column] = strings.Join(parts, ":"); len(parts) == 0 {
			names[column] = InterceptName
		}
	}
	return names
}

func degreeIn(powers []Power, variable int) int {
	for _, p := range powers {
		if p.Variable == variable {
			return p.Degree
		}
	}
	return 0
}

// Share is an earlier column's part in a column of the stable basis.
type Share struct {
	Column int
	Weight dd.Float
	// Adjacent is true if the two differ by one power of one variable.
	Adjacent bool
}

// Expansion multiplies out the stable basis. Stable column j is scaled plain
// column j plus its shares of earlier scaled plain columns, and scaled plain
// column j is 2^exponents[j] times the column in the user's units.
func (l *Layout) Expansion() (shares [][]Share, exponents []int) {
	shares, exponents = make([][]Share, l.Width()), make([]int, l.Width())
	for column, e := range l.Columns() {
		effect := &l.Effects[e]
		for _, p := range effect.Powers {
			exponents[column] += p.Degree * l.Frame(p.Variable).Exponent
		}
		for _, lower := range effect.lower {
			// (x − c)^k holds x^m with the weight C(k, m)·(−c)^(k−m).
			weight, gap := dd.Of(1), 0
			for _, p := range effect.Powers {
				for k := range p.Degree - degreeIn(l.Effects[lower].Powers, p.Variable) {
					weight = weight.Mul(dd.Product(-l.Frame(p.Variable).Shift(), float64(p.Degree-k))).Div(dd.Of(float64(k + 1)))
					gap++
				}
			}
			if weight.Hi != 0 {
				shares[column] = append(shares[column], Share{l.Starts[lower] + column - l.Starts[e], weight, gap == 1})
			}
		}
	}
	return shares, exponents
}
