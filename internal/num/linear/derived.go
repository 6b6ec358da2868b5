package linear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Absorb records that some effects, with so many parameters, were taken out of the
// columns before they were summed. That may have left each column off by a norm.
func (s *System) Absorb(parameters int64, errors []float64) {
	s.Absorbed = parameters
	s.errors = errors
}

// Spread returns the norm of a column, or of the response, about its mean.
func (s *System) Spread(column int) float64 { return math.Sqrt(max(s.centred(column, column).Hi, 0)) }

// Combined returns the sums of a layout's columns and its response, each of which is a combination of these columns and this response.
func (s *System) Combined(l *design.Layout, combinations [][]float64) *System {
	n := len(combinations)
	c := *s
	c.Layout, c.Gram = l, NewGram(n)
	c.Totals = dd.NewVector(n)
	c.sizes, c.errors = make([]float64, n), make([]float64, n)
	norms := s.norms()
	for j, combination := range combinations {
		multiples := dd.Vector{Hi: combination, Lo: make([]float64, len(combination))}
		c.Totals.Set(j, sparseDot(combination, s.Totals))
		product := s.Gram.times(multiples)
		for i := range j + 1 {
			c.Gram.set(i, j, sparseDot(combinations[i], product))
		}
		for i, multiple := range combination {
			c.sizes[j] += math.Abs(multiple) * norms[i]
			if s.errors != nil {
				c.errors[j] += math.Abs(multiple) * s.errors[i]
			}
		}
	}
	return &c
}

// sparseDot is dot for multiples of which most are 0.
func sparseDot(multiples []float64, x dd.Vector) (sum dd.Float) {
	for i, multiple := range multiples {
		if multiple != 0 {
			sum = sum.Add(x.At(i).Mul(dd.Of(multiple)))
		}
	}
	return sum
}

// FromPlain returns the multiples of the stable columns that equal those of the plain ones, in the scale of the framed response.
func (b *Basis) FromPlain(plain []float64) []float64 {
	stable := make([]float64, len(plain))
	for j, multiple := range plain {
		stable[j] = math.Ldexp(multiple, b.response.Exponent-b.exponents[j])
	}
	for j, shares := range slices.Backward(b.shares) {
		for _, share := range shares {
			stable[share.Column] -= stable[j] * share.Weight.Hi
		}
	}
	return stable
}

// SavedSystem is a System with no block, as a file holds it.
type SavedSystem struct {
	Rows     int64     `json:"rows"`
	Absorbed int64     `json:"absorbed,omitempty"`
	Sizes    []float64 `json:"sizes"`
	Errors   []float64 `json:"errors"`
	// Sums holds the Gram matrix, the totals and the weight, as the moments are held.
	Sums []byte `json:"sums"`
}

// Save returns the saved form of sums that were Combined.
func (s *System) Save() SavedSystem {
	sums := appendSums(nil, s.Gram.rows.Vector)
	sums = appendSums(sums, s.Totals)
	sums = appendSums(sums, dd.Vector{Hi: []float64{s.Weight.Hi}, Lo: []float64{s.Weight.Lo}})
	return SavedSystem{s.Rows, s.Absorbed, s.sizes, s.errors, sums}
}

// Load is the inverse of Save.
func (saved *SavedSystem) Load(l *design.Layout) (*System, error) {
	n := l.Width() + 1
	if len(saved.Sums) != (n*n+n+1)*sumBytes || len(saved.Sizes) != n || len(saved.Errors) != n || saved.Rows < 1 {
		return nil, errMisfit
	}
	all := dd.NewVector(n*n + n + 1)
	readSums(all, saved.Sums)
	s := &System{Layout: l, Gram: NewGram(n), Totals: all.Slice(n*n, n*n+n), Weight: all.At(n*n + n), Rows: saved.Rows}
	s.Gram.rows.Vector = all.Slice(0, n*n)
	s.sizes = saved.Sizes
	s.Absorb(saved.Absorbed, saved.Errors)
	return s, nil
}

// Unaliased returns stable coefficients that fit the same, and give no plain column that was left out any share.
func (s *Solution) Unaliased() []float64 {
	stable := dd.Vector{Hi: slices.Clone(s.Stable), Lo: make([]float64, len(s.Stable))}
	unrelated := Basis{shares: s.basis.shares}
	for _, relation := range s.basis.relations {
		plain := stable.Clone()
		unrelated.toPlain(plain)
		kernel.AddScaledDD(stable, s.nullVector(relation.column), plain.At(relation.column).Div(relation.At(relation.column)).Neg())
	}
	return stable.Hi
}

// At returns the solution with other stable coefficients, which are 0 wherever it left a column out. Its sums of squares stay as they were.
func (s *Solution) At(stable []float64) *Solution {
	moved := *s
	moved.Coefficients = Coefficients{Stable: stable, Estimates: make([]float64, len(stable))}
	plain := dd.NewVector(len(stable))
	copy(plain.Hi, stable)
	s.basis.toPlainFit(plain)
	for j, value := range plain.Hi {
		moved.Estimates[j] = s.basis.toUnits(j, value)
		if !s.elimination.kept(j) {
			moved.Estimates[j] = math.NaN()
		}
	}
	return &moved
}

// Times returns the products of each column with the fitted values of some stable coefficients.
func (s *System) Times(stable []float64) []float64 {
	return s.Gram.times(dd.Vector{Hi: stable, Lo: make([]float64, len(stable))}).Hi[:len(stable)]
}
