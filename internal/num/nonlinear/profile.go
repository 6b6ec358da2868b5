package nonlinear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/bounds"
)

// A profile interval holds the values of a parameter at which the others can bring the SSE within
// a limit (Bates and Watts, 1988). Where the curve is linear in the parameters, it is Wald's.

// Profiler finds such intervals, for one thread.
type Profiler struct {
	*Solver
	minimum  Minimum
	triangle *Triangle // at the minimum
	rise     float64   // from its SSE to the limit
	// Starts, if set, are tried too before a value is taken to be past the limit.
	Starts [][]float64
}

// NewProfiler returns a profiler of the solver's rows, which also takes over its memory.
func (s *Solver) NewProfiler(m Minimum, at *Triangle, rise float64) *Profiler {
	return &Profiler{Solver: s, minimum: m, triangle: at, rise: rise}
}

const (
	// nearlyLinear is how far an end may be from Wald's, as a share of its distance from the estimate, for Wald's to stand.
	nearlyLinear = 0.05
	// closeEnough is the error that is left in an end, as the same share.
	closeEnough = 5e-4
)

// IsLinear reports whether Wald's interval for a parameter, which has a given reach, is nearly its profile's.
func (p *Profiler) IsLinear(j int, reach float64) bool {
	p.freeAll()
	low, high := &p.ends[0], &p.ends[1]
	p.begin(low, j, -reach)
	p.begin(high, j, reach)
	return p.agrees(low) && p.agrees(high)
}

// Interval returns that of a parameter, given how far Wald's reaches, unless the two are nearly the same.
// An end is infinite if the data set none.
func (p *Profiler) Interval(j int, reach float64) (low, high float64, linear bool) {
	if p.IsLinear(j, reach) {
		return 0, 0, true
	}
	return p.find(&p.ends[0]), p.find(&p.ends[1]), false
}

// end is the search for one end of an interval. It steps to the end of the linear problem's interval, again and
// again, as Venzon and Moolgavkar (1988) do, which takes a few evaluations in all.
type end struct {
	parameter int
	reach     float64 // from the estimate to Wald's end
	at        []float64
	step      float64 // the length of the latest, in the parameter
	left      float64 // an estimate of the error after it, as a share of the reach; NaN once this way has failed
}

// begin steps to Wald's end.
func (p *Profiler) begin(e *end, j int, reach float64) {
	*e = end{parameter: j, reach: reach, at: append(e.at[:0], p.minimum.At...), step: math.Abs(reach)}
	p.stepToEnd(e, p.triangle)
}

// correct takes another step.
func (p *Profiler) correct(e *end) {
	if !math.IsNaN(e.left) {
		p.rows.Linearise(p.next.triangle, e.at)
		p.stepToEnd(e, p.next.triangle)
	}
}

// agrees corrects Wald's end once, and reports whether it stands.
func (p *Profiler) agrees(e *end) bool {
	p.correct(e)
	return e.step/math.Abs(e.reach)+e.left <= nearlyLinear
}

// find returns an end, by further steps or, if those fail, by bracketing it.
func (p *Profiler) find(e *end) float64 {
	p.freeAll()
	for k := 0; k < 10 && e.left > closeEnough; k++ {
		p.correct(e)
	}
	if value := e.at[e.parameter]; e.left <= closeEnough && (value-p.minimum.At[e.parameter])*e.reach > 0 {
		return value
	}
	return p.bracketedEnd(e.parameter, e.reach, p.origin(e.parameter))
}

// freeAll frees the parameters that are not fixed.
func (p *Profiler) freeAll() {
	clear(p.step)
	for j := range p.held {
		p.held[j] = p.Fixed(j)
	}
	p.listFree()
}

// stepToEnd moves the parameters to where a linear problem reaches the limit. It fails at a bound.
//
// If R is its factor, and q its residuals, a step R⁻¹(q + u) leaves the SSE at its least plus ‖u‖².
// For a given length of u, parameter j moves furthest when u lies along R⁻ᵀeⱼ.
func (p *Profiler) stepToEnd(e *end, t *Triangle) {
	p.factorise(t, nil)
	free, own := len(p.free), slices.Index(p.free, e.parameter)
	along := p.target[:free]
	clear(along)
	along[own] = 1
	for k := own; k < free; k++ {
		if column := p.factor.column(k); column[k] > 0 {
			along[k] = (along[k] - dot(along[:k], column)) / column[k]
		}
	}
	residuals, least := p.factor.column(free)[:free], p.factor.column(free)[free]
	squares, shared := dot(along, along), dot(along, residuals)
	multiple := math.Copysign(math.Sqrt((p.minimum.SSE+p.rise-least*least)/squares), e.reach)
	move := along
	for k := range move {
		move[k] = residuals[k] + multiple*along[k]
	}
	p.substitute(move)
	// The steps shrink by a steady factor. What the others had yet to gain is found only roughly, too.
	step := math.Abs(move[own])
	slack := (dot(residuals, residuals) - shared*shared/squares) / p.rise
	e.left = step/math.Abs(e.reach)*min(step/e.step, 1) + slack/4
	e.step = step
	for k, j := range p.free {
		e.at[j] += move[k]
		if !(p.Low[j] <= e.at[j] && e.at[j] <= p.High[j]) {
			e.left = math.NaN()
		}
	}
}

// Widen returns an end of a parameter's interval, further out if one of the Starts leads to a fit there that is well within the limit.
// A minimum that is nearly flat in some direction may tell nothing of the rest of its valley.
func (p *Profiler) Widen(j int, end float64) float64 {
	reach := end - p.minimum.At[j]
	if !isFinite(reach) || reach == 0 {
		return end
	}
	if at := p.profileAt(j, end, p.minimum.At, -nearlyLinear); at.excess < -nearlyLinear {
		return p.bracketedEnd(j, reach, at)
	}
	return end
}

func (p *Profiler) origin(j int) profilePoint { return profilePoint{p.minimum.At[j], -1, p.minimum.At} }

// bracketedEnd walks out from a point within the limit, fitting the other parameters at each value, and then closes in on the limit.
func (p *Profiler) bracketedEnd(j int, reach float64, inside profilePoint) float64 {
	const farthest = 1 << 20 // reaches
	estimate := p.minimum.At[j]
	var outside profilePoint
	// An error that dwarfs its estimate is no guide to the first step.
	first := reach / 2 * max(min(math.Abs(estimate/reach), 1), 0x1p-30)
	for step := first; ; step *= 2 {
		value := p.Clamp(j, inside.value+step)
		if value == inside.value {
			return value
		}
		if math.Abs(step) > farthest*math.Abs(reach) || !isFinite(value) {
			return math.Copysign(math.Inf(1), reach)
		}
		if outside = p.profileAt(j, value, inside.at, 0); !(outside.excess < 0) {
			break
		}
		if step/reach > 4 && outside.excess < inside.excess+1e-3*-inside.excess { // the profile has levelled off
			return p.Clamp(j, math.Copysign(math.Inf(1), reach))
		}
		inside = outside
	}
	for k := range 60 {
		share := inside.excess / (inside.excess - outside.excess)
		if math.IsNaN(share) || k%3 == 2 { // false position can stick to one side
			share = 0.5
		}
		next := p.profileAt(j, inside.value+share*(outside.value-inside.value), inside.at, 0)
		if math.Abs(next.excess) < closeEnough/10 {
			return next.value
		}
		if next.excess < 0 {
			inside = next
		} else {
			outside = next
		}
		if math.Abs(outside.value-inside.value) < closeEnough*math.Abs(inside.value-estimate)/100 {
			break
		}
	}
	return inside.value
}

// profilePoint is the best fit with one parameter held at a value.
type profilePoint struct {
	value  float64
	excess float64 // √(the rise in the SSE, over that to the limit) − 1, which is nearly linear in the value; or NaN
	at     []float64
}

// profileAt fits the other parameters from a start, and then from each of the Starts for as long as the excess is not under a mark.
func (p *Profiler) profileAt(j int, value float64, start []float64, mark float64) profilePoint {
	box, tolerance := p.Box, p.Tolerance
	defer func() { p.Box, p.Tolerance = box, tolerance }()
	p.Box = bounds.Box{Low: slices.Clone(box.Low), High: slices.Clone(box.High)}
	p.Low[j], p.High[j] = value, value
	p.Tolerance = 1e-5
	best := profilePoint{value: value, excess: math.NaN()}
	for _, start := range slices.Concat([][]float64{start}, p.Starts) {
		m := p.Minimise(start, trialSteps)
		excess := math.Sqrt(max(m.SSE-p.minimum.SSE, 0)/p.rise) - 1
		if excess < best.excess || math.IsNaN(best.excess) {
			best.excess, best.at = excess, m.At
		}
		if best.excess < mark {
			break
		}
	}
	return best
}
