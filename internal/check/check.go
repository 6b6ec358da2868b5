// Package check diagnoses a fit from its residuals.
//
// A check raises a concern only if its finding is both beyond chance and large
// enough to matter, so a sound fit is quiet however many rows it has.
package check

import (
	"context"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// chance is the p-value under which a finding is not put down to chance.
const chance = 0.001

// Subject is a final fit.
type Subject struct {
	*rows.Data
	Fit   *fit.Result
	Model *model.Model
	// Selected says that it has won a comparison on these folds, so select is no advice.
	Selected bool
	// Resistant, if set, makes the robust fit that a least-squares one with influential rows is compared with.
	Resistant fit.Estimator
}

// robust reports whether the standard errors allow for unequal variance.
func (s Subject) robust() bool { return s.Fit.Summary.StdErrors != "" }

// cheap reports whether another pass, with leverages, takes no more than some tens of milliseconds.
func (s Subject) cheap() bool {
	n, width := s.Tally.Seen(), int64(s.Layout.Width())
	return s.Rereadable() && n <= 100_000 && n*int64(len(s.Table.Names())) <= 1<<21 && n*width*width <= 1<<29
}

// check makes the checks that need only a sample of the rows and, if asked,
// those that need another pass. Unasked, it reads only the head of the table
// again, unless it sees the signs of a wild row.
func (s Subject) check(ctx context.Context, coefficients []summary.Coefficient, pass bool) (*summary.Checks, error) {
	checks := &summary.Checks{Findings: []summary.Finding{}}
	checkResiduals := s.checkResiduals
	if s.Fit.Summary.Family != nil {
		checkResiduals = s.checkFamily
	}
	if s.ofQuantile() {
		checkResiduals = s.checkQuantile
	}
	if s.hasInformativeResiduals() {
		if err := checkResiduals(ctx, checks, pass); err != nil {
			return checks, err
		}
	}
	if s.Layout.Intercept && len(coefficients) > 2 {
		checks.Inflation = s.inflation()
	}
	if checks.Inflation != nil {
		checks.Findings = append(collinearity(s.Layout, checks, coefficients), checks.Findings...)
	}
	return checks, nil
}

// inflation returns the variance inflation factors of an exact fit, under a family's working weights, or nil.
func (s Subject) inflation() []float64 {
	switch sum, f := fit.AsLinear(s.Fit.Fitted), s.Fit.Summary.Family; {
	case s.Fit.Solution != nil:
		return s.Fit.Solution.Inflation(s.Moments.System(nil))
	case s.ofQuantile():
		return s.Solve(nil).Inflation(s.Moments.System(nil))
	case f != nil && f.Separation == nil && s.Fit.Regression != nil && sum != nil:
		return s.Fit.Regression.Solution.Inflation(sum.Moments.System(s.Layout))
	}
	return nil
}

// hasInformativeResiduals is false for a perfect fit, whose residuals are rounding,
// for too few rows, for a run that was cut short, for a fit to sums alone, and for a forecast, which follows its past only coarsely.
func (s Subject) hasInformativeResiduals() bool {
	perfect := s.Fit.RMSE <= 1e-9*s.Fit.ResponseSD || s.Fit.RMSE == 0
	if robust := s.Fit.Summary.Robust; robust != nil {
		perfect = robust.Scale == 0
	}
	return !perfect && !s.Model.Forecasts() && s.Fit.ResidualDF >= 5 && s.Fit.Summary.Solver.Converged && s.Sample != nil && s.Sample.Len() > 0
}

func (s Subject) checkResiduals(ctx context.Context, checks *summary.Checks, pass bool) error {
	suspect := false
	if !s.Fit.Flexible && !s.Fit.Endogenous { // the first finds its own curves, and has no standard errors
		axes, residuals, err := s.sampleResiduals()
		if err != nil {
			return err
		}
		suspect = !pass && !s.resists() && s.affordsPass() && s.suspectsWildRow(residuals)
		checks.Findings = s.shapes(axes, residuals, pass)
	}
	whole := pass || suspect
	if whole || s.Rereadable() {
		if err := s.sequence(ctx, checks, whole); err != nil {
			return err
		}
	}
	switch {
	case !s.resists():
		s.blameStray(checks, whole)
	case s.Fit.Summary.Robust.Misled:
		excuseShapes(checks)
	}
	return s.compareRobust(ctx, checks)
}

// affordsPass reports whether another pass, with leverages, takes no more than about a second.
func (s Subject) affordsPass() bool {
	rows, width := float64(s.Tally.Seen()), float64(s.Layout.Width())
	return s.Rereadable() && rows*float64(len(s.Table.Names())) <= 1<<27 && rows*width*width <= 1<<33
}

// shuffled reports whether the fit is validated on folds that part neighbouring rows.
func (s Subject) shuffled() bool { return (s.Validate || s.Selected) && s.Shuffles() }

// explainedP returns the p-value of so many columns explaining a share of the variance.
func explainedP(share float64, columns int, df float64) float64 {
	df -= float64(columns)
	if df < 1 || columns == 0 {
		return 1
	}
	explained := share / float64(columns)
	unexplained := max(1-share, 1e-15) / df
	return linear.FTail(explained/unexplained, float64(columns), df)
}
