package gist

import (
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

// Driver is an input that moves the predictions.
type Driver struct {
	// Name is the input's, and Text says which way it moves them, and how far.
	Name, Text string
	// Share is its strength over that of the strongest.
	Share float64
	// X and Y sketch the prediction along the input, each from 0 to 1. With no X, the Y are those of levels. Both may be nil.
	X, Y []float64

	course string // what the prediction does along it, with no figures
}

// mostDrivers fit on the first screen of a phone, and slight is the share under which an input is not worth one of those places.
const mostDrivers, slight = 3, 0.1

// drivers returns the inputs that have a clear effect, the strongest first, and accounts for any others.
// It describes only as many as the groups of a model might need.
func (s *subject) drivers() (drivers []Driver, others string) {
	if s.foundNothing() {
		return nil, "It found no input whose effect stands out from chance."
	}
	inputs := s.model.Inputs()
	cohort := probe.NewCohort(s.core, s.rows)
	unclear := s.unclearInputs()
	var blurred []string
	var strongest float64
	for _, lever := range cohort.Rank(probe.Predictors(s.core), &s.fit) {
		d := Driver{Name: inputs[lever.Input].Name, Share: 1}
		if unclear[lever.Input] {
			blurred = append(blurred, d.Name)
			continue
		}
		if drivers == nil {
			strongest = lever.Strength
		}
		if strongest > 0 {
			d.Share = max(lever.Strength, 0) / strongest
		}
		if len(drivers) < 2*mostDrivers {
			s.describe(&d, cohort, lever.Input)
		}
		drivers = append(drivers, d)
	}
	if blurred != nil {
		others = "No clear effect of their own: " + few(blurred) + "."
	}
	if s.fit.Checks.Concerned(summary.Collinearity) {
		others += " Some inputs move together, so their effects are hard to tell apart."
	}
	return drivers, strings.TrimSpace(others)
}

// leading keeps the drivers that are worth a place, and adds the rest to the account of the others.
func leading(drivers []Driver, others string) ([]Driver, string) {
	var kept []Driver
	var lesser []string
	for _, d := range drivers {
		if len(kept) < mostDrivers && d.Share >= slight && d.Text != "" {
			kept = append(kept, d)
		} else {
			lesser = append(lesser, d.Name)
		}
	}
	if lesser != nil {
		others = strings.TrimSpace("Of less weight: " + few(lesser) + ". " + others)
	}
	if kept == nil && others == "" {
		others = "No input moves the predictions."
	}
	return kept, others
}

// few lists some names, and cuts a long list short.
func few(names []string) string {
	const most = 5
	if len(names) > most {
		names = append(slices.Clip(names[:most-1]), "others")
	}
	return words.List(names)
}

// unclearInputs marks those whose every term may be chance, given the others. It is empty for a model that has no tests.
func (s *subject) unclearInputs() map[int]bool {
	const mostCoefficients = 500 // a test takes the cube of their number
	if len(s.fit.Coefficients) > mostCoefficients {
		return nil
	}
	tests, err := s.model.Test()
	if err != nil {
		return nil
	}
	chances := map[string]float64{}
	for _, test := range tests.Tests {
		chances[test.Name] = test.P
	}
	l := s.core.Layout
	least := map[int]float64{} // by input; a term that has no test counts as 0
	for _, term := range l.Terms {
		chance := chances[term.Label]
		if math.IsNaN(chance) {
			chance = 0
		}
		for _, input := range usedBy(l, term) {
			if earlier, found := least[input]; !found || chance < earlier {
				least[input] = chance
			}
		}
	}
	unclear := map[int]bool{}
	for input, chance := range least {
		unclear[input] = chance > likelyChance
	}
	return unclear
}

func usedBy(l *design.Layout, term design.Term) (inputs []int) {
	for _, effect := range term.Effects {
		inputs = append(inputs, l.Uses(effect)...)
	}
	return inputs
}
