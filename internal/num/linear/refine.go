package linear

import (
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
)

// Refiner recovers the digits that the moments lose on nearly dependent columns.
//
// The remainders that the solve found are nearly orthogonal, so their own moments
// lose nothing, and a second elimination on those corrects the first. This is
// Cholesky QR done twice. A Refiner is for one thread.
type Refiner struct {
	layout *design.Layout
	// combinations gives the remainder of each column outside the block, the response last.
	// It is empty for a column that was left out.
	combinations []dd.Vector
	sums         dd.Matrix // the lower triangle
	remainders   kernel.Panel
	sum          dd.Vector
	weighted     []float64
}

// NewRefiner returns a refiner with no rows.
func (s *Solution) NewRefiner() *Refiner {
	e := s.elimination
	p := s.Layout.Width()
	combinations := make([]dd.Vector, p+1-e.size())
	for position := range combinations {
		if j := e.column(position); e.kept(j) || j == p {
			combinations[position] = dd.NewVector(p + 1)
			e.combination(combinations[position], j)
		}
	}
	return (&Refiner{layout: s.Layout, combinations: combinations}).Fork()
}

// Fork returns a refiner of the same solution, with no rows.
func (r *Refiner) Fork() *Refiner {
	n := len(r.combinations)
	return &Refiner{
		layout:       r.layout,
		combinations: r.combinations,
		sums:         dd.NewMatrix(n, n),
		remainders:   kernel.NewPanel(read.BlockRows, n),
		sum:          dd.NewVector(read.BlockRows),
		weighted:     make([]float64, read.BlockRows),
	}
}

// Add takes in rows from an extended encoder.
func (r *Refiner) Add(rows *design.Rows) {
	l := r.layout
	sum := r.sum.Slice(0, rows.N)
	weighted := r.weighted[:rows.N]
	for k, combination := range r.combinations {
		if combination.Len() == 0 {
			continue
		}
		l.CombineExtended(sum, rows, combination)
		copy(r.remainders.Column(k, rows.N), sum.Hi)
		kernel.Centre(weighted, sum.Hi, math.Ldexp(1, l.WeightExponent), 0)
		if rows.Weights != nil {
			kernel.Multiply(weighted, weighted, rows.Weights)
		}
		for m := range k + 1 {
			r.sums.Row(k).Add(m, dd.Of(kernel.Dot(weighted, r.remainders.Column(m, rows.N))))
		}
	}
}

// Take moves the other's rows into r.
func (r *Refiner) Take(other *Refiner) {
	kernel.AddScaledDD(r.sums.Vector, other.sums.Vector, dd.Of(1))
	other.sums.Clear()
}

// Refine corrects the solution, by a refiner that has seen all its rows.
func (s *Solution) Refine(r *Refiner, threads int) {
	e := s.elimination
	n := len(r.combinations)
	gram := NewGram(n)
	for k := range n {
		for m := range k + 1 {
			gram.set(k, m, r.sums.Row(k).At(m))
		}
	}
	second := eliminateAll(gram, threads)
	// From the last, since a row is corrected by the earlier ones as they were.
	for k := n - 1; k >= 0; k-- {
		row := e.rows.Row(k)
		own := e.size() + k
		for m := range k {
			multiple := second.rows.Row(k).At(m)
			kernel.AddScaledDD(row, e.rows.Row(m).Slice(0, e.size()+m), multiple)
			row.Add(e.size()+m, multiple)
		}
		if j := e.column(k); e.kept(j) {
			row.Set(own, second.pivot(k))
			e.inverses.Set(j, second.inverses.At(k))
		}
	}
	s.conclude()
	s.ErrorBound = s.cellErrorBound()
	s.SSEErrorBound = 0
	s.rounding = roughUnit
}
