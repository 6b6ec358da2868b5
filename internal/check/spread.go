package check

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/summary"
)

// unequalSpread tests the residuals' sizes along the fitted values, which the
// trends follow. With a pass, robust errors are printed beside the classic ones.
func (s Subject) unequalSpread(trends *smoother, sizes []float64, df float64, pass bool) summary.Finding {
	share := trends.share(sizes, 2)
	smooth := trends.fit(sizes, 2)
	rising := trends.rises(sizes)
	slices.Sort(smooth)
	low, high := smooth[len(smooth)/10], smooth[len(smooth)-1-len(smooth)/10]
	finding := summary.Finding{Name: summary.UnequalVariance, Statistic: high / max(low, high/100)}
	finding.P = explainedP(share, min(trends.degree, 2), df)
	finding.Text = fmt.Sprintf("the residuals' spread varies %s-fold with the fitted values", words.Number(finding.Statistic, 2))
	if unequal := finding.P < chance && finding.Statistic > 2.1; !unequal {
		finding.Text += ", " + harmless(finding)
		return finding
	}
	finding.Concern = (s.Fit.Regression != nil || s.Fit.Pooled) && !s.robust()
	finding.Text += " (unequal variance), so "
	switch {
	case finding.Concern && s.Fit.Pooled:
		finding.Text += "the standard errors are off, which --se hc1 mends; "
	case finding.Concern && pass:
		finding.Text += "the classic standard errors are off, but the robust ones beside them hold; "
	case finding.Concern && s.Fit.Regression.Projected():
		finding.Text += "the standard errors are off, which --se hc1 mends; "
	case finding.Concern:
		finding.Text += "the standard errors are off, which --se hc3 mends; "
	}
	if s.Model.Spread != nil {
		finding.Text += "classic "
	}
	finding.Text += "prediction intervals are too narrow for some rows and too wide for others"
	if rising && s.suitsLog() {
		finding.Text += ", which the log of the response may mend"
	}
	return finding
}

// loggedName matches a column such as logwage or price_ln.
var loggedName = regexp.MustCompile(`(?i)(^|[^a-z])(log|ln)`)

// suitsLog reports whether the response is a plain, positive column, over a range in which a logarithm bends.
func (s Subject) suitsLog() bool {
	l := s.Layout
	if !l.Target().IsColumn() || loggedName.MatchString(l.Target().Label) || s.twoValued() {
		return false
	}
	extent := s.Tally.Extents[s.responseInput()]
	return extent.Low > 0 && extent.High > 2*extent.Low
}

// responseInput returns the position among the rules' inputs of the response's first column.
func (s Subject) responseInput() int {
	l := s.Layout
	return slices.Index(s.Rules.Inputs, l.Inputs[l.Target().Uses()[0]])
}

// twoValued reports whether the response is an indicator, such as 0 or 1.
func (s Subject) twoValued() bool {
	input := s.responseInput()
	extent := s.Tally.Extents[input]
	between := func(y float64) bool { return y != extent.Low && y != extent.High }
	return len(s.Layout.Target().Uses()) == 1 && !slices.ContainsFunc(s.Sample.Numbers[input], between)
}
