package inference

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
)

// owner is the one cluster that some rows lie in, plus 1, or else none or several.
type owner int32

const (
	none    owner = 0
	several owner = -1
)

// see takes in the owner of more rows.
func (o *owner) see(other owner) {
	if *o == none {
		*o = other
	} else if other != none && other != *o {
		*o = several
	}
}

// owners finds the parts of a model that lie within one cluster.
type owners struct {
	layout    *design.Layout
	cells     [][]owner // by group and combination of levels, in which the first category varies fastest
	arguments []owner   // of the rows on which each is not 0
}

func newOwners(l *design.Layout) *owners {
	o := &owners{layout: l, cells: make([][]owner, len(l.Groups)), arguments: make([]owner, len(l.Regressors()))}
	for g := 1; g < len(l.Groups); g++ {
		cells := 1
		for _, c := range l.Groups[g].Categories {
			cells *= len(l.Levels[c].Levels)
		}
		o.cells[g] = make([]owner, cells)
	}
	return o
}

// add takes in a block of rows, with the values of their arguments and their clusters.
func (o *owners) add(rows *design.Rows, arguments [][]float64, clusters []int32) {
	for g := 1; g < len(o.cells); g++ {
		for r, cluster := range clusters {
			cell := 0
			for _, c := range slices.Backward(o.layout.Groups[g].Categories) {
				cell = cell*len(o.layout.Levels[c].Levels) + int(rows.Levels[c][r])
			}
			o.cells[g][cell].see(owner(cluster + 1))
		}
	}
	for a := range o.arguments {
		for r := 0; r < rows.N && o.arguments[a] != several; r++ {
			if arguments[a][r] != 0 {
				o.arguments[a].see(owner(clusters[r] + 1))
			}
		}
	}
}

// merge takes in what another thread has seen, which numbers the clusters in its own way.
func (o *owners) merge(other *owners, renumber func(int32) int32) {
	merge := func(into, from []owner) {
		for i, found := range from {
			if found > 0 {
				found = owner(renumber(int32(found-1)) + 1)
			}
			into[i].see(found)
		}
		clear(from)
	}
	for g := range o.cells {
		merge(o.cells[g], other.cells[g])
	}
	merge(o.arguments, other.arguments)
}

// nestedColumns counts the estimated columns of categories whose every level lies
// in one cluster, here or in another way, less the constant.
func (o *owners) nestedColumns(estimates []float64, other *owners) (count int) {
	l := o.layout
	spread := func(own *owners, group int) bool { return slices.Contains(own.cells[group], several) }
	for e, effect := range l.Effects {
		if effect.Group == 0 || effect.Powers != nil || spread(o, effect.Group) && spread(other, effect.Group) {
			continue
		}
		for _, estimate := range estimates[l.Starts[e]:l.Starts[e+1]] {
			if !math.IsNaN(estimate) {
				count++
			}
		}
		if e == o.constant() {
			count--
		}
	}
	return count
}

// constant returns the effect that holds the constant: the intercept, or else the first category. It may be −1.
func (o *owners) constant() int {
	return slices.IndexFunc(o.layout.Effects, func(e design.Effect) bool { return e.Powers == nil })
}

// confinedColumns marks the coefficients that rest on one cluster: those of a number
// that is 0 in all others, of a level within one, and those measured from such a level.
func (o *owners) confinedColumns() []bool {
	l := o.layout
	confined := make([]bool, l.Width())
	for column, e := range l.Columns() {
		confined[column] = slices.ContainsFunc(l.Effects[e].Powers, func(p design.Power) bool {
			variable := l.Variables[p.Variable]
			return variable.Basis < 0 && o.arguments[variable.Argument] > 0
		})
	}
	for e, effect := range l.Effects {
		for cell, owner := range o.cells[effect.Group] {
			if owner > 0 {
				o.markCell(confined, e, cell)
			}
		}
	}
	return confined
}

// markCell marks the coefficients that must change for an effect to change in one cell, and in no other.
func (o *owners) markCell(confined []bool, effect, cell int) {
	l := o.layout
	categories := l.Groups[l.Effects[effect].Group].Categories
	levels := make([][]int32, len(l.Categories)) // as of one row
	var later []int                              // the categories that are not at their first level
	for _, c := range categories {
		count := len(l.Levels[c].Levels)
		levels[c] = []int32{int32(cell % count)}
		if cell%count > 0 {
			later = append(later, c)
		}
		cell /= count
	}
	if own := l.Column(effect, levels, 0); own >= 0 {
		confined[own] = true
		return
	}
	// A cell at a baseline has no column. It is its margins less the other cells, so it takes in the columns of those.
	for margin := range l.Effects {
		holdsConstant := margin == o.constant() && l.Effects[effect].Powers == nil
		if !l.IsMargin(margin, effect) && !holdsConstant {
			continue
		}
		own := l.Groups[l.Effects[margin].Group].Categories
		for column := l.Starts[margin]; column < l.Starts[margin+1]; column++ {
			differs := func(c int) bool {
				k := slices.Index(own, c)
				return k < 0 || l.Cell(column, margin)[k] != l.Levels[c].Levels[levels[c][0]]
			}
			confined[column] = confined[column] || !slices.ContainsFunc(later, differs)
		}
	}
}
