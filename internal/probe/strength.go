package probe

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/summary"
)

// Lever is an input, and how much the predictions rest on it. Only the ratios of strengths have a meaning.
type Lever struct {
	Input    int
	Strength float64
}

// Shortlist is the most inputs that are measured. Measuring every input of a wide model would take its width squared.
const Shortlist = 64

// Rank orders the Active ones of some inputs, the strongest first. It goes by any importances that the fit measured.
func (c Cohort) Rank(inputs []int, s *summary.Fit) []Lever {
	levers := slices.Collect(c.Active(inputs, s))
	if s.Importances() == nil {
		for k := range levers {
			levers[k].Strength = c.Strength(levers[k].Input)
		}
	}
	slices.SortStableFunc(levers, stronger)
	return levers
}

func stronger(a, b Lever) int { return cmp.Compare(b.Strength, a.Strength) }

// Active yields those on the shortlist of some inputs that move a prediction, each with a guess at its strength.
func (c Cohort) Active(inputs []int, s *summary.Fit) iter.Seq[Lever] {
	guesses := c.guessStrengths(s)
	levers := make([]Lever, len(inputs))
	for k, i := range inputs {
		levers[k] = Lever{i, guesses[i]}
	}
	if len(levers) > Shortlist {
		slices.SortStableFunc(levers, stronger)
		levers = levers[:Shortlist]
	}
	return func(yield func(Lever) bool) {
		for _, lever := range levers {
			if !c.idle(lever.Input) && !yield(lever) {
				return
			}
		}
	}
}

// guessStrengths returns each input's importance, or else |coefficient| × range. It is 0 for one that has neither.
func (c Cohort) guessStrengths(s *summary.Fit) []float64 {
	slopes, rises := map[string]float64{}, map[string]float64{}
	for _, term := range s.Coefficients {
		slopes[strings.Trim(term.Term, "`")] = math.Abs(term.Estimate)
	}
	for _, importance := range s.Importances() {
		rises[importance.Input] = importance.Rise
	}
	guesses := make([]float64, len(c.columns))
	for i, in := range c.model.Layout.PredictorInputs() {
		guesses[i] = rises[in.Label()]
		if len(rises) == 0 && in.Kind.Numeric() && i < len(c.model.Extents) {
			guesses[i] = slopes[in.Label()] * (c.model.Extents[i].High - c.model.Extents[i].Low)
		}
	}
	return guesses
}

// idle reports whether no value of an input moves a prediction, as when the fit left its column out.
func (c Cohort) idle(input int) bool {
	const steps = 33
	x := c.levelPositions(input)
	if x == nil && input < len(c.model.Extents) {
		x = Steps(c.model.Extents[input].Low, c.model.Extents[input].High, steps)
		own := c.columns[input]
		x = append(x, own[:min(len(own), steps)]...) // since even steps may keep time with a season
		if slices.ContainsFunc(own, math.IsNaN) {    // the model may ask only whether it is missing
			x = append(x, math.NaN())
		}
	}
	if len(x) == 0 {
		return false
	}
	// Most inputs show that they move on the first row.
	moves := func(rows int) bool { return differ(c.fitted(input, x, rows)) }
	return !moves(1) && (!c.Interacts(input) || !moves(len(c.columns[input])))
}

// levelPositions returns those of all a category's levels, or nil for a number.
func (c Cohort) levelPositions(input int) (positions []float64) {
	for level := range c.levels(input) {
		positions = append(positions, float64(level))
	}
	return positions
}

// differ reports whether any row's fitted values, which are by step and row, differ by more than rounding.
func differ(fitted [][]float64) bool {
	for r := range fitted[0] {
		low, high := math.Inf(1), math.Inf(-1)
		for _, step := range fitted {
			if !math.IsNaN(step[r]) {
				low, high = min(low, step[r]), max(high, step[r])
			}
		}
		if high-low > 1e-14*math.Abs(high) {
			return true
		}
	}
	return false
}
