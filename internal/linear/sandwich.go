package linear

import (
	"math"

	"github.com/regress/regress/internal/dd"
	"github.com/regress/regress/internal/kernel"
	"github.com/regress/regress/internal/parallel"
)

// SandwichErrors returns the standard errors from the covariance A·meat·A,
// where A is the inverse of the Gram matrix, and the meat is the sum of the
// outer products of framed scores in the stable basis.
func (s *Solution) SandwichErrors(meat Gram, threads int) []float64 {
	// A is Σ c·cᵀ/pivot over the combinations c, so the meat is needed only between those.
	e := s.elimination
	var stable, plain []dd.Vector
	for k, combination := range e.combinations {
		scaled := dd.NewVector(s.Layout.Width())
		kernel.AddScaledDD(scaled, combination, e.inverses.At(k))
		s.basis.toPlain(scaled)
		stable, plain = append(stable, combination.Clone()), append(plain, scaled)
	}
	n := len(stable)
	products, between := make([]dd.Vector, n), dd.NewMatrix(n, n)
	_ = parallel.For(threads, n, func(k int) error {
		products[k] = meat.times(stable[k])
		for m := range k + 1 {
			between.Set(k*n+m, dot(stable[m], products[k]))
			between.Set(m*n+k, between.At(k*n+m))
		}
		return nil
	})
	errors := make([]float64, s.Layout.Width())
	_ = parallel.For(threads, len(errors), func(j int) error {
		var variance, own dd.Float // own is the weight of a block's column on itself
		if e.has(j) {
			own = e.inverses.At(j)
			variance = own.Mul(own).Mul(meat.at(j, j))
		}
		weights, product := dd.NewVector(n), dd.NewVector(n)
		for k := range n {
			if j < plain[k].Len() {
				weights.Set(k, plain[k].At(j))
				kernel.AddScaledDD(product, between.Row(k), weights.At(k))
				product.Add(k, products[k].At(j).Mul(own.Add(own)))
			}
		}
		if errors[j] = s.basis.toUnits(j, math.Sqrt(max(variance.Add(dot(weights, product)).Hi, 0))); !e.kept(j) {
			errors[j] = math.NaN()
		}
		return nil
	})
	return errors
}

// Inflation returns each column's variance inflation factor, 1/(1 − R²) of the
// column on the others. It is NaN for the intercept and for a column left out.
// The sums are the same as were solved, and are consumed.
func (s *Solution) Inflation(sums *Sums) []float64 {
	factors, shifted := make([]float64, len(s.variances)), sums.Shift(true)
	for j, variance := range s.variances {
		if factors[j] = variance * shifted.Scales[j] * shifted.Scales[j] * s.Weight.Hi; factors[j] == 0 || !s.Layout.Intercept {
			factors[j] = math.NaN()
		}
	}
	return factors
}
