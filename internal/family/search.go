package family

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Search steers Newton's method, whatever finds the steps. Its caller takes the deviance at At,
// asks whether that Descends and, if so, calls Advance with the step from there.
type Search struct {
	// At is the coefficients to try next. Best is the last that were accepted, and Deviance is theirs.
	At, Best []float64
	Deviance float64
	// Size is that of the last step, as a share of the largest coefficient. It is infinite before the first.
	Size float64
	// Tolerance is the size of a step that ends the search.
	Tolerance float64
	// Floor is the least that the largest coefficient counts as.
	Floor float64
	// Slack is a rise in the deviance that may be only rounding.
	Slack float64
	// Halved counts the halvings of the last step.
	Halved int
}

// Limits on a search.
const (
	MostSteps    = 200
	mostHalvings = 40
	// longestStep keeps a step from a flat tail in bounds, in units of the largest coefficient.
	longestStep = 10
	// Near is a size of step after which Newton's next is within the Tolerance.
	Near      = 3e-5
	Tolerance = 1e-9
)

// NewSearch returns a search from some coefficients of columns whose size is near 1.
func NewSearch(link *Link, start []float64) *Search {
	s := &Search{At: start, Deviance: math.Inf(1), Size: math.Inf(1), Tolerance: Tolerance}
	if link.HasTails() {
		s.Floor = 1
	}
	return s
}

// Ceiling returns the deviance that At must be under.
func (s *Search) Ceiling() float64 {
	const unseen = 1e-6 // so short a step changes the deviance by less than its rounding
	if s.Size < unseen {
		return math.Inf(1)
	}
	return math.Nextafter(s.Deviance+s.Slack, math.Inf(1))
}

// Descends reports whether the deviance at At, which is NaN outside the range, is no worse than the best. If not, it halves the step.
func (s *Search) Descends(deviance float64) bool {
	if deviance < s.Ceiling() {
		s.Best, s.Deviance = s.At, deviance
		s.Slack = max(s.Slack, 1e-10*deviance)
		s.Halved = 0
		return true
	}
	s.Halved++
	s.At = slices.Clone(s.At)
	for j, best := range s.Best {
		s.At[j] = (s.At[j] + best) / 2
	}
	return false
}

// Stuck reports whether no part of the last step is any use.
func (s *Search) Stuck() bool { return s.Halved > mostHalvings || s.Halved > 0 && s.Best == nil }

// Advance takes a step from Best. It reports whether that is within the Tolerance, or is short and only rounding.
func (s *Search) Advance(step []float64) (settled bool) {
	last := s.Size
	s.Size = floats.Norm(step, math.Inf(1)) / max(floats.Norm(s.Best, math.Inf(1)), s.Floor, math.SmallestNonzeroFloat64)
	s.At = slices.Clone(s.Best)
	floats.AddScaled(s.At, min(longestStep/s.Size, 1), step)
	return s.Size <= s.Tolerance || s.Size <= 100*Tolerance && s.Size >= last
}
