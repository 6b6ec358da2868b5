package ask

import (
	"fmt"
	"math"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/summary"
)

// method names how a model was fitted. A line and a curve are both fitted by least squares.
func method(s *summary.Fit) string {
	return strings.Replace(s.Title, "Nonlinear least", "Least", 1)
}

// compareSquares is the test of the extra sum of squares, as R's anova makes it for two curves.
// No formula tells whether one curve is a special case of another, so that is left to the user.
func (t *tester) compareSquares(small, large Subject) (summary.Tests, error) {
	a, b := small.Fit, large.Fit
	switch {
	case a.StdErrors != "" || b.StdErrors != "" || large.Theory() == nil || method(b) != "Least squares":
		return summary.Tests{}, fmt.Errorf("%w: curves are compared by their sums of squares, which needs least squares and the classic errors; "+
			"test a hypothesis on the larger one's parameters", ErrNotNested)
	case a.Rank == b.Rank:
		return summary.Tests{}, fmt.Errorf("%w: each has %s; compare them by their AIC, or with select",
			ErrNotNested, words.Count(a.Rank, "parameter"))
	case b.SSE > a.SSE*(1+1e-9):
		return summary.Tests{}, fmt.Errorf("%w: the one with more parameters fits worse; compare them by their AIC, or with select", ErrNotNested)
	}
	variance := b.ResidualSD * b.ResidualSD
	if large.Layout.Sigma {
		variance = 1
	}
	test := summary.Test{Name: b.Formula, DF: b.Rank - a.Rank, Estimate: math.NaN(), StdError: math.NaN()}
	t.conclude(&test, max(a.SSE-b.SSE, 0)/variance)
	t.Smaller, t.Tests.Tests = a.Formula, []summary.Test{test}
	t.Warnings = append(t.Warnings,
		"the test holds only if the smaller model is a special case of the larger, which cannot be checked for a curve")
	return t.Tests, nil
}
