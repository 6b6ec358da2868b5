package check

import (
	"context"
	"fmt"
	"math"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// A family's residuals are Pearson's. They are skewed by nature, and spread as the family says, so they are
// not searched for outliers or for unequal variance. Where the family fixes their spread, that is checked.

// checkFamily is checkResiduals under a family.
func (s Subject) checkFamily(ctx context.Context, checks *summary.Checks, pass bool) error {
	axes, residuals, err := s.sampleResiduals()
	if err != nil {
		return err
	}
	heldBack := s.Fit.Shrunk && s.Fit.Summary.Chosen == nil // the link bends the trend that a heavy penalty leaves
	if !s.Fit.Flexible && !heldBack {
		reach := surprising * s.pearsonSD()
		for r := range residuals {
			residuals[r] = min(max(residuals[r], -reach), reach)
		}
		checks.Findings = s.shapes(axes, residuals, pass)[:1]
	}
	if s.fixesSpread() {
		checks.Findings = append(checks.Findings, s.overDispersion(axes[0].values))
	}
	if !s.Rereadable() {
		return nil
	}
	return s.sequence(ctx, checks, pass)
}

// surprising is the most standard deviations that a residual counts for in a trend, so that one rare event makes none.
const surprising = 4

// pearsonSD returns the spread of the residuals.
func (s Subject) pearsonSD() float64 {
	return math.Sqrt(s.Fit.Summary.Family.Pearson / s.Fit.ResidualDF)
}

// fixesSpread reports whether the mean gives the variance, and the response could belie that. One of 0 or 1 cannot.
func (s Subject) fixesSpread() bool {
	return s.Model.Family().Name == family.Poisson || s.Layout.Trials != ""
}

// overDispersion compares Pearson's χ² with its degrees of freedom, given the sample's linear predictors.
//
// Rare events make a squared residual vary by more than a normal one's 2, so the χ² is taken to have fewer of them.
func (s Subject) overDispersion(predictors []float64) summary.Finding {
	f := s.Model.Family()
	var variance float64
	trials := s.Rules.Position(design.Input{Name: s.Layout.Trials, Kind: table.Number})
	for r, eta := range predictors {
		mean := f.Link.Mean(eta)
		excess := 1 / mean
		if s.Layout.Trials != "" {
			excess = (1/(mean*(1-mean)) - 6) / s.Sample.Numbers[trials][r]
		}
		variance += (2 + min(excess, s.Fit.ResidualDF)) / float64(len(predictors))
	}
	ratio := s.Fit.Summary.Family.Pearson / s.Fit.ResidualDF
	finding := summary.Finding{Name: summary.OverDispersion, Statistic: ratio}
	finding.P = linear.FTail(ratio, s.Fit.ResidualDF*2/max(variance, 2), math.Inf(1))
	finding.Text = fmt.Sprintf("the residuals' variance is %s times what the %s family allows", words.Number(ratio, 3), f.Name)
	if spread := finding.P < chance && ratio > 1.2; !spread {
		if ratio > 1 {
			finding.Text += ", " + harmless(finding)
		}
		return finding
	}
	finding.Concern = s.Fit.Regression != nil && !s.robust()
	finding.Text += " (over-dispersion), so "
	if finding.Concern {
		finding.Text += "the classic standard errors are too small, but the robust ones beside them hold; "
	}
	finding.Text += "prediction intervals are too narrow"
	if f.Name == family.Poisson {
		finding.Text += ", which --family negbin may mend"
	}
	return finding
}

// workingTheory returns that of the last step of a family's fit, which gives leverage and influence, or nil if there is none.
func (s Subject) workingTheory() *inference.Theory {
	g := s.Fit.Regression
	if g == nil || g.Projected() || s.Fit.Summary.Family.Separation != nil {
		return nil
	}
	statistics := s.Fit.Statistics
	statistics.ResidualSD = s.pearsonSD()
	if s.Model.Family().FixedDispersion() {
		statistics.ResidualSD = max(statistics.ResidualSD, 1)
	}
	return inference.NewTheory(g.Solution, statistics)
}

// binaryNote returns the advice for a response of 0 and 1 that is fitted by squared errors, or nil.
func (s Subject) binaryNote() []string {
	l := s.Layout
	if s.Model.Family() != nil || s.Sample == nil || l.Response.Transformed() || l.Offset >= 0 || !l.Target().IsColumn() {
		return nil
	}
	if extent := s.Tally.Extents[s.responseInput()]; extent.Low != 0 || extent.High != 1 || !s.twoValued() || s.Tally.Rows < 4 {
		return nil
	}
	return []string{fmt.Sprintf("the response %s is 0 or 1, and this fit's predictions may leave that range; "+
		"for probabilities, add --family binomial", read.Quote(l.Target().Label))}
}
