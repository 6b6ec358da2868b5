package nonlinear

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/bounds"
)

// drawer draws parameters at random, such that each part of the expression has a sensible size on the rows at hand.
//
// It walks down from the result, which should be near the response. An exponent should change by a few units,
// the terms of a sum should be alike in size or cancel on some row, and so on, until a parameter is
// reached and takes the value that is asked of it. All sizes come from the data, so its units do not matter.
type drawer struct {
	*Sample
	box    bounds.Box
	random *rand.Rand

	at    []float64
	known set // the parameters that have their values
	row   int // on which the wishes are to hold

	ends  []int // the rows on which a column is least or greatest
	block arith.Block
}

// wish is what a part of the expression should come to.
type wish struct {
	value float64 // on the drawer's row; NaN if any will do
	span  float64 // if not 0: what matters more is that it changes by this much over the rows
	angle bool    // it is the argument of a sine, or a term of one
}

var noWish = wish{value: math.NaN()}

func newDrawer(s *Sample, box bounds.Box, random *rand.Rand) *drawer {
	d := &drawer{Sample: s, box: box, random: random}
	d.block = arith.Block{Rows: 1, Inputs: make([][]float64, s.parameters+len(s.Columns))}
	for _, column := range s.Columns {
		d.ends = append(d.ends, floats.MinIdx(column), floats.MaxIdx(column))
	}
	return d
}

// draw gives values to the parameters that are not known.
func (d *drawer) draw(at []float64, known set) {
	d.at, d.known = at, known
	d.row = d.random.IntN(d.N)
	d.grant(d.root, wish{value: d.Response[d.row]})
}

// grant gives values to the unknown parameters of a node.
func (d *drawer) grant(n *expr.Node, w wish) {
	if d.isKnown(n) {
		return
	}
	if (!isFinite(w.value) || w.value == 0) && d.isScalable(n) {
		w.value = d.signed(0.1, 10, 0.8)
	}
	switch n.Op {
	case expr.Input:
		d.assign(n.Index, w.value)
	case expr.Add:
		d.grantSum(n, 1, w)
	case arith.Subtract, expr.Less, expr.Max, expr.Min:
		d.grantSum(n, -1, w)
	case expr.Multiply, expr.Divide:
		d.grantProduct(n, w)
	case expr.Pow:
		d.grantPower(n.Args[0], n.Args[1], w)
	case expr.If:
		d.grant(n.Args[0], noWish)
		d.grant(n.Args[1], w)
		d.grant(n.Args[2], w)
	default:
		for _, arg := range n.Args {
			d.grant(arg, d.inside(n, w))
		}
	}
}

// inside returns the wish for the argument of a function.
func (d *drawer) inside(n *expr.Node, w wish) wish {
	switch {
	case n.Op == expr.Negate:
		return wish{-w.value, -w.span, w.angle}
	case n.Op == expr.Abs:
		return w
	case n.Op == expr.Sqrt:
		return wish{value: w.value * w.value, span: w.span * w.span}
	case isPeriodic(n): // at most half a turn from one row to the next, since faster waves look like slower ones
		most := math.Pi * float64(d.N-1)
		span := d.random.Float64() * most
		if d.chance(0.3) {
			span = d.between(1, most)
		}
		return wish{value: math.Pi * (2*d.random.Float64() - 1), span: span, angle: true}
	case n.Op == expr.Exp && w.value > 0 && d.chance(0.3):
		return wish{value: math.Log(w.value), span: d.natural().span}
	case n.Op == expr.Log && math.Abs(w.value) < 50 && d.chance(0.5):
		return wish{value: math.Exp(w.value)}
	}
	return d.natural()
}

// natural returns the wish for a pure number, such as an exponent.
func (d *drawer) natural() wish {
	w := wish{value: d.signed(0.03, 30, 0.4)}
	if d.chance(0.5) {
		w.span = math.Copysign(d.between(0.3, 300), w.value)
	}
	return w
}

// grantSum is grant for a + sign·b.
func (d *drawer) grantSum(n *expr.Node, sign float64, w wish) {
	first, second := d.inOrder(n)
	firstSign, secondSign := 1.0, sign
	if first != n.Args[0] {
		firstSign, secondSign = sign, 1
	}
	drawn := d.isScalable(first)
	d.grant(first, wish{firstSign * w.value * d.signed(0.03, 3, 0.7), firstSign * w.span, w.angle})
	value := firstSign * d.value(first, d.row)
	rest := wish{value: value * d.signed(0.01, 100, 0.75), angle: w.angle}
	switch {
	case w.angle && drawn && !d.varies[second]:
		rest.value = w.value
	case isFinite(w.value) && d.chance(0.5):
		rest.value = w.value - value
	case d.varies[first] && !d.varies[second] && d.chance(0.7):
		rest.value = -firstSign * d.position(first)
	}
	if !d.varies[first] {
		rest.span = secondSign * w.span
	}
	rest.value *= secondSign
	d.grant(second, rest)
}

// position returns a value that a known node has on some row or, at times, one that is some way off.
func (d *drawer) position(n *expr.Node) float64 {
	value := d.value(n, d.random.IntN(d.N))
	if d.chance(0.7) {
		return value + d.span(n, 1)/float64(d.N)*(d.random.Float64()-0.5)
	}
	return value + d.span(n, 1)*d.signed(0.1, 10, 0.5)
}

// grantProduct is grant for a·b or a/b. One factor is drawn freely, and the other makes up the size.
func (d *drawer) grantProduct(n *expr.Node, w wish) {
	first, second := d.inOrder(n)
	power := 1.0
	if n.Op == expr.Divide && first == n.Args[1] {
		power = -1
	}
	free := noWish
	if !d.varies[second] && !d.isScalable(second) {
		free = w
	}
	d.grant(first, free)
	factor := math.Pow(d.value(first, d.row), power)
	rest := wish{w.value / factor, w.span / factor, w.angle}
	if w.span != 0 && d.varies[first] && !d.varies[second] {
		rest = wish{value: w.span / math.Copysign(d.span(first, power), factor)}
	}
	if n.Op == expr.Divide && second == n.Args[1] {
		rest = wish{value: 1 / rest.value}
	}
	d.grant(second, rest)
}

// grantPower is grant for base^exponent.
func (d *drawer) grantPower(base, exponent *expr.Node, w wish) {
	if !d.varies[exponent] {
		d.grant(exponent, wish{value: d.signed(0.2, 6, 0.6)})
		root := math.Pow(math.Abs(w.value), 1/d.value(exponent, d.row))
		span := math.Pow(math.Abs(w.span), 1/d.value(exponent, d.row))
		if w.span == 0 {
			span = 0
		}
		d.grant(base, wish{value: root, span: span})
		return
	}
	natural := d.natural() // for exponent·log(base)
	if d.isKnown(base) {
		log := math.Log(d.value(base, d.row))
		d.grant(exponent, wish{value: natural.value / log, span: natural.span / log})
		return
	}
	d.grant(exponent, noWish)
	d.grant(base, wish{value: math.Exp(natural.value / d.value(exponent, d.row))})
}

// inOrder returns the two arguments of a node, with the one that is more free to adapt last.
func (d *drawer) inOrder(n *expr.Node) (first, second *expr.Node) {
	freedom := func(arg *expr.Node) int {
		switch {
		case d.isKnown(arg):
			return 0
		case !d.isScalable(arg):
			return 1
		case d.varies[arg]:
			return 2
		}
		return 3
	}
	if freedom(n.Args[0]) > freedom(n.Args[1]) {
		return n.Args[1], n.Args[0]
	}
	return n.Args[0], n.Args[1]
}

func (d *drawer) isKnown(n *expr.Node) bool { return d.uses[n]&^d.known == 0 }

// isScalable reports whether a node's unknown parameters can give it any size, with no change in its shape.
func (d *drawer) isScalable(n *expr.Node) bool {
	if d.isKnown(n) {
		return false
	}
	switch n.Op {
	case expr.Input:
		return true
	case expr.Add, arith.Subtract:
		return d.isScalable(n.Args[0]) && d.isScalable(n.Args[1])
	case expr.Multiply, expr.Divide:
		return d.isScalable(n.Args[0]) || d.isScalable(n.Args[1])
	case expr.Negate, expr.Abs, expr.Sqrt, expr.Pow:
		return d.isScalable(n.Args[0])
	}
	return false
}

// assign gives a parameter a value, or one like it that is within its bounds.
func (d *drawer) assign(j int, value float64) {
	low, high := d.box.Low[j], d.box.High[j]
	switch {
	case value == d.box.Clamp(j, value):
	case -value == d.box.Clamp(j, -value):
		value = -value
	case isFinite(high - low):
		value = low + (high-low)*d.random.Float64()
	case isFinite(low):
		value = low + math.Abs(value)
	default:
		value = high - math.Abs(value)
	}
	d.at[j] = value
	d.known |= setOf(j)
}

// value returns that of a known node on a row.
func (d *drawer) value(n *expr.Node, row int) float64 {
	for j := range d.at {
		d.block.Inputs[j] = d.at[j:][:1]
	}
	for k, column := range d.Columns {
		d.block.Inputs[len(d.at)+k] = column[row:][:1]
	}
	d.block.Reset()
	return d.block.Evaluate(n)[0]
}

// span returns roughly the range of a known node over the rows, or with a power of −1 that of its reciprocal.
func (d *drawer) span(n *expr.Node, power float64) float64 {
	low := math.Pow(d.value(n, d.row), power)
	high := low
	for _, row := range d.ends {
		if value := math.Pow(d.value(n, row), power); isFinite(value) {
			low, high = min(low, value), max(high, value)
		}
	}
	return high - low
}

func (d *drawer) chance(p float64) bool { return d.random.Float64() < p }

// between returns a number whose logarithm is uniform between those of two others.
func (d *drawer) between(low, high float64) float64 {
	return low * math.Exp(d.random.Float64()*math.Log(high/low))
}

// signed is between, but positive only with some chance.
func (d *drawer) signed(low, high, positive float64) float64 {
	if d.chance(positive) {
		return d.between(low, high)
	}
	return -d.between(low, high)
}
