package linear

import (
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
)

// Leverage computes x'(X'WX)⁻¹x for rows x. Times the residual variance, that
// is the variance of the fitted value. It is safe for concurrent use.
type Leverage struct {
	layout *design.Layout
	block
	count int // of the columns outside the block
	// Row j holds column j's part in the orthonormal form of each of those.
	// MomentPass squares of such parts loses half as many digits as a quadratic
	// form in the inverse would.
	parts []float64
	own   []float64 // the square of a block's column's part in its own
}

// Leverage returns the leverage of rows under the fit.
func (s *Solution) Leverage() *Leverage {
	e, p := s.elimination, s.Layout.Width()
	l := &Leverage{layout: s.Layout, block: e.block, count: p - e.size(), own: make([]float64, p)}
	l.parts = make([]float64, p*l.count)
	kernel.Centre(l.own[e.from:], e.inverses.Hi[e.from:e.to], math.Ldexp(1, s.Layout.WeightExponent), 0)
	for k, combination := range e.combinations {
		scale := math.Sqrt(math.Ldexp(e.inverses.Hi[k], s.Layout.WeightExponent))
		for j, multiple := range combination.Hi {
			l.parts[j*l.count+e.rank(k)] = multiple * scale
		}
	}
	return l
}

// Of sets out[r] to the leverage of row r. The scratch has room for the layout's width, and for the rows.
func (l *Leverage) Of(out []float64, rows *design.Rows, scratch []float64) {
	clear(out)
	if l.count > 4*len(l.layout.Effects) {
		l.byRow(out, rows, scratch[:l.count])
		return
	}
	// With few levels outside the block, whole columns at a time are quicker.
	columns := make([][]int, len(l.layout.Effects))
	for e, effect := range l.layout.Effects {
		for r := 0; effect.Group > 0 && r < rows.N; r++ {
			if columns[e] = append(columns[e], l.layout.Column(e, rows.Levels, r)); columns[e][r] >= 0 {
				out[r] += l.own[columns[e][r]]
			}
		}
	}
	part := scratch[:rows.N]
	for k := range l.count {
		clear(part)
		for e, effect := range l.layout.Effects {
			first, values := l.layout.Starts[e], rows.Hi.Column(effect.Column, rows.N)
			if first > l.column(k) && !l.has(first) {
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

func (l *Leverage) byRow(out []float64, rows *design.Rows, parts []float64) {
	for r := range rows.N {
		clear(parts)
		for e := range l.layout.Effects {
			if j := l.layout.Column(e, rows.Levels, r); j >= 0 {
				kernel.AddScaled(parts, l.parts[j*l.count:][:l.count], rows.Hi.Column(l.layout.Effects[e].Column, rows.N)[r])
				out[r] += l.own[j]
			}
		}
		out[r] += kernel.Dot(parts, parts)
	}
}
