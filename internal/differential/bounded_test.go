package differential

import (
	"math"
	"math/rand/v2"

	"github.com/regress/regress"
)

// drawBounded keeps the slopes at 0 or more, perhaps under penalties, and perhaps with a ceiling of 0 on the intercept.
func drawBounded(rng *rand.Rand, t *trial, spec *regress.Spec) {
	spec.Nonnegative = true
	if t.intercept && rng.IntN(3) == 0 {
		spec.Bounds = "(Intercept) <= 0"
	}
	if rng.IntN(3) == 0 {
		spec.Ridge = regress.Lambda(rounded(t.weight()) * between(rng, 1e-9, 10))
	}
	if rng.IntN(3) == 0 {
		spec.Lasso = regress.Lambda(t.optimum(penalty{}, nil).ceiling() * between(rng, 1e-5, 1))
	}
}

// judgeBounded holds a fit to the Karush–Kuhn–Tucker conditions, beside what rounding the estimates can do to a slope.
func judgeBounded(r *result) {
	o, b := r.want, r.estimates
	norm := func(j int) float64 { return math.Sqrt(rounded(&o.sums[j][j])) }
	size := norm(o.p)
	for j := range b {
		size += math.Abs(rounded(&b[j])) * norm(j)
	}
	for _, c := range r.got.Coefficients {
		j, known := r.trial.columns[c.Term]
		if !known || math.IsNaN(c.Estimate) {
			continue
		}
		scale := rounded(&o.scales[j])
		slope := rounded(o.slope(j, b)) - o.ridge*scale*scale*c.Estimate - o.lasso*scale
		isIntercept := o.intercept && j == 0
		switch {
		case !isIntercept && c.Estimate < 0, isIntercept && r.spec.Bounds != "" && c.Estimate > 0:
			r.Errorf("%s is %v, which is out of bounds", c.Term, c.Estimate)
		case c.Bound == "lower":
			slope = max(slope, 0)
		case c.Bound == "upper":
			slope = min(slope, 0)
		}
		r.near("slope", c.Term, slope, 0, 1e-11*o.lasso*scale+0x1p-46*size*norm(j))
	}
}
