package choose

import (
	"slices"
	"strings"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
)

// mostLevelSums bounds the sums that a variant keeps for each fold, between a large category's columns and the others.
// One that keeps no more than the formula itself is within it.
const mostLevelSums = 1 << 18

// addForLevels adds the variants of a formula that is too wide for the others only because of one category.
// A random intercept shrinks its levels as a ridge would, but each by its own rows, and with no path of penalties to follow.
// It reports whether it added one.
func (l *ladder) addForLevels(response term, layout *design.Layout) bool {
	largest := slices.IndexFunc(l.terms, func(t term) bool { return layout.Width()-l.widthOf(response, t) < widest })
	if largest < 0 || linear.DenseColumns(layout) > widest || !l.base.Design.Intercept {
		return false
	}
	category := l.terms[largest].text
	others := *l
	others.terms = slices.Delete(slices.Clone(l.terms), largest, largest+1)
	with := func(spell func(term) string, last string) string {
		return response.text + " ~ " + strings.TrimPrefix(others.sum(spell)+" + "+last, " + ")
	}
	plain := func(t term) string { return t.text }
	random := "(1 | " + category + ")"

	l.levelSums = max(mostLevelSums, (together(layout)+1)*(layout.Width()+2))
	before := len(l.entries)
	l.add("as given, with shrunken levels", with(plain, random), penalties{})
	added := len(l.entries) > before
	if smooth := others.smoother(); smooth != nil {
		l.add("smooths, with shrunken levels", with(smooth, random), penalties{})
	}
	if len(others.terms) > 0 {
		l.add("slopes for each level", response.text+" ~ ("+others.sum(plain)+") * "+category, penalties{})
	}
	return added
}

// widthOf returns the columns of a term alone, or 0 if it has no layout.
func (l *ladder) widthOf(response, t term) int {
	recipe := l.base.Design.Recipe
	recipe.Formula, recipe.Dot = response.text+" ~ "+t.text, nil
	d, err := design.New(recipe)
	if err != nil {
		return 0
	}
	layout, err := l.Survey.Layout(d)
	if err != nil {
		return 0
	}
	return layout.Width() - 1
}

// tooCostly reports whether a variant would take too long, or too much memory.
func (l *ladder) tooCostly(layout *design.Layout, p penalties) bool {
	if l.levelSums == 0 {
		return layout.Width() > widest || l.slow(layout.Width(), p)
	}
	return together(layout) > widest || together(layout)*layout.Width() > l.levelSums || l.slow(together(layout), p)
}

// together returns about how many columns a row or a level takes part in.
func together(layout *design.Layout) int {
	return max(linear.DenseColumns(layout), len(layout.Effects))
}
