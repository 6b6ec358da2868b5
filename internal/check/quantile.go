package check

import (
	"context"

	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/summary"
)

// checkQuantile is checkResiduals for the fit of a quantile, which assumes nothing of the residuals but how many are negative.
// So it examines only their signs: unequal spread, skew and outlying responses are no faults.
func (s Subject) checkQuantile(ctx context.Context, checks *summary.Checks, pass bool) error {
	// fewest is the sampled rows on the rarer side under which a chance run of them would pass for a pattern.
	const fewest = 15
	q := s.Fit.Summary.Quantile
	rarer := min(q.Below, 1-q.Below-q.On)
	tied := q.On*float64(s.Tally.Rows) > 3*s.Fit.Summary.Parameters && q.On > rarer/10 // the signs then depend on where the ties are
	if rarer*float64(s.Sample.Len()) >= fewest && !tied {
		axes, signs, err := s.sampleResiduals()
		if err != nil {
			return err
		}
		checks.Findings = s.shapes(axes, signs, pass)[:1]
		if s.Rereadable() {
			if err := s.sequence(ctx, checks, false); err != nil {
				return err
			}
		}
	}
	s.blameStray(checks, false)
	return nil
}

// ofQuantile reports whether the fit is of one.
func (s Subject) ofQuantile() bool { return s.Fit.Summary.Quantile != nil }

// residuals appends those of a scorer's rows. Those of a quantile τ are τ − [residual < 0], whose mean is 0.
func (s Subject) residuals(dst []float64, scorer *model.Evaluator) []float64 {
	from := len(dst)
	dst = scorer.Residuals(dst)
	if !s.ofQuantile() {
		return dst
	}
	share := s.Fit.Summary.Quantile.Quantile
	if s.Layout.Reverses() {
		share = 1 - share
	}
	for r := from; r < len(dst); r++ {
		sign := share
		if dst[r] < 0 {
			sign--
		}
		dst[r] = sign
	}
	return dst
}
