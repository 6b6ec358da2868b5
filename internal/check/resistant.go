package check

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/summary"
)

// resists reports whether the fit has a robust loss. Its summary lists the outliers, so the checks are of the other rows.
func (s Subject) resists() bool { return s.Fit.Summary.Robust != nil }

// withoutLost takes the rows that lost their weight out of some axes, and returns the other residuals.
func (s Subject) withoutLost(axes []axis, residuals []float64) []float64 {
	if !s.resists() {
		return residuals
	}
	var kept []int32
	for r, residual := range residuals {
		if !s.Fit.Summary.Robust.Lost(residual, 1) {
			kept = append(kept, int32(r))
		}
	}
	if len(kept) < len(residuals)/4 { // the sample is unlike the table
		return residuals
	}
	for a := range axes {
		axes[a].values = design.Gather(axes[a].values, axes[a].values, kept)
	}
	return design.Gather(residuals, residuals, kept)
}

// compareRobust adds, to the first concern about a few rows, how much a robust fit differs from this one of least squares.
func (s Subject) compareRobust(ctx context.Context, checks *summary.Checks) error {
	i := slices.IndexFunc(checks.Findings, func(f summary.Finding) bool {
		return f.Concern && (f.Name == summary.Influence || f.Name == summary.Outlier)
	})
	if i < 0 || s.Resistant == nil || s.Fit.Solution == nil {
		return nil
	}
	if !s.affordsRobust() {
		checks.Findings[i].Text += "; --loss huber resists outliers"
		return nil
	}
	data, err := s.Cached(ctx)
	if err != nil {
		return err
	}
	defer data.Close()
	result, err := s.Resistant.Fit(ctx, data, fit.Job{Rough: !s.SampleIsAll()})
	if err != nil {
		return err
	}
	checks.Robust = s.Fit.Solution.At(fit.AsLinear(result.Fitted).Stable).Estimates
	checks.Findings[i].Text += "; " + s.difference(checks.Robust)
	return nil
}

// affordsRobust reports whether its search takes no more than about a second. Its passes take a few times as long as the check's did.
func (s Subject) affordsRobust() bool {
	const mostColumns = 100
	return s.Fit.Solution.Rank <= mostColumns
}

// difference names the coefficient that the robust fit moves by the most standard errors. That is the intercept only if there is no other.
func (s Subject) difference(robust []float64) string {
	own, stdErrors := s.Fit.Solution.Estimates, s.Fit.Solution.StdErrors()
	furthest, most := 0, math.Inf(-1)
	for j := range own {
		distance := math.Abs(robust[j]-own[j]) / stdErrors[j]
		if distance > most || furthest == 0 && s.Layout.Intercept && !math.IsNaN(distance) {
			furthest, most = j, distance
		}
	}
	return fmt.Sprintf("a robust fit (--loss mm) differs most in %s: %s against %s here, %s standard errors apart",
		s.Layout.Names()[furthest], words.Number(robust[furthest], 3), words.Number(own[furthest], 3), words.Number(most, 2))
}
