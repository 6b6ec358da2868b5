package linear

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// activeSet solves a lasso in double-double, by the active-set method of
// Osborne, Presnell and Turlach. For fixed signs the objective is a quadratic,
// so one solve finds its minimum; columns then leave and join one at a time.
type activeSet struct {
	*Shifted
	ridge, lasso float64
	threads      int
	norms        []float64
	c            dd.Vector
	signs        []float64 // 0 for a column outside the support, and for the intercept
}

// momentRounding bounds the relative error of a sum of products in double-double.
const momentRounding = 0x1p-100

// Lasso moves the coefficients c to the optimum under framed penalties. It
// reports whether the optimality conditions hold there, clear of the rounding.
func (s *Shifted) Lasso(ctx context.Context, c dd.Vector, ridge, lasso float64, threads int) (optimal bool) {
	a := &activeSet{Shifted: s, ridge: ridge, lasso: lasso, threads: threads, norms: s.sums.norms(), c: c}
	a.signs = make([]float64, c.Len())
	for j, value := range c.Hi {
		if value != 0 && s.Scales[j] > 0 {
			a.signs[j] = math.Copysign(1, value)
		}
	}
	mostSteps := 100 + 10*c.Len()
	for step := 0; step < mostSteps && ctx.Err() == nil; step++ {
		slopes, blocked := a.minimise()
		if blocked {
			continue
		}
		noise := a.noise()
		if joined := a.admit(slopes, noise); !joined {
			return a.resolves(noise)
		}
	}
	return false
}

// minimise finds the minimum for the present signs, and returns the slopes there, unless a column drops out first.
// One Newton step would do in exact arithmetic. On nearly dependent columns, a few more remove its error.
func (a *activeSet) minimise() (slopes dd.Vector, blocked bool) {
	const mostSteps = 4
	slopes = a.slopes()
	for range mostSteps {
		if a.newton(slopes) {
			return dd.Vector{}, true
		}
		slopes = a.slopes()
		if a.stationary(slopes) {
			break
		}
	}
	return slopes, false
}

// free returns the columns that a step moves: the support, and the intercept.
func (a *activeSet) free() (columns []int) {
	for j, sign := range a.signs {
		isIntercept := j == 0 && a.sums.Layout.Intercept
		if sign != 0 || isIntercept {
			columns = append(columns, j)
		}
	}
	return columns
}

// slopes returns the negated gradient of the objective for the present signs.
func (a *activeSet) slopes() dd.Vector {
	p := a.c.Len()
	residual := dd.NewVector(p + 1)
	kernel.AddScaledDD(residual, a.c, dd.Of(-1))
	residual.Hi[p] = 1
	slopes := a.sums.Gram.times(residual)
	for j, sign := range a.signs {
		slopes.Add(j, a.ridgeOn(j, a.ridge).Mul(a.c.At(j)).Neg())
		slopes.Add(j, dd.Product(-sign*a.lasso, a.Scales[j]))
	}
	return slopes
}

// noise returns the rounding in the slope of a column whose norm is 1.
func (a *activeSet) noise() float64 {
	size := a.norms[a.c.Len()]
	for j, value := range a.c.Hi {
		size += math.Abs(value) * a.norms[j]
	}
	return momentRounding * size
}

// newton moves towards the minimum for the present signs. It reports whether a
// coefficient reached 0 on the way, in which case it stops there and drops that column.
func (a *activeSet) newton(slopes dd.Vector) (blocked bool) {
	columns := a.free()
	step := a.solve(columns, slopes)
	length := dd.Of(1)
	first := -1
	for k, j := range columns {
		if step.Hi[k]*a.signs[j] >= 0 {
			continue
		}
		if reach := a.c.At(j).Div(step.At(k)).Neg(); reach.Hi < length.Hi {
			length, first = reach, j
		}
	}
	for k, j := range columns {
		a.c.Add(j, step.At(k).Mul(length))
	}
	if first < 0 {
		return false
	}
	a.c.Set(first, dd.Float{})
	a.signs[first] = 0
	return true
}

// solve returns the Newton step on some columns.
func (a *activeSet) solve(columns []int, slopes dd.Vector) dd.Vector {
	all := &a.sums.Gram
	n := len(columns)
	from, _ := slices.BinarySearch(columns, all.from)
	to, _ := slices.BinarySearch(columns, all.to)
	gram := all.pick(append(slices.Clip(columns), a.c.Len()), block{from, to})
	for k, j := range columns {
		// The nudge keeps dependent columns solvable. A step then runs along their null space until one drops out.
		nudge := dd.Of(16 * momentRounding * a.norms[j] * a.norms[j])
		gram.set(k, k, gram.at(k, k).Add(a.ridgeOn(j, a.ridge)).Add(nudge))
		gram.set(k, n, slopes.At(j))
	}
	return eliminateAll(gram, a.threads).coefficients()
}

// stationary reports whether the slopes of the free columns are negligible beside the penalty.
func (a *activeSet) stationary(slopes dd.Vector) bool {
	return !slices.ContainsFunc(a.free(), func(j int) bool {
		return a.signs[j] != 0 && math.Abs(slopes.Hi[j]) > 1e-18*a.lasso*a.Scales[j]
	})
}

// admit adds to the support the column whose slope most exceeds the penalty, and reports whether any does.
func (a *activeSet) admit(slopes dd.Vector, noise float64) bool {
	margin := 256 * math.Sqrt(float64(len(a.signs)))
	best, greatest := -1, 0.0
	for j, sign := range a.signs {
		if sign != 0 || a.Scales[j] == 0 {
			continue
		}
		size := slopes.At(j).Mul(dd.Of(math.Copysign(1, slopes.Hi[j])))
		excess := size.Sub(dd.Product(a.lasso, a.Scales[j])).Hi
		if excess > margin*noise*a.norms[j] && excess/a.Scales[j] > greatest {
			best = j
			greatest = excess / a.Scales[j]
		}
	}
	if best >= 0 {
		a.signs[best] = math.Copysign(1, slopes.Hi[best])
	}
	return best >= 0
}

// resolves reports whether the penalty stands clear of the rounding. If not, the conditions seem to hold far from the optimum.
func (a *activeSet) resolves(noise float64) bool {
	const clearance = 1e4
	for j, scale := range a.Scales[:a.c.Len()] {
		if scale > 0 && a.lasso*scale < clearance*noise*a.norms[j] {
			return false
		}
	}
	return true
}
