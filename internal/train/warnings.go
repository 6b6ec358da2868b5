package train

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/dataset"
	"github.com/regress/regress/internal/descent"
	"github.com/regress/regress/internal/words"
)

// warnings returns what a user should know about the fit's rows and columns.
func (f *Fit) warnings(tally *dataset.Tally) []string {
	l := f.Model.Layout
	warnings := slices.Concat(tally.Warnings("left out"), levelWarnings(l), f.dependenceWarnings(tally.Rows), f.advice)
	if f.Solution != nil && f.Freedom == 0 {
		warnings = append(warnings, fmt.Sprintf(
			"the model interpolates: with %s for %s it passes through every point, so it is over-fitted and its error cannot be judged; use fewer terms, a penalty or more rows",
			words.Count(l.Width(), "coefficient"), words.Count(tally.Rows, "row")))
	}
	if f.Run.Stop == string(descent.EpochLimit) && f.Net == nil {
		warnings = append(warnings, "the solver reached its limit on epochs before it converged; raise --epochs, or use --solver exact")
	}
	if f.Lasso > 0 && !f.Run.Converged {
		warnings = append(warnings, "the lasso stopped short of its optimum, because its columns are too nearly dependent; add a small --ridge")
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
		if len(warnings) == explained || kept == rows && f.Solution != nil { // with no rows to spare, it depends on everything
			rest = append(rest, names[column])
			continue
		}
		var earlier []string
		if f.Solution != nil {
			for _, j := range f.Solution.Dependence(column) {
				earlier = append(earlier, names[j])
			}
		}
		reason := "it is constant"
		if earlier != nil {
			reason = "it depends on " + words.List(earlier)
		} else if strings.Contains(names[column], "]:") {
			reason = "it is constant, as when no row has that combination"
		}
		warnings = append(warnings, fmt.Sprintf("left out %s: %s", names[column], reason))
	}
	if rest != nil {
		warnings = append(warnings, "left out "+words.List(rest)+": on these rows, earlier columns determine them")
	}
	return warnings
}
