package arith

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/export/expr"
)

// The functions here are made of other operations, so they are the same in every export.

// Floor returns the greatest whole number that is at most x.
func Floor(x *expr.Node) *expr.Node { return Apply(expr.Floor, x) }

// Ceiling returns the least whole number that is at least x.
func Ceiling(x *expr.Node) *expr.Node { return Apply(expr.Negate, Floor(Apply(expr.Negate, x))) }

// Modulo returns the remainder of a/b, which has the sign of b.
func Modulo(a, b *expr.Node) *expr.Node {
	return Apply(Subtract, a, Apply(expr.Multiply, b, Floor(Apply(expr.Divide, a, b))))
}

// Round returns the nearer of x's two neighbours that have so many decimals. As in R, a tie goes to the even one.
func Round(x *expr.Node, digits int) *expr.Node {
	up, down := expr.Multiply, expr.Divide
	if digits < 0 {
		up, down = down, up
	}
	power := expr.Of(math.Pow10(max(digits, -digits)))
	scale := func(op expr.Op, x *expr.Node) *expr.Node {
		if digits == 0 {
			return x
		}
		return Apply(op, x, power)
	}
	whole := Floor(scale(up, x))
	below := scale(down, whole)
	above := scale(down, Apply(expr.Add, whole, expr.Of(1)))
	// Near a tie, taking most of half a step from both distances is exact. It keeps a spreadsheet from rounding their difference to 0.
	most := scale(down, expr.Of(0.499))
	past := func(a, b *expr.Node) *expr.Node { return Apply(Subtract, Apply(Subtract, a, b), most) }
	lean := Apply(Subtract, past(x, below), past(above, x))
	odd := Modulo(whole, expr.Of(2))
	rises := Apply(expr.If, Not(lean), odd, Apply(expr.Less, expr.Of(0), lean))
	return scale(down, Apply(expr.Add, whole, rises))
}

// Cut returns which interval between ascending breaks x lies in, from 1, and is missing if in none.
// An interval holds its right end, or else its left. Closed takes in the one break that this leaves out.
func Cut(x *expr.Node, breaks []float64, right, closed bool) *expr.Node {
	codes := make([]float64, len(breaks)+1) // by the number of breaks that are at most x
	for k := range codes {
		codes[k] = float64(k)
	}
	codes[0], codes[len(breaks)] = math.NaN(), math.NaN()
	breaks = slices.Clone(breaks)
	if right { // the mirror image of intervals that hold their left ends
		x = Apply(expr.Negate, x)
		floats.Scale(-1, breaks)
		slices.Reverse(breaks)
		slices.Reverse(codes)
	}
	last, lastCode := breaks[len(breaks)-1], codes[len(breaks)-1]
	if math.IsInf(last, 0) {
		breaks, codes = breaks[:len(breaks)-1], codes[:len(codes)-1]
	}
	if math.IsInf(breaks[0], 0) && len(breaks) > 1 {
		breaks, codes = breaks[1:], codes[1:]
	}
	cut := &expr.Node{Op: expr.Lookup, Values: codes, Args: []*expr.Node{expr.Among(x, breaks...)}}
	if closed && !math.IsInf(last, 0) {
		return Apply(expr.If, Apply(expr.Equal, x, expr.Of(last)), expr.Of(lastCode), cut)
	}
	return cut
}

// TooLarge reports whether a node would be slow to evaluate. A part that it uses twice is evaluated twice.
func TooLarge(n *expr.Node) bool {
	const most = 20_000
	sizes := map[*expr.Node]float64{}
	for _, part := range n.Nodes() {
		sizes[part] = 1
		for _, arg := range part.Args {
			sizes[part] += sizes[arg]
		}
	}
	return sizes[n] > most
}
