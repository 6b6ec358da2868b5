package expr

import "math"

// normal returns Φ(x) as plain arithmetic.
//
// The lower tail at −a is (a/π)·exp(−a²/2)·∫ exp(−t²/2)/(t² + a²) dt, over t > 0. The trapezoid
// rule gives it to rounding, once the integrand's pole is allowed for (Chiarella and Reichel, 1968).
func normal(x *Node) *Node {
	const step, points = 0.7, 12
	size := Apply(Min, Apply(Abs, x), Of(37))
	square := Power(size, 2)
	var terms []*Node
	for k := range points {
		t := (float64(k) + 0.5) * step
		terms = append(terms, Over(Of(step/math.Pi*math.Exp(-t*t/2)), Sum(square, Of(t*t))))
	}
	sum := Times(Times(size, Apply(Exp, Times(Of(-0.5), square))), Sum(terms...))
	const reach = 2 * math.Pi / step // past this the pole is too far to matter
	pole := Table([]float64{1, 0}, Among(size, reach))
	tail := Sum(sum, Over(pole, Sum(Of(1), Apply(Exp, Times(Of(reach), size)))))
	side := Among(x, 0)
	return Sum(Table([]float64{0, 1}, side), Times(Table([]float64{1, -1}, side), tail))
}
