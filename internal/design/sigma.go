package design

import (
	"math"

	"github.com/regress/regress/internal/read"
)

// WeightOf returns the weight of a row whose standard deviation is known: 1/σ².
func WeightOf(sigma float64) (float64, error) {
	switch {
	case sigma <= 0:
		return 0, read.Errorf(read.ErrBadCell, "the standard deviation is %v, but must be more than 0; "+
			"correct it, or leave the row out with --where", sigma)
	case sigma < 1e-150 || sigma > 1e150:
		return 0, read.Errorf(read.ErrBadCell, "the square of the standard deviation %v is beyond the range of a float64; "+
			"rescale this column and the response", sigma)
	}
	return 1 / (sigma * sigma), nil
}

// takeSigmas turns input i from standard deviations into weights, or returns a row and what is wrong with it.
func (f *Filter) takeSigmas(i int) (row int, err error) {
	v := &f.values
	weights := f.gathered.Column(v.N) // the numbers may be the table's own
	for r, sigma := range v.Numbers[i] {
		if weights[r], err = WeightOf(sigma); err != nil {
			return r, err
		}
	}
	v.Numbers[i], v.Weights = weights, weights
	v.Extents[i], _ = extentOf(weights)
	return 0, nil
}

// Dispersion returns the framed variance of a row of weight 1, and the degrees of freedom of a t that rests on it.
// That is a framed sum of squares over its degrees of freedom, unless the errors are known, which makes t normal.
func (d *Design) Dispersion(sse, df float64) (variance, tDF float64) {
	if d.Sigma {
		return math.Ldexp(1, 2*d.TargetFrame().Exponent+d.WeightExponent), math.Inf(1)
	}
	return sse / df, df
}
