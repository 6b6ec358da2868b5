package summary

import (
	"fmt"
	"math"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/base/words"
)

// Smooth is a curve or a surface whose smoothness was chosen, or a random intercept.
type Smooth struct {
	// Term is as the formula has it, such as "s(x)" or "(1 | g)". A smooth by a category has one for each level: "s(x, by=g)[A]".
	Term string `json:"term"`
	// EDF is its effective degrees of freedom. A straight line has 1.
	EDF float64 `json:"edf"`
	// P tests that it is 0: by Wood's (2013) test or, for a random intercept, by the restricted likelihood ratio.
	P float64 `json:"p"`
	// SD is that of a random intercept between its Levels, on the fitted scale. It is NaN for a smooth.
	SD     float64 `json:"sd"`
	Levels int     `json:"levels,omitempty"`
	// ChiSquared is the statistic of the test, on DF degrees of freedom.
	ChiSquared float64 `json:"chi_squared"`
	DF         float64 `json:"df"`

	// Of is the formula's term, with no level.
	Of string `json:"of,omitempty"`
}

// MarshalJSON writes what is undefined as null.
func (s Smooth) MarshalJSON() ([]byte, error) { return nulljson.Marshal(&s) }

// SmoothTable returns a row of titles, and then one for each smooth and random intercept.
func (s Fit) SmoothTable() Table {
	rows := [][]string{{"Smooth term", "Effective df", "p", "SD", "Levels"}}
	columns := 3
	for _, smooth := range s.Smooths {
		row := []string{smooth.Term, fmt.Sprintf("%.2f", smooth.EDF), pValue(smooth.P), "", ""}
		if !math.IsNaN(smooth.SD) {
			row[3], row[4] = words.Number(smooth.SD, usualDigits), words.Whole(smooth.Levels)
			columns = len(row)
		}
		rows = append(rows, row)
	}
	return newTable([]words.Align{words.Left, words.Point, words.Right, words.Point, words.Right}[:columns], rows)
}

// smoothTerms returns those of the formula, each once.
func (s Fit) smoothTerms() (terms []string) {
	for k, smooth := range s.Smooths {
		switch {
		case smooth.Of == "":
			terms = append(terms, smooth.Term)
		case k == 0 || s.Smooths[k-1].Of != smooth.Of:
			terms = append(terms, smooth.Of)
		}
	}
	return terms
}

// size returns the one figure that a comparison shows, and its name.
func (s Smooth) size() (name string, value float64) {
	if math.IsNaN(s.SD) {
		return "Effective df, " + s.Term, s.EDF
	}
	return "SD, " + s.Term, s.SD
}
