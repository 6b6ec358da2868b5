package linear

import (
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// This file serves a fit that solves the sums in its own way, as one with smooths does.

// At returns the sum of the products of two columns. The response is the last.
func (s *System) At(i, j int) float64 { return s.Gram.at(i, j).Hi }

// AddRow adds to dst a multiple of one column's sums with every column.
func (s *System) AddRow(dst []float64, i int, multiple float64) {
	g := &s.Gram
	if !g.has(i) {
		kernel.AddScaled(dst, g.Row(i).Hi, multiple)
		return
	}
	for j := range g.meeting(i) {
		dst[j] += multiple * s.At(j, i)
	}
}

// Leading returns a copy of the sums of the first columns, which are those of a layout.
func (s *System) Leading(l *design.Layout) *System {
	return s.pick(l, append(firstColumns(l.Width()), s.Layout.Width()), blockOf(l))
}

// Posterior returns the covariance of a penalised fit to the sums. The columns from one on, as many as there are pivots,
// share no row, and the pivots are their sums of squares with the penalty. Inverse is H⁻¹ among all the other columns, in order.
func (s *System) Posterior(inverse [][]float64, from int, pivots []float64, variance, df float64) *Covariance {
	b, p := oneLayer(from, from+len(pivots)), s.Layout.Width()
	c := &Covariance{DF: df, matrix: newGram(p, b)}
	sums := newGram(p, b) // only what the coupling needs
	for i := range c.matrix.outside {
		row := c.matrix.Row(i).Hi
		for position, value := range inverse[b.position(i)] {
			row[b.column(position)] = variance * value
		}
		for _, j := range b.inside {
			sums.Row(i).Hi[j] = s.At(i, j)
		}
	}
	// A level's coefficient is its own shrunken mean, less its shares of the other coefficients.
	between := make([]float64, len(inverse))
	for l, pivot := range pivots {
		clear(between)
		for position, row := range inverse {
			if share := sums.rows.Row(position).Hi[from+l] / pivot; share != 0 {
				kernel.AddScaled(between, row, -variance*share)
			}
		}
		own := variance / pivot
		for position, value := range between {
			c.matrix.rows.Row(position).Hi[from+l] = value
			own -= value * sums.rows.Row(position).Hi[from+l] / pivot
		}
		c.matrix.set(from+l, from+l, dd.Of(own))
		sums.set(from+l, from+l, dd.Of(pivot))
	}
	c.coupling = sync.OnceValue(func() *coupling { return newCoupling(c, sums) })
	return c
}
