package penalty

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/bounds"
	"github.com/regress/regress/internal/num/linear"
)

// Tolerances on the optimality conditions, as shares of the lasso penalty.
const (
	pathTolerance  = 1e-3 // to rank the steps of a path
	finalTolerance = 1e-11
)

// rounding is the least tolerance that float64 can meet, as a share of the greatest slope.
const rounding = 1e-14

// overhead is the cost of a call, in operations.
const overhead = 100

// descent is cyclic coordinate descent. Each solve starts from the last.
type descent struct {
	*problem
	form form
	w    []float64
	// limits bounds w. It is empty if nothing does.
	limits  bounds.Box
	ceiling float64 // the least lasso penalty that keeps w at 0
	floor   float64 // the least tolerance, as a share of that
	// mostSweeps bounds the work for one set of working columns.
	mostSweeps int

	last    float64   // the lasso penalty of the last solve
	slopes  []float64 // after it
	working []int

	factor factor  // on the support, as of the last Newton step
	ridge  float64 // that it was made for
}

func newDescent(p *problem) *descent {
	d := &descent{problem: p, form: p.newForm(), w: make([]float64, len(p.live)), slopes: make([]float64, len(p.live))}
	d.mostSweeps, d.floor = 100_000, rounding
	if p.bounded != nil {
		d.bound()
	}
	for j := range d.slopes {
		d.slopes[j] = d.form.slope(j)
		d.ceiling = max(d.ceiling, math.Abs(d.slopes[j]))
	}
	d.last = d.ceiling
	return d
}

// startAt moves to some coefficients that are near the optimum.
func (d *descent) startAt(w []float64, lasso float64) {
	copy(d.w, w)
	for j, value := range w {
		if value != 0 {
			d.form.move(j, value)
		}
	}
	for j := range d.slopes {
		d.slopes[j] = d.form.slope(j)
	}
	d.last = lasso
}

// solve reports whether it met the optimality conditions. It works on the
// columns that the strong rule of Tibshirani and others picks, then checks the
// rest, and goes round again with any that the rule missed.
func (d *descent) solve(ctx context.Context, penalty Penalty, tolerance float64) bool {
	tolerance = max(tolerance*penalty.Lasso, d.floor*d.ceiling)
	threshold := max(2*penalty.Lasso-d.last, 0.9*penalty.Lasso)
	d.last, d.working = penalty.Lasso, d.working[:0]
	chosen := make([]bool, len(d.w))
	for round := 0; ; round++ {
		before := len(d.working)
		for j, slope := range d.slopes {
			if !chosen[j] && (d.w[j] != 0 || math.Abs(slope) > threshold) {
				chosen[j] = true
				d.working = append(d.working, j)
			}
		}
		if round > 0 && len(d.working) == before {
			return true
		}
		if !d.settle(ctx, penalty, tolerance) {
			return false
		}
		for j := range d.slopes {
			d.slopes[j] = d.form.slope(j)
		}
		threshold = penalty.Lasso + tolerance
	}
}

// resolves reports whether a lasso penalty stands clear of the rounding in the
// slopes. If not, the optimality conditions seem to hold far from the optimum.
func (d *descent) resolves(lasso float64) bool {
	noise := rounding * d.ceiling
	for j, w := range d.w {
		noise += 0x1p-52 * d.diagonal[j] * math.Abs(w)
	}
	return noise <= pathTolerance*lasso
}

// settle solves for the working columns. Sweeps crawl where columns are nearly
// dependent, so whenever they have cost as much as a Newton step, it takes one.
func (d *descent) settle(ctx context.Context, penalty Penalty, tolerance float64) bool {
	if d.factor == nil || d.ridge != penalty.Ridge {
		d.factor = d.form.newFactor(d.diagonal, penalty.Ridge)
		d.ridge = penalty.Ridge
	}
	spent := 0 // operations since the last Newton step
	for sweep := 0; sweep < d.mostSweeps && ctx.Err() == nil; sweep++ {
		worst, active := d.sweep(penalty)
		if worst <= tolerance {
			return true
		}
		missing := max(active-len(d.factor.set()), 0)
		spent += len(d.working) * (d.form.cost() + overhead)
		if spent > d.factor.cost(active, missing) {
			spent = 0
			d.newton(penalty)
		}
	}
	return false
}

// sweep minimises along each working column in turn. It returns the worst breach
// of the optimality conditions that it met, and the size of the support.
func (d *descent) sweep(penalty Penalty) (worst float64, active int) {
	for _, j := range d.working {
		curvature := d.diagonal[j] + penalty.Ridge
		partial := d.form.slope(j) + d.diagonal[j]*d.w[j]           // the slope if wⱼ were 0
		next := softThreshold(partial, penalty.Lasso)/curvature + 0 // adding 0 turns −0 into 0
		if d.bounded != nil {
			next = d.limits.Clamp(j, next)
		}
		if change := next - d.w[j]; change != 0 {
			d.form.move(j, change)
			d.w[j] = next
			// A change in the last bits is rounding, whatever the tolerance.
			worst = max(worst, (math.Abs(change)-0x1p-48*math.Abs(next))*curvature)
		}
		if !d.held(j) {
			active++
		}
	}
	return worst, active
}

// softThreshold moves x towards 0 by the penalty, and stops there.
func softThreshold(x, penalty float64) float64 { return math.Copysign(max(math.Abs(x)-penalty, 0), x) }

// held reports whether a coefficient is at 0 or on a bound.
func (d *descent) held(j int) bool {
	return d.w[j] == 0 || d.bounded != nil && d.limits.Side(j, d.w[j]) != ""
}

// stop returns where a step of a coefficient in some direction must end.
func (d *descent) stop(j int, direction, lasso float64) float64 {
	low, high := math.Inf(-1), math.Inf(1)
	if d.bounded != nil {
		low, high = d.limits.Low[j], d.limits.High[j]
	}
	var sign float64
	if lasso > 0 {
		sign = math.Copysign(1, d.w[j])
	}
	return linear.Stop(direction, sign, low, high)
}

// support returns the columns whose coefficient is not held.
func (d *descent) support() []int {
	return slices.DeleteFunc(slices.Clone(d.working), d.held)
}

// newton moves to the optimum for the present signs, and drops each coefficient that reaches 0 or a bound on the way.
func (d *descent) newton(penalty Penalty) {
	f := d.factor
	known := make([]bool, len(d.w))
	for a, j := range slices.Backward(f.set()) {
		known[j] = true
		if d.held(j) {
			f.remove(a)
		}
	}
	for _, j := range d.support() {
		if !known[j] {
			f.add(j)
		}
	}
	start := slices.Clone(d.w)
	slopes := make([]float64, len(f.set()))
	for a, j := range f.set() {
		slopes[a] = d.form.slope(j) - penalty.Ridge*d.w[j] - math.Copysign(penalty.Lasso, d.w[j])
	}
	for {
		step := slices.Clone(slopes)
		f.solve(step)
		length, blocked := 1.0, -1
		var end float64 // of the blocked coefficient
		for a, j := range f.set() {
			stop := d.stop(j, step[a], penalty.Lasso)
			if reach := (stop - d.w[j]) / step[a]; reach >= 0 && reach < length {
				length, blocked = reach, a
				end = stop
			}
		}
		for a, j := range f.set() {
			d.w[j] += length * step[a]
			slopes[a] = (1 - length) * slopes[a]
		}
		if blocked < 0 {
			break
		}
		d.w[f.set()[blocked]] = end
		slopes = slices.Delete(slopes, blocked, blocked+1)
		f.remove(blocked)
	}
	for _, j := range d.working {
		if d.w[j] != start[j] {
			d.form.move(j, d.w[j]-start[j])
		}
	}
}
