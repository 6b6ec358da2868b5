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

// Covariance is that of some [Parameters]. It is safe for concurrent use.
// Among a block's columns it holds only what lies within a cell, and derives the rest on demand.
type Covariance struct {
	// DF is the degrees of freedom of its t. It is +Inf where the dispersion is fixed, which gives z and χ².
	DF float64
	// OwnDF, if set, gives each combination of the parameters its own degrees of freedom, as a mixed model does.
	OwnDF func(Combination) float64
	// Unknown lists, in order, the parameters that have no standard error. Whatever uses one has none either.
	Unknown []int

	matrix Gram
	shared []square // the part of the meat that lies between a block's columns
	// partial is true of a file that lacks that.
	partial    bool
	coupling   func() *coupling
	workspaces sync.Pool
}

// Covariance returns the part of the sandwich that a model keeps.
func (w *Sandwich) Covariance(df float64, unknown []int) *Covariance {
	b := w.solution.elimination.block
	p := w.solution.Layout.Width()
	c := &Covariance{DF: df, Unknown: unknown, matrix: newGram(p, b)}
	_ = parallel.For(w.threads, p, func(j int) error {
		if b.has(j) {
			for i := range b.cellOf(j) {
				if i <= j {
					c.matrix.set(i, j, w.covariance(i, j, w.stable))
				}
			}
		} else {
			kernel.AddScaledDD(c.matrix.Row(j), w.column(j), dd.Of(1))
		}
		return nil
	})
	return c
}

// Covariance returns the classic one of the stable coefficients: a framed variance times the inverse of the Gram matrix.
func (s *Solution) Covariance(variance, df float64) *Covariance {
	e := s.elimination
	c := &Covariance{DF: df, matrix: newGram(s.Layout.Width(), e.block)}
	layerSums := e.layerSums(nil)
	for _, j := range e.inside {
		for _, entry := range e.cellInverse(j, layerSums) {
			c.matrix.set(j, entry.Index, entry.Weight.Mul(dd.Of(variance)))
		}
	}
	for k, combination := range e.combinations {
		c.addSquare(combination, e.inverses.At(k).Mul(dd.Of(variance)))
	}
	return c
}

// addSquare adds weight·vvᵀ. A short vector is taken to end in zeros.
func (c *Covariance) addSquare(v dd.Vector, weight dd.Float) {
	for _, entry := range Sparse(v) {
		j, multiple := entry.Index, entry.Weight.Mul(weight)
		if !c.matrix.has(j) {
			kernel.AddScaledDD(c.matrix.Row(j).Slice(0, v.Len()), v, multiple)
			continue
		}
		for i := range c.matrix.cellOf(j) {
			c.matrix.rows.Add(c.matrix.index(j, i), multiple.Mul(v.At(i)))
		}
	}
}

// CovarianceOf returns root·rootᵀ, where the root has a row for each parameter.
func CovarianceOf(root [][]float64, df float64) *Covariance {
	c := &Covariance{DF: df, matrix: NewGram(len(root))}
	for i, row := range root {
		for j, other := range root[:i+1] {
			var sum dd.Float
			for k := range min(len(row), len(other)) {
				sum = sum.Add(dd.Product(row[k], other[k]))
			}
			c.matrix.set(i, j, sum)
		}
	}
	return c
}

// Couple gives the covariance of a Solution or a Sandwich the moments that were solved. Times needs them if there is a block.
func (c *Covariance) Couple(m *Moments, l *design.Layout) {
	c.coupling = sync.OnceValue(func() *coupling { return newCoupling(c, m.System(l).Gram) })
}

// Partial reports whether it comes from a file that lacks the covariances between the levels of a large category.
func (c *Covariance) Partial() bool { return c.partial }

// Times returns the covariances of a combination of the parameters with each of them.
func (c *Covariance) Times(x Combination) dd.Vector {
	product := dd.NewVector(c.matrix.n)
	var inBlock Combination
	for _, e := range x {
		if !c.matrix.has(e.Index) {
			kernel.AddScaledDD(product, c.matrix.Row(e.Index), e.Weight)
			continue
		}
		inBlock = append(inBlock, e)
		for j := range c.matrix.outside {
			product.Add(j, c.matrix.at(j, e.Index).Mul(e.Weight))
		}
	}
	if inBlock != nil {
		c.coupling().addTimes(product, inBlock)
	}
	return product
}

func (c *Covariance) unknown(parameter int) bool {
	_, found := slices.BinarySearch(c.Unknown, parameter)
	return found
}

// Knows reports whether a combination of the parameters has a standard error.
func (c *Covariance) Knows(x Combination) bool {
	return !slices.ContainsFunc(x, func(e Entry) bool { return c.unknown(e.Index) })
}

// noLowParts is zeros, which make a column of float64 values a dd.Vector. Nothing writes to it.
var noLowParts = make([]float64, read.BlockRows)

// StdErrors sets out[r] to the standard error of row r's framed fitted value, √(gᵀVg), or
// to NaN if it has none. The sum is in double-double, since its terms may cancel.
func (c *Covariance) StdErrors(out []float64, g *Gradient) {
	n := len(out)
	workspace, ok := c.workspaces.Get().(*dd.Vector)
	if !ok {
		workspace = new(dd.NewVector(2 * read.BlockRows))
	}
	defer c.workspaces.Put(workspace)
	total, sum := workspace.Slice(0, n), workspace.Slice(n, 2*n)
	total.Clear()
	for e := range g.Partials {
		p := &g.Partials[e]
		sum.Clear()
		for f := range e {
			c.addCrossed(sum, p, &g.Partials[f], 2) // for both halves of the matrix
		}
		c.addCrossed(sum, p, p, 1)
		for r, value := range p.Values {
			total.Add(r, sum.At(r).Mul(dd.Of(value)))
			if value != 0 && c.unknown(p.parameter(r)) {
				total.Hi[r] = math.NaN()
			}
		}
	}
	for r, variance := range total.Hi {
		out[r] = math.Sqrt(max(variance, 0))
	}
}

// addCrossed adds, for each row, a multiple of q's derivative times the covariance of p's parameter with q's.
func (c *Covariance) addCrossed(sum dd.Vector, p, q *Partial, multiple float64) {
	if p.shared() && q.shared() {
		values := dd.Vector{Hi: q.Values, Lo: noLowParts[:len(q.Values)]}
		kernel.AddScaledDD(sum, values, c.matrix.at(p.Parameter, q.Parameter).Mul(dd.Of(multiple)))
		return
	}
	for r, value := range q.Values {
		if i, j := p.parameter(r), q.parameter(r); i >= 0 && j >= 0 {
			sum.Add(r, c.matrix.at(i, j).Mul(dd.Of(multiple*value)))
		}
	}
}

// SavedCovariance is a Covariance as a file holds it.
type SavedCovariance struct {
	DF float64 `json:"df"`
	// Normal stands for an infinite DF.
	Normal  bool  `json:"normal,omitempty"`
	Unknown []int `json:"unknown,omitempty"`
	// Diagonal is the range of the columns among which only the diagonal is kept: the block's first layer.
	Diagonal [2]int `json:"diagonal,omitzero"`
	// Layers holds the first column of each further layer.
	Layers []int `json:"layers,omitempty"`
	// Rows holds the rows of the other columns, and then those of the layers, as the moments are held.
	Rows []byte `json:"rows"`
	// Shared holds what clusters add between the columns of the block. It is empty, but not absent, if they add nothing.
	Shared []byte `json:"shared,omitzero"`
}

// Save returns the saved form.
func (c *Covariance) Save() SavedCovariance {
	s := SavedCovariance{DF: c.DF, Unknown: c.Unknown}
	if b := c.matrix.block; b.depth() > 0 {
		s.Diagonal = [2]int{b.first(), b.first() + b.cells}
		s.Layers = b.starts[1:]
	}
	s.Rows = appendSums(nil, c.matrix.rows.Vector)
	if math.IsInf(c.DF, 1) {
		s.DF, s.Normal = 0, true
	}
	if c.matrix.size() > 0 && !c.partial {
		s.Shared = append([]byte{}, saveSquares(c.shared)...)
	}
	return s
}

// Load is the inverse of Save, for a covariance of a layout's columns.
func (s *SavedCovariance) Load(l *design.Layout) (*Covariance, error) {
	b := block{append([]int{s.Diagonal[0]}, s.Layers...), s.Diagonal[1] - s.Diagonal[0]}
	if b.cells <= 0 {
		return s.LoadDense(l.Width())
	}
	end := 0
	for _, start := range b.starts {
		if start < end || start > l.Width()-b.cells {
			return nil, errMisfit
		}
		end = start + b.cells
	}
	return s.load(l.Width(), b)
}

// LoadDense is Load for a covariance of so many parameters that has no block.
func (s *SavedCovariance) LoadDense(parameters int) (*Covariance, error) {
	if s.Diagonal != [2]int{} || s.Layers != nil {
		return nil, errMisfit
	}
	return s.load(parameters, block{})
}

func (s *SavedCovariance) load(p int, b block) (_ *Covariance, err error) {
	if len(s.Rows) != b.rowsKept(p)*p*sumBytes {
		return nil, errMisfit
	}
	c := &Covariance{DF: s.DF, Unknown: s.Unknown, matrix: newGram(p, b), partial: b.size() > 0 && s.Shared == nil}
	if s.Normal {
		c.DF = math.Inf(1)
	}
	readSums(c.matrix.rows.Vector, s.Rows)
	c.shared, err = loadSquares(s.Shared, b.size())
	return c, err
}
