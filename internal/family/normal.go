package family

import (
	"math"

	"github.com/regress/regress/export/expr"
)

// lowerNormal returns Φ(x), which most targets of an export lack.
//
// The lower tail at −a is (a/π)·exp(−a²/2)·∫ exp(−t²/2)/(t² + a²) dt, over t > 0. The trapezoid
// rule gives it to rounding, once the integrand's pole is allowed for (Chiarella and Reichel, 1968).
func lowerNormal(x *expr.Node) *expr.Node {
	const step, points = 0.7, 12
	size := expr.Apply(expr.Min, expr.Apply(expr.Abs, x), expr.Of(37))
	square := expr.Power(size, 2)
	var terms []*expr.Node
	for k := range points {
		t := (float64(k) + 0.5) * step
		terms = append(terms, expr.Over(expr.Of(step/math.Pi*math.Exp(-t*t/2)), expr.Sum(square, expr.Of(t*t))))
	}
	sum := expr.Times(expr.Times(size, expr.Apply(expr.Exp, expr.Times(expr.Of(-0.5), square))), expr.Sum(terms...))
	const reach = 2 * math.Pi / step // past this the pole is too far to matter
	pole := expr.Table([]float64{1, 0}, expr.Among(size, reach))
	tail := expr.Sum(sum, expr.Over(pole, expr.Sum(expr.Of(1), expr.Apply(expr.Exp, expr.Times(expr.Of(reach), size)))))
	side := expr.Among(x, 0)
	return expr.Sum(expr.Table([]float64{0, 1}, side), expr.Times(expr.Table([]float64{1, -1}, side), tail))
}
