package linear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Orthogonal is combinations of a model's columns whose curvature, with any
// ridge, is the identity times the sum of the weights. Gradient steps on them
// converge however badly the columns themselves are conditioned.
//
// The shared ones come first. Those of a block follow, cell by cell, and are 0 outside their cell.
type Orthogonal struct {
	// Response holds the sum of each one's products with the response.
	Response []float64
	// Squares is the response's own sum of squares.
	Squares float64

	stable    combinations
	penalised combinations // of the standardised columns, if there is a ridge
	ridge     float64
	columns   []int // each one's own, or −1 if that was left out
	basis     *Basis
	layout    *design.Layout
}

// combinations is a matrix that takes the coefficients of an Orthogonal to those of the model's columns.
type combinations struct {
	block
	shared [][]float64
	layers [][]float64 // each holds the combinations of all the cells
}

// Orthogonal returns the combinations that the solve found.
func (s *Solution) Orthogonal() *Orthogonal {
	o := newOrthogonal(s.elimination, s.Layout, s.basis, s.Weight.Hi)
	o.stable = s.elimination.normalised(s.Weight.Hi, func(c dd.Vector) []float64 { return c.Hi })
	return o
}

// Orthogonal returns the combinations under a framed ridge penalty.
func (s *Shifted) Orthogonal(penalty float64, threads int) *Orthogonal {
	e := s.eliminate(penalty, threads)
	o := newOrthogonal(e, s.sums.Layout, s.Basis, s.Weight())
	o.ridge = penalty
	o.stable = e.normalised(s.Weight(), func(c dd.Vector) []float64 {
		s.Basis.unshift(c)
		return c.Hi
	})
	o.penalised = e.normalised(s.Weight(), func(c dd.Vector) []float64 {
		kernel.Multiply(c.Hi, c.Hi, s.Scales)
		return c.Hi
	})
	return o
}

// newOrthogonal sets all but the combinations. Each remainder is to have the given sum of squares.
func newOrthogonal(e *elimination, l *design.Layout, basis *Basis, squares float64) *Orthogonal {
	p := l.Width()
	o := &Orthogonal{layout: l, basis: basis, Squares: e.norms[p] * e.norms[p]}
	for k := range e.combinations {
		o.columns = append(o.columns, k)
		o.Response = append(o.Response, e.rows.Row(e.position(k)).Hi[p]*math.Sqrt(squares*e.inverses.Hi[k]))
	}
	for cell := range e.cells {
		for _, start := range e.starts {
			j := start + cell
			o.Response = append(o.Response, e.responses[e.place(j)]*math.Sqrt(squares*e.inverses.Hi[j]))
			if !e.kept(j) {
				j = -1
			}
			o.columns = append(o.columns, j)
		}
	}
	return o
}

// normalised returns the combination of each kept column, scaled so that its remainder has the given sum of squares, and then converted.
func (e *elimination) normalised(squares float64, convert func(dd.Vector) []float64) combinations {
	c := combinations{block: e.block}
	p := e.rows.Columns - 1
	for k, combination := range e.combinations {
		scaled := dd.NewVector(p)
		kernel.AddScaledDD(scaled, combination, dd.Of(math.Sqrt(squares*e.inverses.Hi[k])))
		c.shared = append(c.shared, convert(scaled))
	}
	for layer, start := range e.starts {
		scaled := dd.NewVector(p)
		for cell := range e.cells {
			e.within[layer*e.cells+cell].addTo(scaled, dd.Of(math.Sqrt(squares*e.inverses.Hi[start+cell])))
		}
		c.layers = append(c.layers, convert(scaled))
	}
	return c
}

// inCells visits the index, among the coefficients, of each of the block's combinations, with its layer and its cell.
func (c *combinations) inCells(visit func(k, layer, cell int)) {
	for cell := range c.cells {
		for layer := range c.layers {
			visit(len(c.shared)+cell*c.depth()+layer, layer, cell)
		}
	}
}

// times sets dst to the sum of the combinations, each times its coefficient.
func (c *combinations) times(dst dd.Vector, w, zeros []float64) {
	dst.Clear()
	for k, combination := range c.shared {
		kernel.AddScaledDD(dst, dd.Vector{Hi: combination, Lo: zeros}, dd.Of(w[k]))
	}
	c.inCells(func(k, layer, cell int) {
		for _, start := range c.starts[:layer+1] {
			dst.Add(start+cell, dd.Product(c.layers[layer][start+cell], w[k]))
		}
	})
}

// dots sets dst to the product of each combination with a vector.
func (c *combinations) dots(dst, x []float64) {
	for k, combination := range c.shared {
		dst[k] = kernel.Dot(combination, x)
	}
	c.inCells(func(k, layer, cell int) {
		dst[k] = 0
		for _, start := range c.starts[:layer+1] {
			dst[k] += c.layers[layer][start+cell] * x[start+cell]
		}
	})
}

// Shared returns the number of the combinations that are not a block's.
func (o *Orthogonal) Shared() int { return len(o.stable.shared) }

// Stored returns how many columns Fill gives. It is Shared unless there is a block.
func (o *Orthogonal) Stored() int { return o.Shared() + o.stable.depth() + min(o.stable.depth(), 1) }

// Fill gives some rows' values of the shared combinations. With a block, those of their own cell follow, and then its number.
func (o *Orthogonal) Fill(dst kernel.Panel, rows *design.Rows) {
	l, c := o.layout, &o.stable
	for k, combination := range slices.Concat(c.shared, c.layers) {
		l.Combine(dst.Column(k, rows.N), rows, combination)
	}
	if c.depth() == 0 {
		return
	}
	cells, effect := dst.Column(o.Stored()-1, rows.N), l.EffectOf(c.first())
	for r := range cells {
		_, cell := c.locate(l.Column(effect, rows.Levels, r))
		cells[r] = float64(max(cell, 0)) // a baseline's row is 0 in every cell
	}
}

// Penalty returns a function that multiplies coefficients by the ridge's quadratic form, times a factor. It is nil without a ridge.
func (o *Orthogonal) Penalty(factor float64) func(w []float64) []float64 {
	if o.ridge == 0 {
		return nil
	}
	p := o.layout.Width()
	standardised, zeros := dd.NewVector(p), make([]float64, p)
	product := make([]float64, len(o.columns))
	return func(w []float64) []float64 {
		o.penalised.times(standardised, w, zeros)
		o.penalised.dots(product, standardised.Hi)
		kernel.Centre(product, product, factor*o.ridge, 0)
		return product
	}
}

// Coefficients returns the model's coefficients, given those of the combinations.
func (o *Orthogonal) Coefficients(w []float64) Coefficients {
	p := o.layout.Width()
	sum := dd.NewVector(p)
	o.stable.times(sum, w, make([]float64, p))
	c := Coefficients{Stable: slices.Clone(sum.Hi), Estimates: slices.Repeat([]float64{math.NaN()}, p)}
	o.basis.toPlainFit(sum)
	for _, j := range o.columns {
		if j >= 0 {
			c.Estimates[j] = o.basis.toUnits(j, sum.Hi[j])
		}
	}
	return c
}

// Start is the inverse of Coefficients, for stable coefficients. It goes back through the order of the elimination.
func (o *Orthogonal) Start(stable []float64) []float64 {
	c := &o.stable
	rest := slices.Clone(stable)
	w := make([]float64, len(o.columns))
	for k, combination := range slices.Backward(c.shared) {
		w[k] = rest[o.columns[k]] / combination[o.columns[k]]
		kernel.AddScaled(rest, combination, -w[k])
	}
	for k := len(w) - 1; k >= len(c.shared); k-- {
		if j := o.columns[k]; j >= 0 {
			layer, _ := c.locate(j)
			w[k] = rest[j] / c.layers[layer][j]
			for i := range c.cellOf(j) {
				rest[i] -= w[k] * c.layers[layer][i]
			}
		}
	}
	return w
}
