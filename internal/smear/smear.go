// Package smear gives the mean of a response that was fitted on another scale.
//
// Undoing the transform of a fitted value gives a median. Duan's smearing (1983) gives the mean, for residuals
// of any shape: it undoes the transform of the fitted value plus each residual, and takes the average.
// That assumes one distribution of residuals for all rows, so it is then calibrated to the training rows' total.
package smear

import (
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
)

// Smear gives the mean at a fitted value z, as the mean of inverse(Slope·z + e) over the residuals e.
type Smear struct {
	Residuals Rule    `json:"residuals"`
	Slope     float64 `json:"slope"`
	// Doubt is roughly how far off a total may be, as a share of it: since the rows were only a sample, or no calibration was found.
	Doubt float64 `json:"doubt,omitempty"`
}

// Check returns an error for a smear that no fit could have made.
func (s *Smear) Check() error {
	if n := len(s.Residuals.Points); n == 0 || n != len(s.Residuals.Weights) {
		return errors.New("the residuals for the mean do not match their weights")
	}
	return nil
}

// Mean returns the mean at a fitted value. It is NaN if the residuals reach to a pole, as 0 is for 1/y.
func (s *Smear) Mean(inverse arith.Inverse, fitted float64) float64 {
	z := s.Slope * fitted
	if inverse.HasPole() && s.nearsPole(inverse, z) {
		return math.NaN()
	}
	return s.Residuals.mean(func(e float64) float64 { return inverse.At(z + e) })
}

// nearsPole allows a margin, since one residual close to a pole would outweigh all the others.
func (s *Smear) nearsPole(inverse arith.Inverse, z float64) bool {
	least, most := slices.Min(s.Residuals.Points), slices.Max(s.Residuals.Points)
	margin := (most - least) / 16
	_, low, high := inverse.Interval(z+(least+most)/2, z+least-margin, z+most+margin)
	return !finite(high - low)
}

// Portable is Mean for an export. The inverse has no pole.
func (s *Smear) Portable(inverse arith.Inverse, fitted *expr.Node) *expr.Node {
	z := expr.Times(expr.Of(s.Slope), fitted)
	terms := make([]*expr.Node, len(s.Residuals.Points))
	for k, e := range s.Residuals.Points {
		terms[k] = expr.Times(expr.Of(s.Residuals.Weights[k]), inverse.Portable(expr.Sum(z, expr.Of(e))))
	}
	return expr.Sum(terms...)
}

// moved returns the smear with another slope, and its residuals shifted.
func (s *Smear) moved(slope, shift float64) *Smear {
	moved := &Smear{Residuals: Rule{slices.Clone(s.Residuals.Points), s.Residuals.Weights}, Slope: slope}
	for k := range moved.Residuals.Points {
		moved.Residuals.Points[k] += shift
	}
	return moved
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
