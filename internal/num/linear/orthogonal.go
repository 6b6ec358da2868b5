package linear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Orthogonal is combinations of a model's columns whose curvature, with any
// ridge, is the identity times the sum of the weights. Gradient steps on them
// converge however badly the columns themselves are conditioned.
type Orthogonal struct {
	// Stable holds each combination of the stable columns, up to the last that it uses.
	Stable [][]float64
	// Penalty is the ridge as a quadratic form in their coefficients, by rows. It is nil without one.
	Penalty []float64
	// Response holds the sum of each one's products with the response, and then the response's with itself.
	Response []float64

	basis *Basis
	width int
}

// Orthogonal returns the combinations that the solve found, from sums that were InOrder.
func (s *Solution) Orthogonal() *Orthogonal {
	o := &Orthogonal{basis: s.basis, width: s.Layout.Width(), Response: s.elimination.responses(s.Weight.Hi)}
	for _, combination := range s.elimination.normalised(s.Weight.Hi) {
		o.Stable = append(o.Stable, combination.Hi)
	}
	return o
}

// Orthogonal returns the combinations under a framed ridge penalty. The sums were InOrder.
func (s *Shifted) Orthogonal(penalty float64, threads int) *Orthogonal {
	e := s.eliminate(penalty, threads)
	o := &Orthogonal{basis: s.Basis, width: s.sums.Layout.Width(), Response: e.responses(s.Weight())}
	var penalised [][]float64
	for _, combination := range e.normalised(s.Weight()) {
		scaled := make([]float64, o.width)
		shifted := dd.NewVector(o.width)
		kernel.Multiply(scaled, combination.Hi, s.Scales)
		kernel.AddScaledDD(shifted, combination, dd.Of(1))
		stable := s.Basis.FromShifted(shifted).Stable
		o.Stable = append(o.Stable, stable[:combination.Len()])
		penalised = append(penalised, scaled)
	}
	for _, a := range penalised {
		for _, b := range penalised {
			o.Penalty = append(o.Penalty, penalty*kernel.Dot(a, b))
		}
	}
	return o
}

// normalised returns the combination of each kept column, scaled so that its remainder has the given sum of squares.
func (e *elimination) normalised(squares float64) (combinations []dd.Vector) {
	for k, combination := range e.combinations {
		scaled := dd.NewVector(k + 1)
		kernel.AddScaledDD(scaled, combination, dd.Of(math.Sqrt(squares*e.inverses.Hi[k])))
		combinations = append(combinations, scaled)
	}
	return combinations
}

// responses returns the response's products with those combinations, and with itself.
func (e *elimination) responses(squares float64) (products []float64) {
	p := e.rows.Columns - 1
	for k := range p {
		if e.kept(k) {
			products = append(products, e.rows.Row(k).Hi[p]*math.Sqrt(squares*e.inverses.Hi[k]))
		}
	}
	return append(products, e.norms[p]*e.norms[p])
}

// Coefficients returns the model's coefficients, given those of the combinations.
func (o *Orthogonal) Coefficients(w []float64) Coefficients {
	sum := dd.NewVector(o.width)
	zeros := make([]float64, o.width)
	c := Coefficients{Estimates: slices.Repeat([]float64{math.NaN()}, o.width)}
	for k, combination := range o.Stable {
		kernel.AddScaledDD(sum, dd.Vector{Hi: combination, Lo: zeros}, dd.Of(w[k]))
	}
	c.Stable = slices.Clone(sum.Hi)
	o.basis.toPlainFit(sum)
	for _, combination := range o.Stable {
		j := len(combination) - 1
		c.Estimates[j] = o.basis.toUnits(j, sum.Hi[j])
	}
	return c
}

// Start is the inverse of Coefficients, for stable coefficients.
func (o *Orthogonal) Start(stable []float64) []float64 {
	rest := slices.Clone(stable)
	w := make([]float64, len(o.Stable))
	for k, combination := range slices.Backward(o.Stable) {
		last := len(combination) - 1
		w[k] = rest[last] / combination[last]
		kernel.AddScaled(rest, combination, -w[k])
	}
	return w
}
