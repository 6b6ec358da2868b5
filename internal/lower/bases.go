package lower

import (
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/basis"
	"github.com/regress/regress/internal/design"
)

// loweredBasis is the columns of a basis.
type loweredBasis struct {
	columns []*expr.Node
	spline  *spline // if it is one
}

// largestExponent bounds the argument of exp in a bump or a step: Python,
// PostgreSQL and Excel take an overflow or an underflow for an error.
const largestExponent = 200

// lowerBasis returns the columns of a basis of x. Package basis says what each family's state holds.
func lowerBasis(b design.Basis, x *expr.Node) (own loweredBasis, err error) {
	if b.Spline != nil {
		own.spline = newSpline(b.Spline, x)
		for k := range b.Columns {
			weights := make([][]float64, b.Columns)
			weights[k] = []float64{1}
			own.columns = append(own.columns, own.spline.combine(weights, nil))
		}
		return own, nil
	}
	switch b.Name {
	case "rbf":
		for _, centre := range b.State[1:] {
			own.columns = append(own.columns, gaussian(x, centre, b.State[0]))
		}
	case "sigmoid":
		for _, centre := range b.State[1:] {
			own.columns = append(own.columns, logistic(x, centre, b.State[0]))
		}
	case "fourier":
		period := b.State[0]
		phase := remainder(x, period)
		for k := 1; k <= b.Count; k++ {
			angle := expr.Times(expr.Of(2*math.Pi*float64(k)/period), phase)
			own.columns = append(own.columns, expr.Apply(expr.Sin, angle), expr.Apply(expr.Cos, angle))
		}
	default:
		err = fmt.Errorf("%s is a basis written in Go, which cannot be exported; "+
			"predict with the library, or fit spline, rbf, sigmoid or fourier in its place", b.Label)
	}
	return own, err
}

// gaussian returns exp(−u²/2), where u = (x − centre)/width.
func gaussian(x *expr.Node, centre, width float64) *expr.Node {
	u := expr.Over(expr.Minus(x, expr.Of(centre)), expr.Of(width))
	exponent := expr.Times(expr.Of(-0.5), expr.Power(u, 2))
	return expr.Apply(expr.Exp, expr.Apply(expr.Max, exponent, expr.Of(-largestExponent)))
}

// logistic returns 1/(1 + exp((centre − x)/width)).
func logistic(x *expr.Node, centre, width float64) *expr.Node {
	exponent := expr.Over(expr.Minus(expr.Of(centre), x), expr.Of(width))
	exponent = expr.Apply(expr.Max, exponent, expr.Of(-largestExponent))
	exponent = expr.Apply(expr.Min, exponent, expr.Of(largestExponent))
	return expr.Over(expr.Of(1), expr.Sum(expr.Of(1), expr.Apply(expr.Exp, exponent)))
}

// remainder returns x modulo a period. The period is split in three, as by Cody
// and Waite, so that its multiples are exact for up to 2³⁵ cycles.
func remainder(x *expr.Node, period float64) *expr.Node {
	const lowBits = 1<<35 - 1
	cycles := expr.Apply(expr.Floor, expr.Over(x, expr.Of(period)))
	terms := []*expr.Node{x}
	rest := period
	for range 3 {
		part := math.Float64frombits(math.Float64bits(rest) &^ lowBits)
		terms = append(terms, expr.Times(expr.Of(-part), cycles))
		rest -= part
	}
	return expr.Sum(terms...)
}

// spline is a spline of some x.
type spline struct {
	*basis.Spline
	piece *expr.Node // which piece x falls in
	u     *expr.Node // the variable of that piece's cubics
}

func newSpline(s *basis.Spline, x *expr.Node) *spline {
	if s.Period > 0 {
		x = remainder(x, s.Period)
	}
	piece := expr.Among(x, slices.Clone(s.Knots)...)
	shifts := make([]float64, len(s.Pieces))
	for i := range shifts {
		shifts[i] = -s.Origin(i)
	}
	u := expr.Over(expr.Sum(x, expr.Table(shifts, piece)), expr.Of(s.Span))
	return &spline{s, piece, u}
}

// combine returns the weighted sum of the columns, by Horner's rule. The
// weights are by column, which may have none, and then by cell of the levels.
func (s *spline) combine(weights [][]float64, levels []*expr.Node) *expr.Node {
	cells := 1
	for _, level := range levels {
		cells *= level.Size()
	}
	positions := append(slices.Clip(levels), s.piece)
	sum := expr.Of(0)
	for power := 3; power >= 0; power-- {
		coefficients := make([]float64, cells*len(s.Pieces))
		for k, byCell := range weights {
			for cell, weight := range byCell {
				for i, piece := range s.Pieces {
					coefficients[i*cells+cell] += weight * piece[k][power]
				}
			}
		}
		sum = expr.Sum(expr.Table(coefficients, positions...), expr.Times(s.u, sum))
	}
	return sum
}
