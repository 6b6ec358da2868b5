package linear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Adder adds rows to moments. It is one thread's working space; the zero value is ready.
type Adder struct {
	// NoLogs leaves out the LogWeights, which mean nothing for working weights.
	NoLogs bool

	weighted design.Rows // each product times its row's weight
	weights  dd.Vector
	norms    []float64
	cells    []int32
	counter  counter
	bands    bandAdder
	tables   []*pairTable // by crossing, after Defer; nil where there is none
}

// Release gives up the adder's panels.
func (a *Adder) Release() {
	a.weighted.Hi.Release()
	a.weighted.Lo.Release()
}

// factors is two panels whose columns are to be multiplied.
type factors struct{ left, right kernel.Panel }

// Add adds the rows to the moments: in double-double throughout if they come
// from an extended encoder, and otherwise with each block summed in float64.
func (a *Adder) Add(m *Moments, rows *design.Rows) {
	if rows.N == 0 {
		return
	}
	extended := rows.Lo.Data != nil
	m.Rows += int64(rows.N)
	m.Rough = m.Rough || !extended
	left := rows // the factor that carries the weights
	banded := rows.Bands != nil && !extended
	if rows.Weights != nil && (!banded || m.crossings != nil) {
		left = a.weigh(m.Design, rows)
	}
	if rows.Weights != nil && !a.NoLogs {
		m.LogWeights += sumOfLogs(rows.Weights)
	}
	// (hi + lo)(hi + lo) is hi·hi + hi·lo + lo·hi, to double-double precision.
	var corrections []factors
	if extended && hasLow(m.Design, rows) {
		corrections = append(corrections, factors{left.Hi, rows.Lo})
	}
	if extended && hasLow(m.Design, left) {
		corrections = append(corrections, factors{left.Lo, rows.Hi})
	}

	n := kernel.RoundUp(rows.N, kernel.Lanes)
	width := m.Design.Groups[0].Width
	switch {
	case extended:
		a.norms = slices.Grow(a.norms[:0], 2*m.dense.Columns)[:2*m.dense.Columns]
		kernel.AddProductsDD(m.dense, left.Hi, rows.Hi, n, width, a.norms, a.norms[m.dense.Columns:])
	case banded:
		a.bands.add(m, rows)
	default:
		kernel.AddProducts(m.dense, left.Hi, rows.Hi, n, width)
	}
	for _, pair := range corrections {
		kernel.AddProducts(m.dense, pair.left, pair.right, n, width)
	}
	counting := rows.Weights == nil && len(rows.Levels) > 1
	if counting {
		a.counter.reset(rows)
	}
	for k, c := range m.crossings {
		if a.tables != nil && a.tables[k] != nil && !extended && rows.Weights != nil {
			a.tables[k].add(rows.Levels, a.weights.Hi[:rows.N])
			continue
		}
		if counting && a.counter.count(c, rows) {
			continue
		}
		a.cells = c.locate(rows.Levels, rows.N, a.cells)
		a.scatter(m.Design, c, left.Hi, rows.Hi)
		for _, pair := range corrections {
			a.scatter(m.Design, c, pair.left, pair.right)
		}
	}
}

// scatter adds each row's products to the sums of its cell, which a.cells holds.
func (a *Adder) scatter(d *design.Design, c *crossing, left, right kernel.Panel) {
	leftGroup, rightGroup := d.Groups[c.left], d.Groups[c.right]
	for i := range c.height {
		x := left.Column(leftGroup.First+i, len(a.cells))
		sums := c.sums.Slice(i*c.stride, c.sums.Len())
		kernel.ScatterProducts(sums, c.height*c.stride, a.cells, x, right.From(rightGroup.First), rightGroup.Width)
	}
}

// panelWidth returns the number of columns that the groups fill.
func panelWidth(d *design.Design) int {
	last := d.Groups[len(d.Groups)-1]
	return last.First + last.Width
}

// hasLow reports whether rounding took anything from any column of the rows.
func hasLow(d *design.Design, rows *design.Rows) bool {
	for j := range panelWidth(d) {
		if low, high, _ := kernel.Range(rows.Lo.Column(j, rows.N)); low != 0 || high != 0 {
			return true
		}
	}
	return false
}

// weigh returns the rows times their framed weights. They are valid until the next call.
func (a *Adder) weigh(d *design.Design, rows *design.Rows) *design.Rows {
	w := &a.weighted
	extended := rows.Lo.Data != nil
	if w.Hi.Stride != rows.Hi.Stride || len(w.Hi.Data) != len(rows.Hi.Data) || len(w.Lo.Data) != len(rows.Lo.Data) {
		*w = design.Rows{Hi: rows.Hi.Like()}
		a.weights = dd.NewVector(rows.Hi.Stride)
		if extended {
			w.Lo = rows.Lo.Like()
		}
	}
	w.N = kernel.RoundUp(rows.N, kernel.Lanes) // the padding of rows is zero, and so stays
	padded := *rows
	weights := a.weights.Slice(0, w.N)
	padded.N = w.N
	kernel.Centre(weights.Hi, rows.Weights, design.Frame{Exponent: d.WeightExponent}.Scale(), 0)
	for j := range panelWidth(d) {
		if extended {
			kernel.MultiplyDD(w.Column(j), padded.Column(j), weights)
		} else {
			kernel.Multiply(w.Hi.Column(j, w.N), padded.Hi.Column(j, w.N), weights.Hi)
		}
	}
	return w
}

// sumOfLogs returns Σ log x, by one logarithm. It takes at most a thousand
// positive values, so that the product of their fractions cannot underflow.
func sumOfLogs(x []float64) float64 {
	product, exponents := 1.0, 0
	for _, v := range x {
		fraction, exponent := math.Frexp(v)
		product *= fraction
		exponents += exponent
	}
	fraction, exponent := math.Frexp(product)
	return math.Log(2*fraction) + float64(exponents+exponent-1)*math.Ln2
}
