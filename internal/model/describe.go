package model

import (
	"strings"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/summary"
)

// Describe adds to a summary what follows from the model, and so is not saved with it.
func Describe(l *design.Layout, fitted fit.Fitted, s *summary.Fit) {
	fitted.Describe(s)
	if len(l.Categories) == 0 {
		return
	}
	// The coefficients are in the order of the columns, though a kind may leave some out.
	names, rest := l.Names(), s.Coefficients
	for e := range l.Effects {
		for column := l.Starts[e]; column < l.Starts[e+1] && len(rest) > 0; column++ {
			if rest[0].Term == names[column] {
				rest[0].Of = withoutLevels(l, e, column, names[column])
				rest = rest[1:]
			}
		}
	}
}

// withoutLevels takes a column's name, such as city[Seoul]:x, to its term, city:x. It returns "" for a term of numbers.
func withoutLevels(l *design.Layout, effect, column int, name string) string {
	categories := l.Groups[l.Effects[effect].Group].Categories
	if len(categories) == 0 {
		return ""
	}
	for k, level := range l.Cell(column, effect) {
		category := l.Categories[categories[k]].Name
		name = strings.Replace(name, category+"["+level+"]", category, 1)
	}
	return name
}
