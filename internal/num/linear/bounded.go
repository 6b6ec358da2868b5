package linear

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/bounds"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Bounded is the normal equations with bounds on the plain coefficients.
//
// A shifted coefficient is the plain one times a power of two, so its bounds are exact. The
// intercept is the exception. If that is bounded, the sums are rewritten for scaled plain columns.
type Bounded struct {
	// Box holds the bounds in those coordinates.
	bounds.Box
	plain   bounds.Box
	shifted *Shifted
	// origins holds what was taken from each shifted column, and from the response. It is empty unless the sums were rewritten.
	origins dd.Vector
}

// Bound returns the sums under some bounds, which are in the user's units.
func (s *Shifted) Bound(box bounds.Box) *Bounded {
	p := len(box.Low)
	b := &Bounded{Box: bounds.Open(p), plain: box, shifted: s}
	for j := range p {
		unit := s.Basis.perUnit(j).Hi
		b.Low[j], b.High[j] = box.Low[j]/unit, box.High[j]/unit
	}
	if !s.Basis.intercept || !box.Bounded(0) {
		return b
	}
	b.origins = dd.NewVector(p + 1)
	kernel.AddScaledDD(b.origins, s.Basis.origins(), dd.Of(1))
	b.origins.Set(0, dd.Float{})
	b.origins.Set(p, dd.Of(-s.Basis.response.Shift()))
	b.shifted = &Shifted{s.sums.clone(), s.Basis, s.Scaling, s.floors}
	for j, origin := range b.origins.Hi {
		if origin != 0 {
			b.shifted.sums.addToColumn(j, 0, b.origins.At(j).Neg())
		}
	}
	return b
}

// BoundsIntercept reports whether the model has an intercept, and that has a bound.
func (b *Bounded) BoundsIntercept() bool { return b.origins.Len() > 0 }

// lift returns the scaled plain intercept less the shifted one, for some slopes. It is 0 unless the intercept is bounded.
func (b *Bounded) lift(c dd.Vector) dd.Float {
	if !b.BoundsIntercept() {
		return dd.Float{}
	}
	return dot(c, b.origins).Sub(b.origins.At(c.Len()))
}

// ClampIntercept moves the intercept of shifted coefficients to the nearest value within its bounds.
func (b *Bounded) ClampIntercept(c []float64) {
	if !b.BoundsIntercept() {
		return
	}
	lift := b.lift(dd.Vector{Hi: c, Lo: make([]float64, len(c))}).Hi
	c[0] = min(max(c[0], b.Low[0]-lift), b.High[0]-lift)
}

// Optimum is the best fit within some bounds.
type Optimum struct {
	// An estimate that a bound has stopped equals that bound exactly.
	Coefficients
	Shifted []float64
	// Free lists the coefficients that are neither held nor left out.
	Free []int
	// Parameters is their effective number, which a ridge lowers.
	Parameters float64
	// Optimal says that the Karush–Kuhn–Tucker conditions hold, clear of the rounding.
	Optimal bool
	// ErrorBound estimates the relative error that the free columns' near dependence leaves.
	ErrorBound float64
}

// Solve returns the optimum under framed penalties, from any shifted coefficients; the nearer, the quicker.
// Some columns may be dependent only if it is told so. It then leaves out what it cannot tell from the rest.
func (b *Bounded) Solve(ctx context.Context, start []float64, ridge, lasso float64, dependent bool, threads int) *Optimum {
	c := dd.NewVector(len(start))
	copy(c.Hi, start)
	c.Add(0, b.lift(c))
	for j, value := range c.Hi {
		c.Set(j, dd.Of(b.Clamp(j, value)))
	}
	a := b.shifted.newActiveSet(c, b.Low, b.High, ridge, lasso, threads)
	if dependent {
		a.barred = make([]bool, c.Len())
		for _, j := range a.dependent(a.free()) {
			a.hold(j, b.Clamp(j, 0))
		}
	}
	o := &Optimum{Optimal: a.run(ctx)}
	a.snap()
	o.Free = a.free()
	o.Parameters, o.ErrorBound = a.measure(o.Free)

	shifted := c.Clone()
	shifted.Add(0, b.lift(c).Neg())
	o.Coefficients, o.Shifted = a.Basis.FromShifted(shifted), shifted.Hi
	for j, value := range c.Hi {
		switch {
		case value == b.Low[j]:
			o.Estimates[j] = b.plain.Low[j]
		case value == b.High[j]:
			o.Estimates[j] = b.plain.High[j]
		case !a.moving[j] && !a.lassoed(j):
			o.Estimates[j] = math.NaN()
		}
	}
	return o
}

// dependent returns those of some columns that the earlier ones account for, to within rounding.
func (a *activeSet) dependent(columns []int) (dependent []int) {
	floors := make([]float64, len(columns)+1)
	for k, j := range columns {
		floors[k] = a.floors[j]
	}
	e := eliminate(a.gramOf(columns), floors, floors, a.sums.Rows, a.threads)
	for k, j := range columns {
		if !e.kept(k) {
			dependent = append(dependent, j)
		}
	}
	return dependent
}

// snap holds each coefficient that only rounding keeps from a bound, as on rows that the model fits perfectly.
func (a *activeSet) snap() {
	negligible := 0x1p-80 * a.norms[a.c.Len()]
	for _, j := range a.free() {
		for _, bound := range []float64{a.low[j], a.high[j]} {
			if a.c.Hi[j] == bound || math.Abs(a.c.Hi[j]-bound)*a.norms[j] < negligible {
				a.hold(j, bound)
			}
		}
	}
}

// measure returns the trace of the free columns' hat matrix, and the error that their greatest variance inflation may cause.
func (a *activeSet) measure(free []int) (parameters, errorBound float64) {
	if a.lasso > 0 { // whose own conditions judge the rounding
		return float64(len(free)), 0
	}
	gram := a.gramOf(free)
	for k, j := range free {
		gram.set(k, k, gram.at(k, k).Add(a.ridgeOn(j, a.ridge)))
	}
	e := eliminateAll(gram, a.threads)
	parameters = float64(len(free))
	for k, inverse := range e.inverseDiagonal(nil) {
		j := free[k]
		parameters -= a.ridge * a.Scales[j] * inverse * a.Scales[j]
		errorBound = max(errorBound, 16*momentRounding*inverse*a.norms[j]*a.norms[j])
	}
	if e.rank < len(free) {
		errorBound = math.Inf(1)
	}
	return parameters, errorBound
}

// Parameters describes an optimum with no penalty, as if the coefficients that are not free were known.
// Its covariance is a framed variance times the inverse of the free columns' Gram matrix, in stable coordinates.
func (b *Bounded) Parameters(stable []float64, free []int, variance, df float64) *Parameters {
	s, p := b.shifted, len(stable)
	covariance := &Covariance{DF: df, matrix: NewGram(p)}
	e := eliminateAll(s.sums.Gram.pick(append(slices.Clip(free), p), block{}), 0)
	for k, combination := range e.combinations {
		direction := dd.NewVector(p)
		for i := range combination.Len() {
			direction.Set(free[i], combination.At(i))
		}
		direction.Add(0, dot(direction, b.origins).Neg())
		s.Basis.unshift(direction)
		covariance.addSquare(direction, e.inverses.At(k).Mul(dd.Of(variance)))
	}
	parameters := &Parameters{Values: stable, Covariance: covariance, Coefficients: PlainCoefficients(s.sums.Layout)}
	for j := range parameters.Coefficients {
		if !slices.Contains(free, j) {
			parameters.Coefficients[j].Combination = nil
			parameters.Aliases = append(parameters.Aliases, Only(j))
		}
	}
	return parameters
}
