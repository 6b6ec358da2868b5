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
	// Row j of parts holds column j's multiple in each normalised remainder. A sum of squares
	// of such parts loses half as many digits as a quadratic form in the inverse would.
	// A row is in one cell, so a layer's remainders share one part.
	parts []float64
	count int // of the parts
	// plain holds the same by part, for the first group's columns in a panel, up to the last that has a multiple.
	plain [][]float64
}

// Leverage returns the leverage of rows under the fit.
func (s *Solution) Leverage() *Leverage {
	e := s.elimination
	p := s.Layout.Width()
	l := &Leverage{layout: s.Layout, count: e.rowsKept(p)}
	l.parts = make([]float64, p*l.count)
	scale := func(j int) float64 { return math.Sqrt(math.Ldexp(e.inverses.Hi[j], s.Layout.WeightExponent)) }
	for place, k := range e.inside {
		for _, entry := range e.within[place] {
			l.parts[entry.Index*l.count+place/e.cells] = entry.Weight.Hi * scale(k)
		}
	}
	for k, combination := range e.combinations {
		part, own := e.depth()+e.position(k), scale(k)
		for j, multiple := range combination.Hi {
			l.parts[j*l.count+part] = multiple * own
		}
	}
	for k := range l.count {
		l.plain = append(l.plain, l.plainMultiples(k))
	}
	return l
}

func (l *Leverage) plainMultiples(part int) []float64 {
	group := l.layout.Groups[0]
	multiples, used := make([]float64, group.Width), 0
	for _, e := range group.Effects {
		if multiple := l.parts[l.layout.Starts[e]*l.count+part]; multiple != 0 {
			column := l.layout.Effects[e].Column
			multiples[column] = multiple
			used = max(used, column+1)
		}
	}
	return multiples[:used]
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
			columns[e] = append(columns[e], l.layout.Column(e, rows.Levels, r))
		}
	}
	for k := range l.count {
		kernel.Combine(part, rows.Hi, l.plain[k])
		for e, effect := range l.layout.Effects {
			values := rows.Hi.Column(effect.Column, rows.N)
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
			}
		}
		out[r] += kernel.Dot(parts, parts)
	}
}
