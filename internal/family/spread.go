package family

import (
	"errors"
	"math"
)

// Spread is what a fit learns of its family, as a file holds it.
type Spread struct {
	// Theta is absent where it is infinite, and Dispersion where it is fixed or not known.
	Theta      *float64 `json:"theta,omitempty"`
	Dispersion *float64 `json:"dispersion,omitempty"`
}

// Spread returns the family's.
func (f *Family) Spread() (s Spread) {
	if !math.IsInf(f.Theta, 1) {
		s.Theta = new(f.Theta)
	}
	if !f.FixedDispersion() && !math.IsNaN(f.Dispersion) {
		s.Dispersion = new(f.Dispersion)
	}
	return s
}

// EstimateDispersion sets Pearson's estimate, χ²/df, unless the dispersion is fixed. It is NaN with no degrees of freedom.
func (f *Family) EstimateDispersion(pearson, df float64) {
	if f.FixedDispersion() {
		return
	}
	f.Dispersion = math.NaN()
	if df > 0 {
		f.Dispersion = pearson / df
	}
}

// With returns the family with a spread.
func (f *Family) With(s Spread) (Family, error) {
	own := *f
	if !f.FixedDispersion() {
		own.Dispersion = math.NaN()
	}
	if s.Theta != nil {
		own.Theta = *s.Theta
	}
	if s.Dispersion != nil {
		own.Dispersion = *s.Dispersion
	}
	if s.Theta != nil && f.Name != NegBin || s.Dispersion != nil && f.FixedDispersion() || own.Theta <= 0 || own.Dispersion < 0 {
		return own, errors.New("the spread does not fit the family")
	}
	return own, nil
}
