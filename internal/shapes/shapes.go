// Package shapes lists the named curves, such as logistic4. Each is an expression
// like any that a user may write, with a quick start and some figures that follow from it.
package shapes

import (
	"maps"
	"math"
	"slices"

	"github.com/regress/regress/internal/basis"
	"github.com/regress/regress/internal/formula"
)

// X is what a shape's expression calls its argument.
const X = "x"

// Shape is a named curve.
type Shape struct {
	Name       string
	Expression string
	Parameters []string
	// Derived holds figures that follow from the parameters, each as "name = expression".
	Derived []string
	// Amount says that x is an amount, such as a dose, and so is never negative.
	Amount bool
	// Anchored says that some parameters describe the curve at an x of 0.
	Anchored bool
	// Positive lists the parameters that are never negative.
	Positive []string
	// Proper, if set, reports whether some parameters mean what their names say. Others may give the same curve.
	Proper func(at []float64) bool
	// Rule says in words what Proper asks, if bounds can stand in its way.
	Rule string
	// Starts offers some values of the parameters to start from. Those that the curve is linear in are then found for each.
	Starts func(rows Rows, offer func(at ...float64))
}

var all = map[string]*Shape{
	"logistic4": {
		Expression: "bottom + (top - bottom) / (1 + (half / x)^hill)",
		Parameters: []string{"bottom", "top", "half", "hill"},
		Derived:    []string{"span = top - bottom", "log10_half = log10(half)"},
		Amount:     true, Positive: []string{"half"},
		Proper: topAboveBottom, Rule: logisticRule, Starts: logistic4Starts,
	},
	"logistic5": { // written so that half is still the dose of the middle response
		Expression: "bottom + (top - bottom) / (1 + (2^(1 / asymmetry) - 1) * (half / x)^hill)^asymmetry",
		Parameters: []string{"bottom", "top", "half", "hill", "asymmetry"},
		Derived:    []string{"span = top - bottom", "log10_half = log10(half)"},
		Amount:     true, Positive: []string{"half", "asymmetry"},
		Proper: topAboveBottom, Rule: logisticRule, Starts: logistic5Starts,
	},
	"exp_decay": {
		Expression: "amplitude * exp(-rate * x) + baseline",
		Parameters: []string{"amplitude", "rate", "baseline"},
		Derived:    []string{"half_life = log(2) / rate", "lifetime = 1 / rate"},
		Anchored:   true, Starts: decayStarts,
	},
	"exp_decay2": {
		Expression: "amplitude_fast * exp(-rate_fast * x) + amplitude_slow * exp(-rate_slow * x) + baseline",
		Parameters: []string{"amplitude_fast", "rate_fast", "amplitude_slow", "rate_slow", "baseline"},
		Derived: []string{
			"half_life_fast = log(2) / rate_fast", "half_life_slow = log(2) / rate_slow",
			"share_fast = amplitude_fast / (amplitude_fast + amplitude_slow)",
		},
		Proper: func(at []float64) bool { return at[1] >= at[3] }, Rule: "keeps rate_fast above rate_slow",
		Anchored: true, Starts: twoDecaysStarts,
	},
	"michaelis_menten": {
		Expression: "vmax * x / (km + x)",
		Parameters: []string{"vmax", "km"},
		Derived:    []string{"initial_slope = vmax / km"},
		Amount:     true, Positive: []string{"km"}, Starts: saturationStarts,
	},
	"gaussian_peak": {
		Expression: "height * exp(-((x - centre) / sigma)^2 / 2) + baseline",
		Parameters: []string{"height", "centre", "sigma", "baseline"},
		Derived:    []string{"fwhm = sqrt(8 * log(2)) * sigma", "area = sqrt(2 * pi) * height * sigma"},
		Positive:   []string{"sigma"}, Starts: peakStarts,
	},
	"lorentz_peak": {
		Expression: "height / (1 + ((x - centre) / gamma)^2) + baseline",
		Parameters: []string{"height", "centre", "gamma", "baseline"},
		Derived:    []string{"fwhm = 2 * gamma", "area = pi * height * gamma"},
		Positive:   []string{"gamma"}, Starts: peakStarts,
	},
	"power_law": {
		Expression: "scale * x^exponent",
		Parameters: []string{"scale", "exponent"},
		Amount:     true, Starts: powerStarts,
	},
	"gompertz": {
		Expression: "asymptote * exp(-exp(-rate * (x - inflection)))",
		Parameters: []string{"asymptote", "rate", "inflection"},
		Derived:    []string{"max_slope = asymptote * rate / exp(1)", "lag = inflection - 1 / rate"},
		Starts:     growthStarts,
	},
	"sine_wave": {
		Expression: "amplitude * sin(2 * pi * x / period + phase) + baseline",
		Parameters: []string{"amplitude", "period", "phase", "baseline"},
		Derived:    []string{"frequency = 1 / period"},
		Anchored:   true, Positive: []string{"period"},
		Proper: func(at []float64) bool { return at[0] > 0 && math.Abs(at[2]) <= math.Pi }, Starts: waveStarts,
	},
}

func init() {
	for name, shape := range all {
		shape.Name = name
	}
}

const logisticRule = "keeps top above bottom, so a falling curve has a negative hill"

func topAboveBottom(at []float64) bool { return at[1] > at[0] }

// Names returns those of all the shapes, in order.
func Names() []string { return slices.Sorted(maps.Keys(all)) }

// All returns the shapes, in the order of their names.
func All() (shapes []*Shape) {
	for _, name := range Names() {
		shapes = append(shapes, all[name])
	}
	return shapes
}

// Of returns the shape that a node calls, or nil. A basis that has taken its name comes first.
func Of(e *formula.Expr) *Shape {
	if e.Op != formula.Call || basis.Find(e.Name) != nil {
		return nil
	}
	return all[e.Name]
}
