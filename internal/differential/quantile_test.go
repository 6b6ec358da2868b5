package differential

import (
	"math"
	"math/rand/v2"

	"github.com/regress/regress"
)

func drawQuantile(rng *rand.Rand, _ *trial, spec *regress.Spec) {
	spec.Quantiles = []float64{pick(rng, 0.05, 0.5, 0.7)}
	spec.Descent.Memory = pick[int64](rng, 0, 4096)
}

// judgeQuantile holds a fit to its loss: that is as reported, the fit is at a vertex, and no one coefficient can lower it.
func judgeQuantile(r *result) {
	quantile := r.spec.Quantiles[0]
	pulls, holds := make([]float64, r.trial.p), make([]float64, r.trial.p)
	var loss, blur float64 // which is the most that rounding the estimates moves the loss
	on := 0
	for _, row := range r.trial.rows {
		residual, size := rounded(sub(row.y, row.times(r.estimates))), 0.0
		for k, j := range row.columns {
			size += math.Abs(rounded(mul(&row.values[k], &r.estimates[j])))
		}
		loss += row.weight() * max(quantile*residual, (quantile-1)*residual)
		blur += row.weight() * 0x1p-50 * size
		pull, hold := quantile-0.5+math.Copysign(0.5, residual), 0.0
		if math.Abs(residual) <= 0x1p-44*(size+r.got.ResponseSD) { // it can take any pull from τ − 1 to τ
			pull, hold = quantile-0.5, 0.5
			on++
		}
		for k, j := range row.columns {
			value := row.weight() * rounded(&row.values[k])
			pulls[j] += pull * value
			holds[j] += (hold + 1e-9) * math.Abs(value)
		}
	}
	r.near("objective", "", r.got.Quantile.Objective, loss, 1e-11*loss+blur)
	r.near("rows on the fit", "", float64(min(on, r.got.Rank)), float64(r.got.Rank), 0)
	for j, pull := range pulls {
		r.near("pull", "", pull, 0, holds[j])
	}
}
