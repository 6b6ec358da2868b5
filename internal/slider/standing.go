package slider

import (
	"math"
	"slices"

	"github.com/regress/regress/summary"
)

// Standing says whether a candidate is as flexible as the data allow.
type Standing string

// The standings.
const (
	TooStiff   Standing = "too stiff"
	AboutRight Standing = "about right"
	OverFitted Standing = "over-fitted"
)

// Standings judges each candidate against the best. Those that are as good share the verdict on it.
func Standings(s summary.Selection) []Standing {
	candidates := s.Candidates
	best := candidates[Best(candidates)]
	bestTrain, bestCV, _ := best.Errors()
	standings := make([]Standing, len(candidates))
	for k, c := range candidates {
		train, cv, _ := c.Errors()
		// The held-out error is the training error times a penalty for new rows. Whichever has grown more takes the blame.
		trainGrowth := train / bestTrain
		penaltyGrowth := cv / bestCV / trainGrowth
		// Later dates are harder for any candidate, so there the penalty says little, and its size must tell.
		bySize := s.Best.Future != nil || math.IsNaN(train)
		switch {
		case c.Best || cv <= bestCV+slack(best):
			standings[k] = ofContender(c, s.Best.Verdict)
		case trainGrowth > penaltyGrowth || bySize && c.Parameters < best.Parameters:
			standings[k] = TooStiff
		default:
			standings[k] = OverFitted
		}
	}
	return standings
}

// Best returns the position of the best candidate.
func Best(candidates []summary.Candidate) int {
	return max(slices.IndexFunc(candidates, func(c summary.Candidate) bool { return c.Best }), 0)
}

// slack returns how far behind the best a candidate is still as good: one standard error, or at least 2%.
func slack(best summary.Candidate) float64 {
	_, cv, _ := best.Errors()
	if stdError := best.StdError(); stdError > 0.02*cv {
		return stdError
	}
	return 0.02 * cv
}

func ofContender(c summary.Candidate, verdict *summary.Verdict) Standing {
	switch {
	case verdict == nil:
		return AboutRight
	case verdict.Kind == summary.UnderFitted:
		return TooStiff
	case verdict.Kind == summary.OverFitted, verdict.Kind == summary.NothingFound && math.Round(c.Parameters) > 1:
		return OverFitted
	}
	return AboutRight
}
