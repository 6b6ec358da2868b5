package linear

import (
	"math"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Sandwich is the covariance A·meat·A, where A is the inverse of the Gram matrix,
// and the meat is the sum of the outer products of the scores: stable columns times framed residuals.
//
// A is the block's own diagonal, plus Σ c·cᵀ/pivot over the combinations c of
// the other columns. So the meat is needed mostly as cᵀ·meat·c′.
type Sandwich struct {
	solution *Solution
	meat     Gram
	threads  int
	scaled   []dd.Vector // each c/pivot
	products []dd.Vector // each meat·c
	between  dd.Matrix   // each cᵀ·meat·c′
	sizes    []float64   // each Σ|cᵢ|·√meatᵢᵢ: the square root of cᵀ·meat·c if nothing cancelled
}

// Sandwich returns the covariance for a meat.
func (s *Solution) Sandwich(meat Gram, threads int) *Sandwich {
	w := &Sandwich{solution: s, meat: meat, threads: threads}
	var combinations []dd.Vector
	for k, combination := range s.elimination.combinations {
		scaled := dd.NewVector(s.Layout.Width())
		kernel.AddScaledDD(scaled, combination, s.elimination.inverses.At(k))
		w.scaled = append(w.scaled, scaled)
		combinations = append(combinations, combination.Clone())
	}
	n := len(combinations)
	w.products = make([]dd.Vector, n)
	w.between = dd.NewMatrix(n, n)
	w.sizes = make([]float64, n)
	norms := make([]float64, s.Layout.Width())
	for i := range norms {
		norms[i] = math.Sqrt(meat.at(i, i).Hi)
	}
	_ = parallel.For(threads, n, func(k int) error {
		for i, multiple := range combinations[k].Hi {
			w.sizes[k] += math.Abs(multiple) * norms[i]
		}
		w.products[k] = meat.times(combinations[k])
		for m := range k + 1 {
			product := dot(combinations[m], w.products[k])
			w.between.Set(k*n+m, product)
			w.between.Set(m*n+k, product)
		}
		return nil
	})
	return w
}

// own returns the weight of a block's column on itself in A, or 0 for another column.
func (w *Sandwich) own(j int) dd.Float {
	if e := w.solution.elimination; e.has(j) {
		return e.inverses.At(j)
	}
	return dd.Float{}
}

// variance returns the variance of coefficient j, in the basis in which the scaled combinations are given.
func (w *Sandwich) variance(j int, scaled []dd.Vector) dd.Float {
	n := len(scaled)
	own := w.own(j)
	weights, product := dd.NewVector(n), dd.NewVector(n)
	for k := range n {
		weights.Set(k, scaled[k].At(j))
		kernel.AddScaledDD(product, w.between.Row(k), weights.At(k))
		product.Add(k, w.products[k].At(j).Mul(own.Add(own)))
	}
	return own.Mul(own).Mul(w.meat.at(j, j)).Add(dot(weights, product))
}

// column returns the covariances of stable coefficient j with all of them.
func (w *Sandwich) column(j int) dd.Vector {
	e := w.solution.elimination
	n := len(w.scaled)
	own := w.own(j)
	// With u = meat·A·eⱼ, these are cᵀu for each c, and u within the block.
	along, inBlock := dd.NewVector(n), dd.NewVector(e.size())
	for k := range n {
		kernel.AddScaledDD(along, w.between.Row(k), w.scaled[k].At(j))
		along.Add(k, w.products[k].At(j).Mul(own))
		kernel.AddScaledDD(inBlock, w.products[k].Slice(e.from, e.to), w.scaled[k].At(j))
	}
	covariances := dd.NewVector(w.solution.Layout.Width())
	for k := range n {
		kernel.AddScaledDD(covariances, w.scaled[k], along.At(k))
	}
	for i := e.from; i < e.to; i++ {
		u := inBlock.At(i - e.from).Add(w.meat.at(i, j).Mul(own))
		covariances.Add(i, u.Mul(w.own(i)))
	}
	return covariances
}

// mostCancelled is how many times smaller than its terms a standard error may be. That leaves
// it three digits or more, whether the scores were summed in float64 or their squares in double-double.
const mostCancelled = 1e13

// StdErrors returns the standard errors of the estimates. One that is lost in the rounding of the meat is NaN.
func (w *Sandwich) StdErrors() []float64 {
	s := w.solution
	plain := make([]dd.Vector, len(w.scaled))
	for k, scaled := range w.scaled {
		plain[k] = scaled.Clone()
		s.basis.toPlain(plain[k])
	}
	errors, classic := make([]float64, s.Layout.Width()), s.StdErrors()
	_ = parallel.For(w.threads, len(errors), func(j int) error {
		errors[j] = math.NaN()
		if !s.elimination.kept(j) {
			return nil
		}
		stdError := s.basis.toUnits(j, math.Sqrt(max(w.variance(j, plain).Hi, 0)))
		var size float64
		for k := range plain {
			size += math.Abs(plain[k].Hi[j]) * w.sizes[k]
		}
		// An error may truly be 0, as for a level that is fitted perfectly.
		lost := s.basis.toUnits(j, size) > mostCancelled*max(stdError, 1e-6*classic[j])
		if !lost {
			errors[j] = stdError
		}
		return nil
	})
	return errors
}

// MostTested is the most coefficients in a Wald test, whose time grows as their cube.
const MostTested = 500

// Wald returns bᵀV⁻¹b/q, the F of the hypothesis that q coefficients b are all 0.
// It is NaN if their covariance V is singular, as it is with too few clusters.
func (w *Sandwich) Wald(columns []int) float64 {
	q := len(columns)
	if q == 0 || q > MostTested {
		return math.NaN()
	}
	gram := NewGram(q + 1)
	for a, j := range columns {
		covariances := w.column(j)
		for b, i := range columns[:a+1] {
			gram.set(a, b, covariances.At(i))
		}
		gram.set(a, q, dd.Of(w.solution.Stable[j]))
	}
	chiSquared, err := inverseForm(gram, w.threads)
	if err != nil {
		return math.NaN()
	}
	return chiSquared.Hi / float64(q)
}
