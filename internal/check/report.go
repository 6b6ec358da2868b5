package check

import (
	"context"
	"math"

	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/summary"
)

// Report makes the checks, and adds their findings and warnings to a summary. Thorough reads the table again however long it is.
//
// Where that pass is made and finds unequal variance, or autocorrelation in time, another gives
// the errors that hold beside the classic ones.
func (s Subject) Report(ctx context.Context, described *summary.Fit, thorough bool) (err error) {
	pass := thorough || s.cheap()
	if described.Checks, err = s.check(ctx, described.Coefficients, pass); err != nil {
		return err
	}
	described.Warnings = append(described.Warnings, s.binaryNote()...)
	crossed, err := s.lagsAcrossGroups(ctx)
	if err != nil {
		return err
	}
	described.Warnings = append(described.Warnings, crossed...)
	for _, finding := range described.Checks.Findings {
		if finding.Concern {
			described.Warnings = append(described.Warnings, finding.Text)
		}
	}
	pass = pass || described.Checks.Concerned(summary.OverDispersion) // a family's rows are at hand, however many
	if !pass || s.Fit.Regression == nil || s.robust() {
		return nil
	}
	robust, err := s.errorsThatHold(ctx, described.Checks)
	if err != nil || robust.Kind == "" {
		return err
	}
	described.RobustErrors = robust.Kind
	described.Warnings = append(described.Warnings, robust.Warnings...)
	if f := s.Model.Family(); f != nil && f.FixedDispersion() {
		robust.DF = math.Inf(1)
	}
	tests := robust.Tests(s.Fit.Regression.Solution.Estimates, described.Level)
	for j, uncertainty := range tests[len(tests)-len(described.Coefficients):] { // absorbed effects hide the intercept
		if c := &described.Coefficients[j]; described.Family == nil || !math.IsNaN(c.Estimate) {
			c.Robust = &uncertainty
		}
	}
	return nil
}

// errorsThatHold returns those that answer the concerns, or none.
func (s Subject) errorsThatHold(ctx context.Context, checks *summary.Checks) (inference.Errors, error) {
	g := *s.Fit.Regression
	if checks.Concerned(summary.Autocorrelation) {
		// The columns that these need are outside the formula, and must not fail the fit.
		if errors, err := s.relatedErrors(ctx); err == nil && errors.Kind != "" {
			return errors, nil
		}
	}
	switch {
	case !checks.Concerned(summary.UnequalVariance) && !checks.Concerned(summary.OverDispersion):
		return inference.Errors{}, ctx.Err()
	case g.Projected():
		return g.Errors(ctx, inference.Method{Name: "hc1"})
	}
	return inference.BareHC3(ctx, g.Data, g.Solution)
}

// relatedErrors returns those that allow for related neighbours, if the rows are in order of time, and otherwise none.
func (s Subject) relatedErrors(ctx context.Context) (none inference.Errors, err error) {
	const mostColumns = 500 // since these errors take the square of them for each row
	o, err := s.readOrder(ctx)
	if err != nil || !o.timed || s.Layout.Width() > mostColumns {
		return none, err
	}
	method, err := inference.ParseMethod(o.errorsThatHold())
	if err != nil {
		return none, err
	}
	g := *s.Fit.Regression
	if g.Data, err = g.Data.Relating(ctx, method.Related); err != nil {
		return none, err
	}
	return g.Errors(ctx, method)
}
