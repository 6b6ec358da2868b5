package linear

import (
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Gradient holds the derivatives of the framed fitted values of a block of rows, with respect to a model's [Parameters].
// It is sparse, since a row is in only one column of a category. The zero value is ready, and its memory is reused.
type Gradient struct {
	Partials []Partial
	memory   []float64 // of the values, after Resize
}

// Partial is one derivative for each row. No two Partials give a row the same parameter.
type Partial struct {
	Values []float64
	// Parameter is the one that they are taken by, unless ByRow has one for each row, or −1 where the derivative is 0.
	Parameter int
	ByRow     []int
}

// SetColumns makes it the gradient of a sum of a layout's columns, which is those columns. It is valid while the rows are.
func (g *Gradient) SetColumns(l *design.Layout, rows *design.Rows) {
	g.Partials = slices.Grow(g.Partials[:0], len(l.Effects))[:len(l.Effects)]
	for e, effect := range l.Effects {
		p := &g.Partials[e]
		*p = Partial{Values: rows.Hi.Column(effect.Column, rows.N), Parameter: l.Starts[e], ByRow: p.ByRow[:0]}
		if effect.Group == 0 {
			continue
		}
		for r := range rows.N {
			p.ByRow = append(p.ByRow, l.Column(e, rows.Levels, r))
		}
	}
}

// Resize makes it a gradient by so many parameters, with values of its own for the caller to set.
func (g *Gradient) Resize(parameters, rows int) {
	g.memory = slices.Grow(g.memory[:0], parameters*rows)
	g.Partials = slices.Grow(g.Partials[:0], parameters)[:parameters]
	for j := range g.Partials {
		g.Partials[j] = Partial{Values: g.memory[j*rows : (j+1)*rows], Parameter: j}
	}
}

// shared reports whether every row's derivative is by the same parameter.
func (p *Partial) shared() bool { return len(p.ByRow) == 0 }

func (p *Partial) parameter(row int) int {
	if p.shared() {
		return p.Parameter
	}
	return p.ByRow[row]
}

// AddTo adds the rows' derivatives, each times its weight, to a sum over the parameters.
func (g *Gradient) AddTo(sum dd.Vector, weights []float64) {
	for _, p := range g.Partials {
		if p.shared() {
			sum.Add(p.Parameter, dd.Of(kernel.Dot(p.Values, weights)))
		}
		for r, j := range p.ByRow {
			if j >= 0 {
				sum.Add(j, dd.Of(p.Values[r]*weights[r]))
			}
		}
	}
}
