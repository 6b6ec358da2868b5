package linear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// A null vector is a combination of the stable columns that is 0 on every row.
// Each left-out column has one in which its own multiple is 1, and that of every other left-out column is 0.

// nullVector returns the null vector of a left-out column.
func (s *Solution) nullVector(j int) dd.Vector {
	if v, found := s.exchanged[j]; found {
		return v.Clone()
	}
	v := dd.NewVector(s.Layout.Width())
	if s.elimination.has(j) { // a block's column is left out only if it is 0
		v.Set(j, dd.Of(1))
	} else {
		s.elimination.combination(v, j)
	}
	return v
}

// involved reports whether column i takes part, beyond rounding, in the null vector v of column j.
func (s *Solution) involved(v dd.Vector, i, j int) bool {
	norms := s.elimination.norms
	return i != j && math.Abs(v.Hi[i])*norms[i] > 1e-7*norms[j]
}

// Dependence returns the columns, other than the intercept, that a left-out column depends on.
func (s *Solution) Dependence(column int) (others []int) {
	if s.elimination.kept(column) {
		return nil
	}
	v := s.nullVector(column)
	for i := range v.Len() {
		if s.involved(v, i, column) && (i > 0 || !s.Layout.Intercept) {
			others = append(others, i)
		}
	}
	return others
}

// Absorbs reports whether the levels of one effect are kept at the cost of another
// effect that they account for, as a person's id does for the treatment.
// Leaving out a level instead would give the other an estimate that means nothing.
func Absorbs(l *design.Layout, effect, other int) bool {
	own, others := &l.Effects[effect], &l.Effects[other]
	if l.EffectWidth(other) >= l.EffectWidth(effect) || others.Degree() < own.Degree() {
		return false
	}
	return !l.IsMargin(other, effect)
}

// exchange looks for levels that were left out for a column that they absorb. If there
// are any, it returns the null vectors of the columns that should be left out in all.
func (s *Solution) exchange() map[int]dd.Vector {
	e, l := s.elimination, s.Layout
	var dependent []int
	for j := range l.Width() {
		if !e.kept(j) && e.norms[j] > 0 {
			dependent = append(dependent, j)
		}
	}
	if !slices.ContainsFunc(dependent, func(j int) bool { return s.toLeaveOut(s.nullVector(j), j) != j }) {
		return nil
	}
	vectors := make([]dd.Vector, len(dependent))
	for k, j := range dependent {
		vectors[k] = s.nullVector(j)
	}
	exchanged := map[int]dd.Vector{}
	for k, j := range dependent {
		out := s.toLeaveOut(vectors[k], j)
		if out != j {
			pivotOn(vectors, k, out)
		}
		exchanged[out] = vectors[k]
	}
	return exchanged
}

// toLeaveOut returns the column to leave out for the null vector of column j: the
// last, in the narrowest effect, of those that j's effect absorbs, or else j.
func (s *Solution) toLeaveOut(v dd.Vector, j int) int {
	l := s.Layout
	own := l.EffectOf(j)
	column := j
	narrowest := l.EffectWidth(own)
	for i, effect := range l.Columns() {
		if l.EffectWidth(effect) <= narrowest && s.involved(v, i, j) && Absorbs(l, own, effect) {
			column = i
			narrowest = l.EffectWidth(effect)
		}
	}
	return column
}

// pivotOn scales vector k so that a column's multiple is 1, and removes that column from the other vectors.
func pivotOn(vectors []dd.Vector, k, column int) {
	pivot := vectors[k]
	scale := dd.Of(1).Div(vectors[k].At(column))
	for i := range pivot.Len() {
		pivot.Set(i, pivot.At(i).Mul(scale))
	}
	for m, v := range vectors {
		if m != k {
			kernel.AddScaledDD(v, pivot, v.At(column).Neg())
		}
	}
}

// NullVector returns stable coefficients that give 0 on every training
// row, or nil if only zeros do. Where they give more, the rows have left the
// prediction open: it depends on which columns were left out.
func (s *Solution) NullVector() (null []float64) {
	for j := range s.Layout.Width() {
		if s.elimination.kept(j) {
			continue
		}
		if null == nil {
			null = make([]float64, s.Layout.Width())
		}
		share := 2 + math.Sin(float64(j)) // unequal, so that two directions do not cancel
		if s.elimination.has(j) {
			null[j] += share
			continue
		}
		direction := s.nullVector(j).Hi
		largest := max(slices.Max(direction), -slices.Min(direction))
		kernel.AddScaled(null, direction, share/largest)
	}
	return null
}
