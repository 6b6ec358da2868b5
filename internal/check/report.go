package check

import (
	"context"

	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/summary"
)

// Report makes the checks, and adds their findings and warnings to a summary. Thorough reads the table again however long it is.
//
// Where that pass is made and finds unequal variance, another gives the errors that hold beside the classic ones.
func (s Subject) Report(ctx context.Context, described *summary.Fit, thorough bool) (err error) {
	pass := thorough || s.cheap()
	if described.Checks, err = s.check(ctx, described.Coefficients, pass); err != nil {
		return err
	}
	for _, finding := range described.Checks.Findings {
		if finding.Concern {
			described.Warnings = append(described.Warnings, finding.Text)
		}
	}
	if !pass || !described.Checks.Concerned(summary.UnequalVariance) {
		return nil
	}
	robust, err := inference.BareHC3(ctx, s.Data, s.Fit.Solution)
	if err != nil {
		return err
	}
	described.Warnings = append(described.Warnings, robust.Warnings...)
	for j, uncertainty := range robust.Tests(s.Fit.Solution.Estimates, described.Level) {
		described.Coefficients[j].Robust = &uncertainty
	}
	return nil
}
