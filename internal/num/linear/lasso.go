package linear

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// activeSet solves a lasso, or least squares within bounds, or both, in double-double. It is the active-set
// method of Osborne, Presnell and Turlach for the one, and of Lawson and Hanson for the other.
//
// A coefficient either moves, or is held at a bound or at the lasso's 0. Between those the objective
// is a quadratic, so one solve finds its minimum; columns then leave and join one at a time.
type activeSet struct {
	*Shifted
	ridge, lasso float64
	threads      int
	norms        []float64
	c            dd.Vector
	low, high    []float64
	moving       []bool
	signs        []float64 // of the moving coefficients that the lasso acts on, and otherwise 0
	// barred marks held columns that depend on the moving ones. It is nil unless dependence is looked for.
	barred []bool
}

// momentRounding bounds the relative error of a sum of products in double-double.
const momentRounding = 0x1p-100

// Lasso moves the coefficients c to the optimum under framed penalties. It
// reports whether the optimality conditions hold there, clear of the rounding.
func (s *Shifted) Lasso(ctx context.Context, c dd.Vector, ridge, lasso float64, threads int) (optimal bool) {
	low, high := slices.Repeat([]float64{math.Inf(-1)}, c.Len()), slices.Repeat([]float64{math.Inf(1)}, c.Len())
	return s.newActiveSet(c, low, high, ridge, lasso, threads).run(ctx)
}

// newActiveSet starts from coefficients that lie within their bounds.
func (s *Shifted) newActiveSet(c dd.Vector, low, high []float64, ridge, lasso float64, threads int) *activeSet {
	a := &activeSet{Shifted: s, ridge: ridge, lasso: lasso, threads: threads, norms: s.sums.norms(), c: c, low: low, high: high}
	a.moving, a.signs = make([]bool, c.Len()), make([]float64, c.Len())
	for j, value := range c.Hi {
		if a.movable(j) && low[j] < value && value < high[j] && (value != 0 || !a.lassoed(j)) {
			a.release(j, math.Copysign(1, value))
		}
	}
	return a
}

// movable is false for a column that the intercept accounts for.
func (a *activeSet) movable(j int) bool { return a.Scales[j] > 0 || j == 0 && a.sums.Layout.Intercept }

func (a *activeSet) lassoed(j int) bool { return a.lasso > 0 && a.Scales[j] > 0 }

// release lets a coefficient move, on one side of 0 if the lasso acts on it.
func (a *activeSet) release(j int, sign float64) {
	a.moving[j] = true
	if a.lassoed(j) {
		a.signs[j] = sign
	}
}

// hold stops a coefficient at a value.
func (a *activeSet) hold(j int, value float64) {
	a.c.Set(j, dd.Of(value))
	a.moving[j], a.signs[j] = false, 0
}

// run reports whether it has reached the optimum.
func (a *activeSet) run(ctx context.Context) (optimal bool) {
	mostSteps := 100 + 10*a.c.Len()
	for step := 0; step < mostSteps && ctx.Err() == nil; step++ {
		slopes, blocked := a.minimise()
		if blocked {
			continue
		}
		noise := a.noise()
		if joined := a.admit(slopes, noise); !joined {
			return a.lasso == 0 || a.resolves(noise)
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

// free returns the columns that a step moves.
func (a *activeSet) free() (columns []int) {
	for j, moving := range a.moving {
		if moving {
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
// coefficient reached 0 or a bound on the way, in which case it stops there and holds that one.
func (a *activeSet) newton(slopes dd.Vector) (blocked bool) {
	columns := a.free()
	step := a.solve(columns, slopes)
	length := dd.Of(1)
	first, firstStop := -1, 0.0
	for k, j := range columns {
		stop := Stop(step.Hi[k], a.signs[j], a.low[j], a.high[j])
		if step.Hi[k] == 0 || math.IsInf(stop, 0) {
			continue
		}
		if reach := dd.Of(stop).Sub(a.c.At(j)).Div(step.At(k)); reach.Hi < length.Hi {
			length = reach
			first, firstStop = j, stop
		}
	}
	for k, j := range columns {
		a.c.Add(j, step.At(k).Mul(length))
	}
	if first < 0 {
		return false
	}
	a.hold(first, firstStop)
	clear(a.barred)
	return true
}

// Stop returns where a step in some direction must end: at a bound or, if the coefficient has a sign to keep, at 0.
func Stop(direction, sign, low, high float64) float64 {
	switch {
	case direction*sign < 0 && low <= 0 && 0 <= high:
		return 0
	case direction < 0:
		return low
	}
	return high
}

// solve returns the Newton step on some columns.
func (a *activeSet) solve(columns []int, slopes dd.Vector) dd.Vector {
	n := len(columns)
	gram := a.gramOf(columns)
	for k, j := range columns {
		// The nudge keeps dependent columns solvable. A step then runs along their null space until one drops out.
		nudge := dd.Of(16 * momentRounding * a.norms[j] * a.norms[j])
		gram.set(k, k, gram.at(k, k).Add(a.ridgeOn(j, a.ridge)).Add(nudge))
		gram.set(k, n, slopes.At(j))
	}
	return eliminateAll(gram, a.threads).coefficients()
}

// gramOf returns the Gram matrix of some ascending columns, and then the response.
func (s *Shifted) gramOf(columns []int) Gram {
	all := &s.sums.Gram
	first, end := s.Levels()
	from, _ := slices.BinarySearch(columns, first)
	to, _ := slices.BinarySearch(columns, end)
	return all.pick(append(slices.Clip(columns), all.n-1), oneLayer(from, to))
}

// stationary reports whether the slopes of the free columns are negligible beside the lasso or, with none, are only rounding.
func (a *activeSet) stationary(slopes dd.Vector) bool {
	if a.lasso == 0 {
		noise := a.margin() * a.noise()
		return !slices.ContainsFunc(a.free(), func(j int) bool { return math.Abs(slopes.Hi[j]) > noise*a.norms[j] })
	}
	return !slices.ContainsFunc(a.free(), func(j int) bool {
		return a.signs[j] != 0 && math.Abs(slopes.Hi[j]) > 1e-18*a.lasso*a.Scales[j]
	})
}

// margin is how many times its rounding a slope must be, to count.
func (a *activeSet) margin() float64 { return 256 * math.Sqrt(float64(a.c.Len())) }

// admit releases the held coefficient along which the objective falls most steeply, and reports whether it falls along any.
func (a *activeSet) admit(slopes dd.Vector, noise float64) bool {
	best, bestSign := -1, 0.0
	var greatest float64
	for j, value := range a.c.Hi {
		if a.moving[j] || !a.movable(j) || a.barred != nil && a.barred[j] {
			continue
		}
		for _, direction := range []float64{-1, 1} {
			if value == Stop(direction, 0, a.low[j], a.high[j]) {
				continue
			}
			sign := math.Copysign(1, cmp.Or(value, direction))
			fall := direction * slopes.At(j).Sub(dd.Product(sign*a.lasso, a.Scales[j])).Hi
			if steepness := fall / cmp.Or(a.Scales[j], 1); fall > a.margin()*noise*a.norms[j] && steepness > greatest {
				best, bestSign = j, sign
				greatest = steepness
			}
		}
	}
	if best < 0 {
		return false
	}
	a.release(best, bestSign)
	if a.barred != nil && a.dependent(a.free()) != nil {
		a.moving[best], a.barred[best] = false, true
	}
	return true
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
