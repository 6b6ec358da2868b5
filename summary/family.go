package summary

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

// Family is what a fit of a family adds to its summary. Its statistics follow R's glm and MASS::glm.nb.
type Family struct {
	// Name is binomial, poisson, negbin, gamma or tweedie:POWER.
	Name string `json:"family"`
	Link string `json:"link"`
	// Trials names the column that a binomial response is a count out of. Event is the text that counts as 1.
	Trials string `json:"trials,omitempty"`
	Event  string `json:"event,omitempty"`

	Deviance float64 `json:"deviance"`
	// Pearson is the χ² of the residuals. Like the deviance, it has ResidualDF degrees of freedom, which is 0 for a net.
	Pearson    float64 `json:"pearson_chi_squared"`
	ResidualDF int64   `json:"residual_df"`
	// NullDeviance is that of the intercept and the offsets alone.
	NullDeviance  float64 `json:"null_deviance"`
	LogLikelihood float64 `json:"log_likelihood"` // NaN for the Tweedie family
	// MeanDeviance is the deviance over the sum of the weights and trials, as a [Score] gives it.
	MeanDeviance float64 `json:"mean_deviance"`
	// Dispersion is Pearson's estimate for the gamma and Tweedie families, and otherwise 1.
	Dispersion float64 `json:"dispersion"`
	// Theta is θ in the negative binomial's variance, μ + μ²/θ. It is NaN for the others, and at the Poisson limit.
	Theta         float64 `json:"theta"`
	ThetaStdError float64 `json:"theta_std_error"`

	Separation *Separation `json:"separation,omitempty"`
}

// Separation describes rows that some terms predict perfectly, and only with infinite coefficients.
type Separation struct {
	// Terms have no finite estimate. The others are fitted to the other rows.
	Terms []string `json:"terms"`
	Count int64    `json:"count"`
	// Rows holds the first thousand, each as its position among the table's rows, from 1.
	Rows []int64 `json:"rows"`
}

// Deviance is what a family adds to a [Score].
type Deviance struct {
	// Mean is the weighted mean of the rows' deviances. Under --trials, it is per trial.
	Mean float64 `json:"mean_deviance"`
	// Explained is the share of the deviance about the scored rows' own mean that the predictions remove.
	Explained float64 `json:"deviance_explained"`
	// AUC is the area under the ROC curve of a binomial response, and otherwise NaN.
	AUC float64 `json:"auc"`
}

// The methods of a Family take nil for none.

// statisticName is what a coefficient over its error is called.
func (f *Family) statisticName() string {
	if f == nil || f.estimatesDispersion() {
		return "t"
	}
	return "z"
}

func (f *Family) estimatesDispersion() bool {
	return f.Name == "gamma" || strings.HasPrefix(f.Name, "tweedie")
}

// ratioName says what the exponential of a coefficient is, or "" if it has no meaning.
func (f *Family) ratioName() string {
	switch {
	case f == nil:
		return ""
	case f.Link == "logit":
		return "Odds ratio"
	case f.Link == "cloglog":
		return "Hazard ratio"
	case f.Link != "log":
		return ""
	case f.Name == "binomial":
		return "Risk ratio"
	case f.estimatesDispersion():
		return "Ratio"
	}
	return "Rate ratio"
}

// separates reports whether a term has no finite estimate.
func (f *Family) separates(term string) bool {
	return f != nil && f.Separation != nil && slices.Contains(f.Separation.Terms, term)
}

// leftSide returns the left side of the equation, such as logit P(y) or log E(y).
func (f *Family) leftSide(response string) string {
	if f == nil {
		return response
	}
	mean := "E(" + response + ")"
	switch {
	case f.Event != "":
		mean = "P(" + response + " = " + f.Event + ")"
	case f.Name == "binomial":
		mean = "P(" + response + ")"
	}
	switch f.Link {
	case "identity":
		return mean
	case "inverse":
		return "1/" + mean
	}
	return f.Link + " " + mean
}

// note says what the response counts.
func (f *Family) note(response string) []string {
	switch {
	case f == nil:
	case f.Event != "":
		return []string{fmt.Sprintf("Event: %s is %q", response, f.Event)}
	case f.Trials != "":
		return []string{fmt.Sprintf("Events: %s out of %s", response, f.Trials)}
	}
	return nil
}

// familyStatistics is the rows of the StatisticsTable for a fit of a family.
func (s Fit) familyStatistics() (rows statistics) {
	f := s.Family
	freedom := "on " + words.Count(f.ResidualDF, "degree") + " of freedom"
	if s.Net != nil {
		freedom = ""
	}
	rows.add("Deviance", f.Deviance, 6, freedom)
	remark := ""
	if explained := 1 - f.Deviance/f.NullDeviance; explained >= 0 {
		remark = fmt.Sprintf("of which the terms explain %s%%", words.Number(math.Floor(1e4*explained)/100, 4))
	}
	rows.add("Null deviance", f.NullDeviance, 6, remark)
	if f.estimatesDispersion() {
		rows.add("Dispersion", f.Dispersion, 6, "")
	}
	remark = ""
	if !math.IsNaN(f.ThetaStdError) {
		remark = "std. error " + words.Number(f.ThetaStdError, 4)
	}
	rows.add("Theta", f.Theta, 6, remark)
	if !math.IsNaN(f.LogLikelihood) {
		criteria := ""
		if !math.IsNaN(s.AIC) {
			criteria = fmt.Sprintf("AIC %.2f, BIC %.2f", s.AIC, s.BIC)
		}
		rows.addText("Log-likelihood", fmt.Sprintf("%.2f", f.LogLikelihood), criteria)
	}
	if s.CV != nil || s.Test != nil || s.Net != nil {
		rows.add("Mean deviance", f.MeanDeviance, 6, "on the training rows")
	}
	line := ""
	if s.Net != nil && s.Net.LineDeviance > 0 {
		line = s.Net.against(s.Net.LineDeviance)
	}
	rows.add("Held-out mean deviance", s.HeldOutDeviance(), 6, line)
	rows.addDeviance("CV mean deviance", s.CV)
	rows.addDeviance("Test mean deviance", s.Test)
	rows.addCoverage(s.Test)
	return rows
}

func (rows *statistics) addDeviance(name string, s *Score) {
	if s == nil || s.Deviance == nil {
		return
	}
	remark := fmt.Sprintf("on %s, RMSE %s", words.Count(s.Rows, "row"), words.Number(s.RMSE, 6))
	if !math.IsNaN(s.Deviance.AUC) {
		remark += ", AUC " + share(s.Deviance.AUC)
	}
	rows.addText(name, words.Number(s.Deviance.Mean, 6), remark)
}

// lines are those that a score prints first. The deviance may be nil.
func (d *Deviance) lines() (lines [][]string) {
	if d == nil {
		return nil
	}
	lines = append(lines, []string{"Mean deviance", words.Number(d.Mean, 6)})
	if !math.IsNaN(d.AUC) {
		lines = append(lines, []string{"AUC", share(d.AUC)})
	}
	return lines
}

// noFamily stands in for none, where a figure is wanted.
var noFamily = Family{Deviance: math.NaN(), LogLikelihood: math.NaN(), MeanDeviance: math.NaN(), Theta: math.NaN()}

// meanDeviance is NaN for no score, and for one of no family.
func (s *Score) meanDeviance() float64 {
	if s == nil || s.Deviance == nil {
		return math.NaN()
	}
	return s.Deviance.Mean
}
