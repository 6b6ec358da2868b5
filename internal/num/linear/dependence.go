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
	if e := s.elimination; e.has(j) {
		e.within[e.place(j)].addTo(v, dd.Of(1))
	} else {
		e.combination(v, j)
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

// exchange looks for columns that were left out in place of others: of later ones, since the block came first, or
// of those that their levels absorb. If there are any, it returns the null vectors of the columns that should be left out.
// Those that depend on their own cell alone are not among them, unless that cell lost another.
func (s *Solution) exchange() map[int]dd.Vector {
	e, l := s.elimination, s.Layout
	var dependent []int
	for j := range l.Width() {
		if !e.has(j) && !e.kept(j) && e.norms[j] > 0 {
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
		if e.has(out) {
			for mate := range e.cellOf(out) {
				if _, found := exchanged[mate]; !found && !e.kept(mate) {
					exchanged[mate] = s.nullVector(mate)
					vectors = append(vectors, exchanged[mate])
				}
			}
		}
		if out != j {
			pivotOn(vectors, k, out)
		}
		exchanged[out] = vectors[k]
	}
	return exchanged
}

// toLeaveOut returns the column to leave out for the null vector of column j. That is its last, as in R, unless
// the effect of that one absorbs others in it. Then it is the last of those, in the narrowest effect.
func (s *Solution) toLeaveOut(v dd.Vector, j int) int {
	l := s.Layout
	column := j
	for i := j + 1; i < l.Width(); i++ {
		if s.involved(v, i, j) {
			column = i
		}
	}
	own := l.EffectOf(column)
	narrowest := l.EffectWidth(own)
	for i, effect := range l.Columns() {
		if l.EffectWidth(effect) <= narrowest && (i == j || s.involved(v, i, j)) && Absorbs(l, own, effect) {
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
		if _, found := s.exchanged[j]; s.elimination.has(j) && !found {
			direction := s.elimination.within[s.elimination.place(j)]
			for _, entry := range direction.Times(direction.unitScale()) {
				null[entry.Index] += share * entry.Weight.Hi
			}
			continue
		}
		direction := s.nullVector(j).Hi
		largest := max(slices.Max(direction), -slices.Min(direction))
		kernel.AddScaled(null, direction, share/largest)
	}
	return null
}
