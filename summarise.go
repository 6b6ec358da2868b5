package regress

import (
	"context"

	"github.com/regress/regress/internal/check"
	"github.com/regress/regress/summary"
)

// summarise describes a fit, with the standard errors and the checks that the spec asks for.
func (s *Spec) summarise(ctx context.Context, subject check.Subject) (described summary.Fit, err error) {
	inference := subject.Fit.Classic()
	if s.cluster() != "" {
		inference, err = subject.Clustered(ctx)
	} else if subject.Robust {
		inference, err = subject.HC3(ctx)
	}
	if err != nil {
		return described, err
	}
	subject.Fit.Model.Covariance = inference.Covariance
	described = subject.Fit.Summarise(subject.Tally, inference, s.Level)
	if s.Checks == NoChecks {
		return described, nil
	}
	pass := s.Checks == AllChecks || subject.Cheap()
	if described.Checks, err = subject.Check(ctx, described.Coefficients, pass); err != nil {
		return described, err
	}
	for _, finding := range described.Checks.Findings {
		if finding.Concern {
			described.Warnings = append(described.Warnings, finding.Text)
		}
	}
	if !pass || !described.Checks.Concerned(summary.UnequalVariance) || subject.Fit.Solution == nil || subject.Robust {
		return described, nil
	}
	robust, err := subject.HC3Errors(ctx)
	if err != nil {
		return described, err
	}
	for j, uncertainty := range robust.Tests(subject.Fit.Estimates, s.Level) {
		described.Coefficients[j].Robust = &uncertainty
	}
	return described, nil
}
