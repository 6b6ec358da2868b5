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
	bands    *bandAdder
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
	if rows.Weights != nil && !a.NoLogs {
		m.LogWeights += sumOfLogs(rows.Weights)
	}
	if rows.Bands != nil {
		if a.bands == nil {
			a.bands = new(bandAdder)
		}
		a.bands.add(m, rows)
		if m.crossings == nil {
			return
		}
	}
	left, corrections := a.factorsOf(m.Design, rows, panelWidth(m.Design))
	if rows.Bands == nil {
		a.addDense(m.dense, m.Design.Groups[0].Width, left, rows, corrections)
	}
	for _, c := range m.crossings {
		if c.implied() {
			continue
		}
		if t := m.tableFor(c, rows); t != nil {
			a.tabulate(m, c, t, left.Hi, rows)
			continue
		}
		a.cells = c.locate(rows.Levels, rows.N, a.cells)
		c.prefetch(a.cells)
		a.scatter(m.Design, c, left.Hi, rows.Hi)
		for _, pair := range corrections {
			a.scatter(m.Design, c, pair.left, pair.right)
		}
	}
}

// factorsOf returns the factor that carries the weights of some columns, and the products that their low parts add.
func (a *Adder) factorsOf(d *design.Design, rows *design.Rows, columns int) (left *design.Rows, corrections []factors) {
	left = rows
	if rows.Weights != nil {
		left = a.weigh(d, rows, columns)
	}
	// (hi + lo)(hi + lo) is hi·hi + hi·lo + lo·hi, to double-double precision.
	if hasLow(rows, columns) {
		corrections = append(corrections, factors{left.Hi, rows.Lo})
	}
	if hasLow(left, columns) {
		corrections = append(corrections, factors{left.Lo, rows.Hi})
	}
	return left, corrections
}

// addDense adds the products of the first so many columns with each other.
func (a *Adder) addDense(sums dd.Matrix, width int, left, rows *design.Rows, corrections []factors) {
	n := kernel.RoundUp(rows.N, kernel.Lanes)
	if rows.Lo.Data != nil {
		a.norms = slices.Grow(a.norms[:0], 2*sums.Columns)[:2*sums.Columns]
		kernel.AddProductsDD(sums, left.Hi, rows.Hi, n, width, a.norms, a.norms[sums.Columns:])
	} else {
		kernel.AddProducts(sums, left.Hi, rows.Hi, n, width)
	}
	for _, pair := range corrections {
		kernel.AddProducts(sums, pair.left, pair.right, n, width)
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

// tabulate is scatter for a crossing's table.
func (a *Adder) tabulate(m *Moments, c *crossing, t *cellTable, left kernel.Panel, rows *design.Rows) {
	leftGroup, rightGroup := m.Design.Groups[c.left], m.Design.Groups[c.right]
	if c.ofOnes {
		t.addWeights(rows.Levels, left.Column(leftGroup.First, rows.N))
	} else {
		cells := t.locate(rows.Levels, rows.N, &a.cells)
		for i := range c.height {
			x := left.Column(leftGroup.First+i, rows.N)
			kernel.ScatterRough(t.recent.Hi[i*c.stride:], t.size, cells, x, rows.Hi.From(rightGroup.First), rightGroup.Width)
		}
	}
	if m.Deferral == DeferRough {
		t.count(rows.N)
	}
}

// panelWidth returns the number of columns that the groups fill.
func panelWidth(d *design.Design) int {
	last := d.Groups[len(d.Groups)-1]
	return last.First + last.Width
}

// hasLow reports whether rounding took anything from the first so many columns of extended rows.
func hasLow(rows *design.Rows, columns int) bool {
	for j := 0; j < columns && rows.Lo.Data != nil; j++ {
		if !isZero(rows.Lo.Column(j, rows.N)) {
			return true
		}
	}
	return false
}

func isZero(x []float64) bool {
	low, high, _ := kernel.Range(x)
	return low == 0 && high == 0
}

// weigh returns the rows times their framed weights. They are valid until the next call.
func (a *Adder) weigh(d *design.Design, rows *design.Rows, columns int) *design.Rows {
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
	for j := range columns {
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
