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
	if described = subject.Fit.Summarise(subject.Tally, inference, s.Level); err != nil || s.Checks == NoChecks {
		return described, err
	}
	if described.Checks, err = subject.Check(ctx, described.Coefficients, s.Checks == AllChecks || subject.Cheap()); err != nil {
		return described, err
	}
	for _, finding := range described.Checks.Findings {
		if finding.Concern {
			described.Warnings = append(described.Warnings, finding.Text)
		}
	}
	return described, nil
}
