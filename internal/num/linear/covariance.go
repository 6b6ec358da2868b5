package linear

import (
	"math"
	"slices"
	"sync"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
)

// Covariance is as much of a sandwich as the variance of a fitted value needs.
// No row is in two of a block's columns, so it holds only their diagonal.
type Covariance struct {
	// DF is the degrees of freedom of its t.
	DF float64
	// Unknown lists, in order, the columns that have no standard error. A fitted value that uses one has none either.
	Unknown []int

	matrix     Gram // of the stable coefficients, framed
	workspaces sync.Pool
}

// covarianceWorkspace is what one call of StdErrors needs.
type covarianceWorkspace struct {
	values         []dd.Vector // by effect
	columns        [][]int     // by effect and row
	total, partial dd.Vector
}

func (c *Covariance) workspace(effects int) *covarianceWorkspace {
	if w, ok := c.workspaces.Get().(*covarianceWorkspace); ok {
		return w
	}
	return &covarianceWorkspace{make([]dd.Vector, effects), make([][]int, effects), dd.NewVector(read.BlockRows), dd.NewVector(read.BlockRows)}
}

// Covariance returns the part of the sandwich that a model keeps.
func (w *Sandwich) Covariance(df float64, unknown []int) *Covariance {
	b := w.solution.elimination.block
	p := w.solution.Layout.Width()
	c := &Covariance{DF: df, Unknown: unknown, matrix: newGram(p, b)}
	_ = parallel.For(w.threads, p, func(j int) error {
		if b.has(j) {
			c.matrix.set(j, j, w.variance(j, w.scaled))
		} else {
			kernel.AddScaledDD(c.matrix.Row(j), w.column(j), dd.Of(1))
		}
		return nil
	})
	return c
}

// noLowParts is zeros, which make a column of float64 values a dd.Vector. Nothing writes to it.
var noLowParts = make([]float64, read.BlockRows)

// StdErrors sets out[r] to the standard error of row r's fitted value, √(xᵀVx), or
// to NaN if it has none. The sum is in double-double, since its terms may cancel.
func (c *Covariance) StdErrors(out []float64, l *design.Layout, rows *design.Rows) {
	n := rows.N
	w := c.workspace(len(l.Effects))
	defer c.workspaces.Put(w)
	values, columns := w.values, w.columns
	total, partial := w.total.Slice(0, n), w.partial.Slice(0, n)
	total.Clear()
	for e, effect := range l.Effects {
		values[e] = dd.Vector{Hi: rows.Hi.Column(effect.Column, n), Lo: noLowParts[:n]}
		columns[e] = columns[e][:0]
		for r := range n {
			columns[e] = append(columns[e], l.Column(e, rows.Levels, r))
		}
		partial.Clear()
		for f := range e + 1 {
			times := dd.Of(2) // for both halves of the matrix
			if f == e {
				times = dd.Of(1)
			}
			if effect.Group == 0 && l.Effects[f].Group == 0 {
				kernel.AddScaledDD(partial, values[f], c.matrix.at(l.Starts[e], l.Starts[f]).Mul(times))
				continue
			}
			for r, j := range columns[e] {
				if i := columns[f][r]; i >= 0 && j >= 0 {
					partial.Add(r, c.matrix.at(j, i).Mul(times).Mul(values[f].At(r)))
				}
			}
		}
		for r, j := range columns[e] {
			total.Add(r, partial.At(r).Mul(values[e].At(r)))
			if _, unknown := slices.BinarySearch(c.Unknown, j); unknown && values[e].Hi[r] != 0 {
				total.Hi[r] = math.NaN()
			}
		}
	}
	for r, variance := range total.Hi {
		out[r] = math.Sqrt(max(variance, 0)) / l.TargetFrame().Scale()
	}
}

// SavedCovariance is a Covariance as a file holds it.
type SavedCovariance struct {
	DF      float64 `json:"df"`
	Unknown []int   `json:"unknown,omitempty"`
	// Diagonal is the range of the columns among which only the diagonal is kept.
	Diagonal [2]int `json:"diagonal,omitzero"`
	// Rows holds the rows of the other columns, and then that diagonal, as the moments are held.
	Rows []byte `json:"rows"`
}

// Save returns the saved form.
func (c *Covariance) Save() SavedCovariance {
	return SavedCovariance{c.DF, c.Unknown, [2]int{c.matrix.from, c.matrix.to}, appendSums(nil, c.matrix.rows.Vector)}
}

// Load is the inverse of Save.
func (s *SavedCovariance) Load(l *design.Layout) (*Covariance, error) {
	b := block{s.Diagonal[0], s.Diagonal[1]}
	p := l.Width()
	if b.from < 0 || b.to < b.from || b.to > p || len(s.Rows) != b.rowsKept(p)*p*sumBytes {
		return nil, errMisfit
	}
	c := &Covariance{DF: s.DF, Unknown: s.Unknown, matrix: newGram(p, b)}
	readSums(c.matrix.rows.Vector, s.Rows)
	return c, nil
}
