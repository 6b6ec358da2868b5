package differential

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/regress/regress"
)

func drawRobustLoss(rng *rand.Rand, t *trial, spec *regress.Spec) {
	spec.Loss = regress.Huber
	if t.p < 40 {
		spec.Loss = pick(rng, regress.Huber, regress.MM)
	}
	spec.Descent.Memory = pick[int64](rng, 0, 4096)
}

// judgeRobustLoss holds a fit to its equations: the rows' pulls balance along every column, and Huber's scale is that of their median.
func judgeRobustLoss(r *result) {
	scale := r.got.Robust.Scale
	if scale == 0 {
		return // as with few rows for the columns
	}
	pulls, norms := make([]float64, r.trial.p), make([]float64, r.trial.p)
	var sizes []float64
	var blur float64 // the most that rounding the estimates moves a residual
	for _, row := range r.trial.rows {
		root := math.Sqrt(row.weight())
		u := root * rounded(sub(row.y, row.times(r.estimates))) / scale
		pull := min(max(u, -1.345), 1.345)
		if r.spec.Loss == regress.MM {
			pull = u * math.Pow(max(1-u*u/(4.685061*4.685061), 0), 2)
		}
		var size float64
		for k, j := range row.columns {
			pulls[j] += pull * root * rounded(&row.values[k])
			size += math.Abs(rounded(mul(&row.values[k], &r.estimates[j])))
			norms[j] = math.Hypot(norms[j], root*rounded(&row.values[k]))
		}
		sizes = append(sizes, math.Abs(u))
		blur = max(blur, root*0x1p-52*size/scale)
	}
	n := len(sizes)
	for j, pull := range pulls {
		r.near("pull", "", pull, 0, (1e-6+blur*math.Sqrt(float64(n)))*norms[j])
	}
	if r.spec.Loss == regress.Huber {
		slices.Sort(sizes)
		r.near("median residual", "", (sizes[(n-1)/2]+sizes[n/2])/2, 0.6745, 1e-7+blur)
	}
}
