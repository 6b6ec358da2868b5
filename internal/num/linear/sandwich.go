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
// A is the inverse within the block's cells, plus Σ c·cᵀ/pivot over the combinations c of
// the other columns. So the meat is needed mostly as cᵀ·meat·c′.
type Sandwich struct {
	solution *Solution
	meat     Gram
	threads  int
	stable   inverse
	products []dd.Vector // each meat·c
	between  dd.Matrix   // each cᵀ·meat·c′
	sizes    []float64   // each Σ|cᵢ|·√meatᵢᵢ: the square root of cᵀ·meat·c if nothing cancelled
}

// inverse is A, with its rows in some basis.
type inverse struct {
	layerSums []dd.Vector // of the block
	scaled    []dd.Vector // each c/pivot
}

// Sandwich returns the covariance for a meat.
func (s *Solution) Sandwich(meat Gram, threads int) *Sandwich {
	w := &Sandwich{solution: s, meat: meat, threads: threads}
	w.stable.layerSums = s.elimination.layerSums(nil)
	var combinations []dd.Vector
	for k, combination := range s.elimination.combinations {
		scaled := dd.NewVector(s.Layout.Width())
		kernel.AddScaledDD(scaled, combination, s.elimination.inverses.At(k))
		w.stable.scaled = append(w.stable.scaled, scaled)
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

// covariance returns that of two coefficients, in the basis of some inverse.
func (w *Sandwich) covariance(i, j int, a inverse) (sum dd.Float) {
	e := w.solution.elimination
	left, right := e.cellInverse(i, a.layerSums), e.cellInverse(j, a.layerSums)
	for _, one := range left {
		for _, other := range right {
			sum = sum.Add(one.Weight.Mul(other.Weight).Mul(w.meat.at(one.Index, other.Index)))
		}
	}
	along := w.along(j, right, a)
	for k, scaled := range a.scaled {
		sum = sum.Add(scaled.At(i).Mul(along.At(k)))
		sum = sum.Add(scaled.At(j).Mul(left.Dot(w.products[k])))
	}
	return sum
}

// along returns cᵀ·meat·A·eⱼ for each c, given the part of A·eⱼ that is the block's own.
func (w *Sandwich) along(j int, own Combination, a inverse) dd.Vector {
	along := dd.NewVector(len(a.scaled))
	for k, scaled := range a.scaled {
		kernel.AddScaledDD(along, w.between.Row(k), scaled.At(j))
		along.Add(k, own.Dot(w.products[k]))
	}
	return along
}

// column returns the covariances of stable coefficient j with all of them.
func (w *Sandwich) column(j int) dd.Vector {
	e := w.solution.elimination
	own := e.cellInverse(j, w.stable.layerSums)
	along := w.along(j, own, w.stable)
	covariances := dd.NewVector(w.solution.Layout.Width())
	product := dd.NewVector(w.meat.n) // meat·A·eⱼ, which is needed only within the block
	from, to := e.first(), e.end()
	for k, scaled := range w.stable.scaled {
		kernel.AddScaledDD(covariances, scaled, along.At(k))
		kernel.AddScaledDD(product.Slice(from, to), w.products[k].Slice(from, to), scaled.At(j))
	}
	for _, entry := range own {
		w.meat.addRow(product, entry.Index, entry.Weight)
	}
	e.addCellSolve(covariances, product)
	return covariances
}

// plain returns A with its rows in the scaled plain columns.
func (w *Sandwich) plain() inverse {
	s := w.solution
	a := inverse{layerSums: s.elimination.layerSums(s.basis.toPlain)}
	for _, stable := range w.stable.scaled {
		scaled := stable.Clone()
		s.basis.toPlain(scaled)
		a.scaled = append(a.scaled, scaled)
	}
	return a
}

// mostCancelled is how many times smaller than its terms a standard error may be. That leaves
// it three digits or more, whether the scores were summed in float64 or their squares in double-double.
const mostCancelled = 1e13

// StdErrors returns the standard errors of the estimates. One that is lost in the rounding of the meat is NaN.
func (w *Sandwich) StdErrors() []float64 {
	s := w.solution
	plain := w.plain()
	errors, classic := make([]float64, s.Layout.Width()), s.StdErrors()
	_ = parallel.For(w.threads, len(errors), func(j int) error {
		errors[j] = math.NaN()
		if !s.elimination.kept(j) {
			return nil
		}
		stdError := s.basis.toUnits(j, math.Sqrt(max(w.covariance(j, j, plain).Hi, 0)))
		var size float64
		for k, scaled := range plain.scaled {
			size += math.Abs(scaled.Hi[j]) * w.sizes[k]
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
