// Package outlier holds what robust fits of any kind of model share: their
// losses, their scales, and the report of the rows that lost their weight.
//
// A residual here is framed, and multiplied by the root of its row's framed weight. Over the scale, it is called u.
package outlier

import "math"

// Loss is a function ρ(u) that is u²/2 near 0, and grows more slowly further out.
type Loss struct {
	// Tuning is the u from which it is straight or, if it is Bounded, flat.
	Tuning float64
	// Bounded makes it Tukey's bisquare. Otherwise it is Huber's.
	Bounded bool
}

// The losses, with the constants of MASS and robustbase.
var (
	// Huber and Bisquare have 95% of the efficiency of least squares on normal errors.
	Huber    = Loss{Tuning: 1.345}
	Bisquare = Loss{Tuning: 4.685061, Bounded: true}
	// Breakdown is the loss of the S-estimate. On normal errors, its mean is half of its bound.
	Breakdown = Loss{Tuning: 1.54764, Bounded: true}
)

// inside returns 1 − (u/Tuning)², or 0 if that is negative. It has no branch, which outliers would make unpredictable.
func (l Loss) inside(u float64) float64 {
	t := u * (1 / l.Tuning)
	return 1 - lesser(t*t, 1)
}

// lesser is min for numbers that are not negative, whose bits are in their order. It is several times as quick.
func lesser(a, b float64) float64 {
	return math.Float64frombits(min(math.Float64bits(a), math.Float64bits(b)))
}

// Rho returns ρ(u).
func (l Loss) Rho(u float64) float64 {
	if l.Bounded {
		return l.Tuning * l.Tuning / 6 * l.Share(u)
	}
	inner := lesser(math.Abs(u), l.Tuning)
	return inner * (math.Abs(u) - inner/2)
}

// Share returns a bounded ρ(u) as a share of its bound: 1 − (1 − t)³ for t = (u/Tuning)².
func (l Loss) Share(u float64) float64 {
	t := u / l.Tuning
	t = lesser(t*t, 1)
	return t * (3 - t*(3-t))
}

// Weight returns ψ(u)/u, where ψ is the derivative of ρ: the share of its weight that a row keeps.
func (l Loss) Weight(u float64) float64 {
	if l.Bounded {
		inside := l.inside(u)
		return inside * inside
	}
	return lesser(l.Tuning/math.Abs(u), 1)
}

// Weigh sets dst to the Weight of each residual at a scale.
func (l Loss) Weigh(dst, residuals []float64, scale float64) {
	dst = dst[:len(residuals)]
	reach := l.Tuning * scale
	if !l.Bounded {
		for i, r := range residuals {
			dst[i] = lesser(reach/math.Abs(r), 1)
		}
		return
	}
	inverse := 1 / reach
	for i, r := range residuals {
		t := r * inverse
		inside := 1 - lesser(t*t, 1)
		dst[i] = inside * inside
	}
}

// Psi returns ψ(u), the pull of a row on the fit.
func (l Loss) Psi(u float64) float64 { return u * l.Weight(u) }

// Slope returns ψ′(u).
func (l Loss) Slope(u float64) float64 {
	switch {
	case l.Bounded:
		inside := l.inside(u)
		return inside * (5*inside - 4)
	case math.Abs(u) <= l.Tuning:
		return 1
	}
	return 0
}

// Far returns the u beyond which a row counts as having lost its weight. That is
// where it keeps a thousandth or, since Huber's loss leaves every row some, three tenths.
func (l Loss) Far() float64 {
	if l.Bounded {
		return l.Tuning * math.Sqrt(1-math.Sqrt(0.001))
	}
	return l.Tuning / 0.3
}
