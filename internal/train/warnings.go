package train

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/num/linear"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/rows/dataset"
)

// warnings returns what a user should know about the fit's rows and columns.
func (f *Fit) warnings(tally *dataset.Tally) []string {
	l := f.Model.Layout
	warnings := slices.Concat(tally.Warnings("left out"), levelWarnings(l), f.dependenceWarnings(tally.Rows), f.advice)
	if f.Solution != nil && f.ResidualDF == 0 {
		warnings = append(warnings, fmt.Sprintf(
			"the model interpolates: with %s for %s it passes through every point, so it is over-fitted and its error cannot be judged; use fewer terms, a penalty or more rows",
			words.Count(l.Width(), "coefficient"), words.Count(tally.Rows, "row")))
	}
	if f.Run.Stop == string(descent.EpochLimit) && f.Net == nil {
		warnings = append(warnings, "the solver reached its limit on epochs before it converged; raise --epochs, or use --solver exact")
	}
	if f.Run.Stop == string(descent.EpochsDone) && f.Run.Epochs > 0 && f.RMSE > 1.01*f.ResponseSD {
		warnings = append(warnings, "the run ended far from the minimum, with a fit that is worse than a constant; "+
			"leave out --lr and --epochs to run until it converges")
	}
	if f.Lasso > 0 && !f.Run.Converged {
		warnings = append(warnings, "the lasso is too small to be told from rounding on columns this nearly dependent, "+
			"so it may be short of its optimum; raise --lasso, or leave it out")
	}
	return warnings
}

func (f *Fit) dependenceWarnings(rows int64) (warnings []string) {
	const explained = 5
	var names, rest []string
	var kept int64
	for column, estimate := range f.Estimates {
		if !math.IsNaN(estimate) {
			kept++
			continue
		}
		if names == nil {
			names = f.Model.Layout.Names()
		}
		if len(warnings) == explained || kept == rows && f.dependent != nil { // with no rows to spare, it depends on everything
			rest = append(rest, names[column])
			continue
		}
		warnings = append(warnings, fmt.Sprintf("left out %s: %s", names[column], f.whyLeftOut(column, names)))
	}
	if rest != nil {
		warnings = append(warnings, "left out "+words.List(rest)+": on these rows, the other columns determine them")
	}
	return warnings
}

func (f *Fit) whyLeftOut(column int, names []string) string {
	l := f.Model.Layout
	var columns, absorbing []string
	if f.dependent != nil {
		for _, j := range f.dependent.Dependence(column) {
			if !linear.Absorbs(l, l.EffectOf(j), l.EffectOf(column)) {
				columns = append(columns, names[j])
			} else if name := strings.Join(l.CategoriesOf(l.EffectOf(j)), ":"); !slices.Contains(absorbing, name) {
				absorbing = append(absorbing, name)
			}
		}
	}
	switch {
	case absorbing != nil:
		return "it cannot be told from " + words.List(append(absorbing, columns...)) + ", whose levels account for it, so it has no estimate"
	case columns != nil:
		return "it depends on " + words.List(columns)
	case strings.Contains(names[column], "]:"):
		return "it is constant, as when no row has that combination"
	}
	return "it is constant"
}
