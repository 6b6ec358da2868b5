// Package spread gives prediction intervals that follow the residuals, whatever model left them.
//
// It takes a new row's residual to be
//
//	bias(ŷ) + scale · f₁(a₁) · f₂(a₂) ⋯ · z / √weight
//
// Each factor f follows one axis a: the prediction ŷ, a predictor, or the weight. The quantiles of z come from
// the scaled residuals, each tail by itself, and may differ between bands of ŷ. A part is kept only if the
// residuals show it beyond chance. If they show none there is no Spread, and the textbook interval stands.
package spread

import (
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
)

// The axes that are no predictors. A predictor's axis is its position among the inputs.
const (
	Prediction = -1
	Weight     = -2
)

// Spread is what some residuals have shown. It is on the fitted scale.
type Spread struct {
	// Rows is the number of residuals that it was learned from.
	Rows int `json:"rows"`
	// Low and High are the range of their predictions.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Bias is the mean residual at each prediction. It is nil if that is 0 throughout.
	Bias    *Curve   `json:"bias,omitempty"`
	Scale   float64  `json:"scale"`
	Factors []Factor `json:"factors,omitempty"`
	// Bands are in order of their predictions. There is at least one.
	Bands []Band `json:"bands"`
	// NonNegative says that the response stops at 0. It is for the caller to set.
	NonNegative bool `json:"non_negative,omitempty"`
}

// Factor multiplies the scale.
type Factor struct {
	Axis int `json:"axis"`
	// A category has Levels in place of X. Any other level has a factor of 1.
	Curve
	Levels []string `json:"levels,omitempty"`
	// Low and High are the range of a number in the rows that were learned from.
	Low  float64 `json:"low,omitempty"`
	High float64 `json:"high,omitempty"`
}

// Curve joins points by straight lines, and is level beyond them.
type Curve struct {
	X []float64 `json:"x,omitempty"` // ascending
	Y []float64 `json:"y"`
}

// At returns the curve's value. A missing number counts as a middling one.
func (c *Curve) At(x float64) float64 {
	below, above, share := locate(c.X, x)
	return between(c.Y[below], c.Y[above], share)
}

// extended returns the curve with its two ends carried on towards those of a range, for at most three of their own steps.
func (c Curve) extended(to design.Extent) *Curve {
	const most = 3
	beyond := func(inner, end int, limit float64) (x, y float64) {
		steps := min((limit-c.X[end])/(c.X[end]-c.X[inner]), most)
		return between(c.X[inner], c.X[end], 1+steps), between(c.Y[inner], c.Y[end], 1+steps)
	}
	last := len(c.X) - 1
	firstX, firstY := beyond(1, 0, to.Low)
	lastX, lastY := beyond(last-1, last, to.High)
	return &Curve{
		X: slices.Concat([]float64{min(firstX, c.X[0])}, c.X, []float64{max(lastX, c.X[last])}),
		Y: slices.Concat([]float64{firstY}, c.Y, []float64{lastY}),
	}
}

// locate returns the knots on either side of x, and the share of the way from the first to the second.
func locate(knots []float64, x float64) (below, above int, share float64) {
	last := len(knots) - 1
	switch {
	case x <= knots[0]:
		return 0, 0, 0
	case x >= knots[last]:
		return last, last, 0
	case x > knots[0]:
		above = countUpTo(knots, x)
		below = above - 1
		return below, above, (x - knots[below]) / (knots[above] - knots[below])
	}
	return len(knots) / 2, len(knots) / 2, 0 // x is NaN
}

// countUpTo returns how many of some ascending values are at most x. For so few, counting beats a search, whose branches mislead.
func countUpTo(ascending []float64, x float64) (count int) {
	for _, value := range ascending {
		var step int
		if value <= x {
			step = 1
		}
		count += step
	}
	return count
}

func between(a, b, share float64) float64 { return a + share*(b-a) }

// Check returns an error for a spread that no fit could have made.
func (s *Spread) Check(layout *design.Layout) error {
	sound := s.Scale > 0 && len(s.Bands) > 0 && (s.Bias == nil || s.Bias.sound())
	for k, band := range s.Bands {
		ordered := k == 0 || s.Bands[k-1].At < band.At
		sound = sound && ordered && math.Abs(band.Lean) < 1 && len(band.Quantiles) == gridSize && slices.IsSorted(band.Quantiles)
	}
	for _, f := range s.Factors {
		switch {
		case f.Axis < Weight || f.Axis >= layout.Predictors:
			sound = false
		case f.Axis < 0 || layout.Inputs[f.Axis].Kind.Numeric():
			sound = sound && f.sound() && f.Levels == nil
		default:
			sound = sound && len(f.Levels) > 0 && len(f.Levels) == len(f.Y) && layout.InputLevels(f.Axis) != nil
		}
		sound = sound && slices.Min(f.Y) > 0
	}
	if !sound {
		return errors.New("the spread of the residuals does not fit the formula")
	}
	return nil
}

func (c *Curve) sound() bool { return len(c.X) > 0 && len(c.X) == len(c.Y) && slices.IsSorted(c.X) }
