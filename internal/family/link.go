package family

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/num/kernel"
)

// Link ties the mean μ to the linear predictor η.
type Link struct {
	Name string
	// Of returns the η of a mean.
	Of func(mean float64) float64
	// Lower returns μ as an expression of η, for the exports.
	Lower func(eta *expr.Node) *expr.Node
	// Low and High are where a fit takes the tails to end, so that no weight underflows. They are infinite if there are none.
	Low, High float64

	at    func(eta float64) point
	block func(m *means, eta []float64) // is at, vectorised; it may be nil
}

// point is a link's inverse at one η.
type point struct {
	mean  float64 // μ
	rest  float64 // 1 − μ, which keeps its own digits in the upper tail
	slope float64 // μ′ = dμ/dη
	bend  float64 // μ″/μ′
}

// means is a point for each of some rows.
type means struct{ mean, rest, slope, bend []float64 }

// Mean returns μ.
func (l *Link) Mean(eta float64) float64 { return l.at(eta).mean }

// Slope returns dμ/dη.
func (l *Link) Slope(eta float64) float64 { return l.at(eta).slope }

// Bend returns d²μ/dη².
func (l *Link) Bend(eta float64) float64 {
	p := l.at(max(eta, l.Low))
	return p.slope * p.bend
}

// HasTails reports whether μ nears an end of its range only as η goes to infinity. Such an η has no units.
func (l *Link) HasTails() bool { return !math.IsInf(l.Low, 0) }

// Interval returns the means at the ends of an interval about η, in order. An end past the inverse link's pole is infinite.
func (l *Link) Interval(eta, low, high float64) (_, _ float64) {
	switch {
	case l != Inverse:
		return l.Mean(low), l.Mean(high)
	case eta > 0:
		return 1 / high, 1 / max(low, 0)
	}
	return -1 / max(-high, 0), 1 / low
}

// apply sets the means. It consumes η.
func (l *Link) apply(m *means, eta []float64) {
	if low, high, finite := kernel.Range(eta); !finite || low < l.Low || high > l.High {
		for r := range eta {
			eta[r] = min(max(eta[r], l.Low), l.High)
		}
	}
	if l.block != nil {
		l.block(m, eta)
		return
	}
	for r := range eta {
		m.set(r, l.at(eta[r]))
	}
}

func (m *means) set(r int, p point) {
	m.mean[r], m.rest[r] = p.mean, p.rest
	m.slope[r], m.bend[r] = p.slope, p.bend
}

var links = []*Link{Logit, Probit, CLogLog, Log, Identity, Inverse}

// Logit is η = log(μ/(1 − μ)).
var Logit = &Link{
	Name: "logit", Low: -300, High: 300,
	Of: func(mean float64) float64 { return math.Log(mean / (1 - mean)) },
	at: func(eta float64) point {
		against := math.Exp(min(-eta, 709))
		mean := 1 / (1 + against)
		rest := against * mean
		return point{mean, rest, mean * rest, rest - mean}
	},
	block: func(m *means, eta []float64) {
		kernel.Centre(eta, eta, -1, 0)
		kernel.ExpEach(eta, eta)
		kernel.Centre(m.rest, eta, 1, -1)
		kernel.Centre(m.mean, m.rest, 0, -1)
		kernel.Divide(m.mean, m.mean, m.rest)
		kernel.Multiply(m.rest, eta, m.mean)
		kernel.Multiply(m.slope, m.mean, m.rest)
		kernel.Subtract(m.bend, m.rest, m.mean)
	},
	Lower: func(eta *expr.Node) *expr.Node {
		return expr.Over(expr.Of(1), expr.Sum(expr.Of(1), boundedExp(expr.Times(expr.Of(-1), eta))))
	},
}

// Probit is η = Φ⁻¹(μ).
var Probit = &Link{
	Name: "probit", Low: -25, High: 25,
	Of: mathext.NormalQuantile,
	at: func(eta float64) point {
		density := math.Exp(-eta*eta/2) / (math.Sqrt2 * math.SqrtPi)
		return point{math.Erfc(-eta/math.Sqrt2) / 2, math.Erfc(eta/math.Sqrt2) / 2, density, -eta}
	},
	Lower: func(eta *expr.Node) *expr.Node { return expr.Apply(expr.Normal, eta) },
}

// CLogLog is η = log(−log(1 − μ)).
var CLogLog = &Link{
	Name: "cloglog", Low: -300, High: 5.7,
	Of: func(mean float64) float64 { return math.Log(-math.Log1p(-mean)) },
	at: func(eta float64) point {
		hazard := math.Exp(min(eta, 709))
		rest := math.Exp(-hazard)
		return point{-math.Expm1(-hazard), rest, hazard * rest, 1 - hazard}
	},
	Lower: func(eta *expr.Node) *expr.Node { // 1 − e⁻ʰ = 2t/(1 + t) for t = tanh(h/2), which does not cancel
		t := expr.Apply(expr.Tanh, expr.Apply(expr.Min, expr.Times(expr.Of(0.5), boundedExp(eta)), expr.Of(20)))
		return expr.Over(expr.Times(expr.Of(2), t), expr.Sum(expr.Of(1), t))
	},
}

// Log is η = log μ.
var Log = &Link{
	Name: "log", Low: -300, High: math.Inf(1),
	Of: math.Log,
	at: func(eta float64) point {
		mean := math.Exp(eta)
		return point{mean, 1 - mean, mean, 1}
	},
	block: func(m *means, eta []float64) {
		kernel.ExpEach(m.mean, eta)
		kernel.Centre(m.rest, m.mean, -1, -1)
		copy(m.slope, m.mean)
		kernel.Centre(m.bend, m.mean, 0, -1)
	},
	Lower: func(eta *expr.Node) *expr.Node {
		return expr.Apply(expr.Exp, expr.Apply(expr.Max, eta, expr.Of(-mostExponent)))
	},
}

// Identity is η = μ.
var Identity = &Link{
	Name: "identity", Low: math.Inf(-1), High: math.Inf(1),
	Of:    func(mean float64) float64 { return mean },
	at:    func(eta float64) point { return point{eta, 1 - eta, 1, 0} },
	Lower: func(eta *expr.Node) *expr.Node { return eta },
}

// Inverse is η = 1/μ.
var Inverse = &Link{
	Name: "inverse", Low: math.Inf(-1), High: math.Inf(1),
	Of:    func(mean float64) float64 { return 1 / mean },
	at:    func(eta float64) point { return point{1 / eta, 1 - 1/eta, -1 / (eta * eta), -2 / eta} },
	Lower: func(eta *expr.Node) *expr.Node { return expr.Over(expr.Of(1), eta) },
}

// mostExponent keeps eˣ clear of overflow and underflow, which are errors in some targets.
const mostExponent = 700

func boundedExp(x *expr.Node) *expr.Node {
	return expr.Apply(expr.Exp, expr.Apply(expr.Max, expr.Apply(expr.Min, x, expr.Of(mostExponent)), expr.Of(-mostExponent)))
}
