package linear

import (
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
)

// Leverage computes xᵀ(XᵀWX)⁻¹x for rows x. Times the residual variance, that
// is the variance of the fitted value. It is safe for concurrent use.
type Leverage struct {
	layout *design.Layout
	block
	count int // of the columns outside the block
	// Row j of parts holds column j's multiple in the normalised remainder of each
	// of those. A sum of squares of such parts loses half as many digits as a
	// quadratic form in the inverse would.
	parts []float64
	own   []float64 // 1/pivot for a block's column, and otherwise 0
}

// Leverage returns the leverage of rows under the fit.
func (s *Solution) Leverage() *Leverage {
	e := s.elimination
	p := s.Layout.Width()
	l := &Leverage{layout: s.Layout, block: e.block, count: p - e.size(), own: make([]float64, p)}
	l.parts = make([]float64, p*l.count)
	kernel.Centre(l.own[e.from:], e.inverses.Hi[e.from:e.to], math.Ldexp(1, s.Layout.WeightExponent), 0)
	for k, combination := range e.combinations {
		scale := math.Sqrt(math.Ldexp(e.inverses.Hi[k], s.Layout.WeightExponent))
		for j, multiple := range combination.Hi {
			l.parts[j*l.count+e.position(k)] = multiple * scale
		}
	}
	return l
}

// Of sets out[r] to the leverage of row r. The scratch has room for the layout's width, and for the rows.
func (l *Leverage) Of(out []float64, rows *design.Rows, scratch []float64) {
	clear(out)
	if l.count > 4*len(l.layout.Effects) || rows.N == 1 { // which allocates nothing
		l.byRow(out, rows, scratch[:l.count])
		return
	}
	l.byColumn(out, rows, scratch[:rows.N])
}

// byColumn takes one remainder at a time, for all the rows. That is quicker if few levels lie outside the block.
func (l *Leverage) byColumn(out []float64, rows *design.Rows, part []float64) {
	columns := make([][]int, len(l.layout.Effects)) // by effect with categories, then by row
	for e, effect := range l.layout.Effects {
		if effect.Group == 0 {
			continue
		}
		for r := range rows.N {
			j := l.layout.Column(e, rows.Levels, r)
			columns[e] = append(columns[e], j)
			if j >= 0 {
				out[r] += l.own[j]
			}
		}
	}
	for k := range l.count {
		clear(part)
		for e, effect := range l.layout.Effects {
			first := l.layout.Starts[e]
			values := rows.Hi.Column(effect.Column, rows.N)
			if first > l.column(k) && !l.has(first) { // a later column has no part in this remainder
				continue
			}
			if effect.Group == 0 {
				kernel.AddScaled(part, values, l.parts[first*l.count+k])
			}
			for r, j := range columns[e] {
				if j >= 0 {
					part[r] += values[r] * l.parts[j*l.count+k]
				}
			}
		}
		kernel.Multiply(part, part, part)
		kernel.AddScaled(out, part, 1)
	}
}

// byRow takes one row at a time, for all the remainders.
func (l *Leverage) byRow(out []float64, rows *design.Rows, parts []float64) {
	for r := range rows.N {
		clear(parts)
		for e := range l.layout.Effects {
			if j := l.layout.Column(e, rows.Levels, r); j >= 0 {
				value := rows.Hi.Column(l.layout.Effects[e].Column, rows.N)[r]
				kernel.AddScaled(parts, l.parts[j*l.count:][:l.count], value)
				out[r] += l.own[j]
			}
		}
		out[r] += kernel.Dot(parts, parts)
	}
}
