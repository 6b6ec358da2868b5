package design

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/read"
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

// Settle is Layout for the levels that were found, in any order.
func (d *Design) Settle(found []*Dictionary) (_ *Layout, err error) {
	levels := make([][]string, len(found))
	for c := range found {
		if levels[c], err = d.Categories[c].order(found[c]); err != nil {
			return nil, err
		}
	}
	return d.Layout(levels)
}

// LayoutOf is Layout for levels that are numbered already.
func (d *Design) LayoutOf(levels []*Dictionary) (*Layout, error) {
	l := &Layout{Design: d, Levels: levels, Starts: make([]int, 1, len(d.Effects)+1)}
	for e, effect := range d.Effects {
		columns := 1
		for k, c := range d.Groups[effect.Group].Categories {
			columns *= len(levels[c].Levels) - baselines(effect.Contrast[k])
			columns = min(columns, MaxColumns+1) // so that the product cannot overflow
		}
		l.Starts = append(l.Starts, l.Starts[e]+columns)
		if l.Starts[e+1] > MaxColumns {
			return nil, read.Errorf(read.ErrLimit, "the levels give the model more than the limit of %d columns; "+
				"ask for fewer interactions of categories", MaxColumns)
		}
	}
	return l, nil
}

// baselines returns how many of a category's levels have no column.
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

// AtLevel returns the column that is the same as another but for the level of one category, or −1 if that is a baseline.
func (l *Layout) AtLevel(column, category int, level int32) int {
	effect := l.EffectOf(column)
	e := &l.Effects[effect]
	stride := 1
	for k, c := range l.Groups[e.Group].Categories {
		skipped := baselines(e.Contrast[k])
		count := len(l.Levels[c].Levels) - skipped
		switch {
		case c != category:
			stride *= count
		case int(level) < skipped:
			return -1
		default:
			own := (column - l.Starts[effect]) / stride % count
			return column + (int(level)-skipped-own)*stride
		}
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
	e := &l.Effects[effect]
	rest := column - l.Starts[effect]
	var cell []string
	for k, c := range l.Groups[e.Group].Categories {
		levels := l.Levels[c].Levels[baselines(e.Contrast[k]):]
		cell = append(cell, levels[rest%len(levels)])
		rest /= len(levels)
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
		effect := &l.Effects[e]
		cell := l.Cell(column, e)
		parts := make([]string, len(effect.label))
		for k, part := range effect.label {
			if part.category {
				level := cell[slices.Index(l.Groups[effect.Group].Categories, part.index)]
				parts[k] = l.Categories[part.index].Name + "[" + level + "]"
				continue
			}
			power := effect.Powers[slices.IndexFunc(effect.Powers, func(p Power) bool { return p.Variable == part.index })]
			parts[k] = variable(power)
			if power.Degree > 1 {
				parts[k] += "^" + strconv.Itoa(power.Degree)
			}
		}
		names[column] = strings.Join(parts, ":")
		if len(parts) == 0 {
			names[column] = InterceptName
		}
	}
	return names
}
