package summary

import (
	"slices"

	"github.com/regress/regress/internal/base/words"
)

// crowded is the number of coefficients from which a term of categories takes one line of a table.
const crowded = 100

const foldNote = "A term of 100 coefficients or more takes one line; --all-levels lists them."

// Unfolded returns the summary whose tables list every coefficient, however many levels a category has.
func (s Fit) Unfolded() Fit {
	s.Coefficients = slices.Clone(s.Coefficients)
	for j := range s.Coefficients {
		s.Coefficients[j].Of = ""
	}
	return s
}

// Unfolded is [Fit.Unfolded] for the best model, or for that of each group.
func (s Selection) Unfolded() Selection {
	s.Best = s.Best.Unfolded()
	if s.Groups == nil {
		return s
	}
	s.Groups = new(*s.Groups)
	s.Groups.Groups = slices.Clone(s.Groups.Groups)
	for k, g := range s.Groups.Groups {
		if g.Fit != nil {
			s.Groups.Groups[k].Fit = new(g.Fit.Unfolded())
		}
	}
	return s
}

// folds counts the coefficients of each term of categories.
type folds map[string]int

func foldsOf(coefficients []Coefficient) folds {
	f := folds{}
	for _, c := range coefficients {
		if c.Of != "" {
			f[c.Of]++
		}
	}
	return f
}

func (f folds) hides(c Coefficient) bool { return f[c.Of] >= crowded }

// size stands where a folded term's estimate would.
func (f folds) size(term string) string { return words.Count(f[term], "estimate") }
