package gist

import (
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/choose"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

// source is the rows that an error was measured on.
type source int

const (
	ownRows source = iota
	eachLeftOut
	heldOut
	future
	testRows
)

// sources names each, for the plain account and for a statistician.
var sources = [...]struct{ plain, technical string }{
	ownRows:     {"on the rows that it learned from", "the training rows"},
	eachLeftOut: {"on rows that it had not seen", "leaving out each row in turn"},
	heldOut:     {"on rows that it had not seen", "rows that the fit held out"},
	future:      {"on later dates than it had seen", "the latest dates"},
	testRows:    {"on the test rows", "the test rows"},
}

// heldOutScore returns the best score there is on rows that the model did not learn from, or nil.
// A few test rows say less than the folds do, unless the model fails on them.
func (s *subject) heldOutScore() (*summary.Score, source) {
	const fewRows = 30
	switch f := &s.fit; {
	case f.Test != nil && (f.CV == nil || f.Test.Rows >= fewRows || s.failedTest()):
		return f.Test, testRows
	case f.Future != nil:
		return f.CV, future
	}
	return s.fit.CV, heldOut
}

// ownScore returns that of the training rows, or nil unless the sample is of those.
func (s *subject) ownScore() *summary.Score {
	if s.rows == nil || s.rows.Rows != s.fit.Rows {
		return nil
	}
	return s.rows.Score
}

func (s *subject) failedTest() bool {
	if s.fit.Verdict != nil {
		return s.fit.Verdict.Kind == summary.FailedTest
	}
	return choose.FailsTest(&s.fit)
}

// heldOutRMSE returns the error on the fitted scale of a mean that has no held-out score, or NaN.
// It is from rows that the fit kept back, from those behind its intervals, or from leaving out each row in turn.
func (s *subject) heldOutRMSE() (float64, source) {
	f := &s.fit
	switch {
	case f.Family != nil || f.Quantile != nil:
		return math.NaN(), ownRows
	case !math.IsNaN(f.HeldOutRMSE()):
		return f.HeldOutRMSE(), heldOut
	case f.Robust != nil || s.rowsDepend():
		return math.NaN(), ownRows
	case s.core.HeldOut != nil && len(s.core.HeldOut.Sizes) > 0 && f.Weights == "" && f.Sigma == "":
		sizes := s.core.HeldOut.Sizes
		return floats.Norm(sizes, 2) / math.Sqrt(float64(len(sizes))), heldOut
	}
	return f.RMSE * s.leaveOneOutRatio(), eachLeftOut
}

// rowsDepend reports whether a row has others like it, so that to leave it out alone is no test.
func (s *subject) rowsDepend() bool {
	kind, _, _ := strings.Cut(s.fit.StdErrors, ":")
	return kind == "cluster" || kind == "hac" || s.fit.Absorbed != nil || s.core.Forecasts() || s.fit.Checks.NeighboursAlike()
}

// leaveOneOutRatio returns how much the sampled residuals grow if each row is left out of the fit, which divides its own by
// 1 − leverage. It is NaN if the leverages are unknown, or if many rows could not be predicted without themselves.
func (s *subject) leaveOneOutRatio() float64 {
	if s.rows == nil || s.rows.Rows != s.fit.Rows {
		return math.NaN()
	}
	var own, left float64
	var fair, pinned int
	for _, p := range s.rows.Points {
		if p.Outlier {
			continue
		}
		fair++
		if p.Leverage > 1-1e-9 {
			pinned++
			continue
		}
		residual := math.Sqrt(p.Weight) * p.Residual
		own = math.Hypot(own, residual)
		left = math.Hypot(left, residual/(1-p.Leverage))
	}
	switch {
	case 20*pinned > fair:
		return math.NaN()
	case left == 0:
		return 1
	}
	return left / own
}

// A skill is the share of a constant's error that the model removes, on the scale of R². It is NaN if it is unknown.

// skillOf returns that of a score, under the model's own loss.
func (s *subject) skillOf(score *summary.Score) float64 {
	switch {
	case score.Pinball != nil:
		return s.squared(score.Pinball.PseudoRSquared)
	case score.Robust != nil:
		return score.Robust.RSquared
	case score.Deviance != nil:
		return s.squared(score.Deviance.Explained)
	}
	return score.RSquared
}

// squared puts a share of the loss on the scale of R².
// The losses of a quantile and of a yes or a no grow as a miss does, not as its square.
func (s *subject) squared(share float64) float64 {
	if s.fit.Quantile != nil || s.isYesOrNo() {
		return skillFromRatio(1 - share)
	}
	return share
}

// skillFromRatio takes the model's error over a constant's.
func skillFromRatio(ratio float64) float64 { return 1 - ratio*ratio }

// ownSkill is on the training rows. It gives the model no credit for an offset.
func (s *subject) ownSkill() float64 {
	switch f := &s.fit; {
	case f.Family != nil:
		return s.squared(1 - f.Family.Deviance/f.Family.NullDeviance)
	case f.Quantile != nil:
		return s.squared(f.Quantile.PseudoRSquared)
	case f.Forecast != nil && len(f.Forecast.Errors) > 0: // its trend follows each row, noise and all
		return skillFromRatio(f.Forecast.Errors[0].SD / f.ResponseSD)
	case f.Robust != nil && s.ownScore() != nil:
		return s.skillOf(s.ownScore())
	case f.Robust != nil && !math.IsNaN(f.Robust.RSquared):
		return f.Robust.RSquared
	}
	return skillFromRatio(s.fit.RMSE / s.fit.ResponseSD)
}

func (s *subject) heldOutSkill() float64 {
	switch f := &s.fit; {
	case f.CV != nil: // the test rows may span too little for their own mean to be a fair rival
		return s.skillOf(f.CV)
	case f.Test != nil:
		return s.skillOf(f.Test)
	case f.Family != nil:
		constant := f.Family.MeanDeviance * f.Family.NullDeviance / f.Family.Deviance
		return s.squared(1 - f.HeldOutDeviance()/constant)
	}
	held, _ := s.heldOutRMSE()
	return skillFromRatio(held / s.fit.ResponseSD)
}

// skill returns that to expect on new rows. With none held out, it is from Akaike's final prediction error.
func (s *subject) skill() float64 {
	own, held := s.ownSkill(), s.heldOutSkill()
	n, p := float64(s.fit.Rows), s.fit.Parameters
	switch {
	case !math.IsNaN(held) && s.fit.Offset != "":
		return min(held, own)
	case !math.IsNaN(held):
		return held
	case p >= n:
		return math.NaN()
	}
	return 1 - (1-own)*(n+p)/(n-p)*(n-1)/(n+1)
}

// chance returns roughly the probability that inputs with no bearing on the response would do as well. It is NaN if nothing tells.
func (s *subject) chance() float64 {
	f := &s.fit
	if f.Quantile != nil && !math.IsNaN(f.FP) {
		return f.FP
	}
	odds := func(skill float64) float64 { return min(max(skill, 0)/(1-skill), 1e100) }
	slopes, spare := max(f.Parameters-1, 1), float64(f.Rows)-f.Parameters
	statistic := odds(s.ownSkill()) * spare / slopes
	if f.Family != nil {
		dispersion := f.Family.Dispersion
		if f.Family.ResidualDF > 0 {
			dispersion = max(dispersion, f.Family.Pearson/float64(f.Family.ResidualDF))
		}
		statistic = max(f.Family.NullDeviance-f.Family.Deviance, 0) / dispersion / slopes
	}
	own := linear.FTail(statistic, slopes, spare)

	// A model with more parameters than it uses is judged on what it held out, which may be only a fifth of the rows.
	rows := float64(f.Rows) / 5
	if held := linear.FTail(odds(s.heldOutSkill())*rows, 1, rows); held < own || math.IsNaN(own) {
		return held
	}
	return own
}
