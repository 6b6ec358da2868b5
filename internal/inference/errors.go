// Package inference says how far to trust estimates and predictions: by the
// theory of least squares, by sandwiches that assume less, or by held-out residuals.
package inference

import (
	"math"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

// Errors is the standard errors of some estimates. The zero value is none.
type Errors struct {
	StdErrors []float64
	DF        float64 // of their t
	// OwnDF, if set, takes the place of DF for each estimate.
	OwnDF []float64
	// Kind is as --se spells it, such as "cluster:firm" or "hac:4", or "" for the classic ones.
	Kind string
	// Along is set for hac.
	Along *summary.Timeline
	// Covariance gives the errors of fitted values, unless they are the classic ones.
	Covariance *linear.Covariance
	// Wald takes the place of the classic F. Tested is the number of slopes that it tests, which may be 0.
	Wald     float64
	Tested   int
	Warnings []string
}

// Classic returns the errors that assume one variance for all rows, and no correlation.
// That variance is estimated, unless the design knows it.
func Classic(s *linear.Solution) Errors {
	variance, df := s.Layout.Dispersion(s.FramedSSE(), s.ResidualDF())
	return Errors{StdErrors: s.StdErrorsAt(math.Sqrt(variance)), DF: df}
}

// Tests returns, for each estimate, its standard error and what follows from that.
func (e *Errors) Tests(estimates []float64, level float64) []summary.Uncertainty {
	tests := make([]summary.Uncertainty, len(estimates))
	df, critical := e.DF, linear.TCritical(level, e.DF)
	for j, estimate := range estimates {
		if e.OwnDF != nil {
			df = e.OwnDF[j]
			critical = linear.TCritical(level, df)
		}
		stdError := math.NaN()
		if e.StdErrors != nil {
			stdError = e.StdErrors[j]
		}
		tests[j] = NewUncertainty(estimate, stdError, critical, df)
	}
	return tests
}

// NewUncertainty returns the t test of an estimate, and the interval of a critical t.
func NewUncertainty(estimate, stdError, critical, df float64) summary.Uncertainty {
	t := estimate / stdError
	if math.IsInf(t, 0) {
		t = math.NaN()
	}
	reach := critical * stdError
	return summary.Uncertainty{StdError: stdError, T: t, P: linear.TTails(t, df), Low: estimate - reach, High: estimate + reach}
}

// NewCoefficient returns a row of the coefficient table.
func NewCoefficient(term string, estimate float64, u summary.Uncertainty) summary.Coefficient {
	return summary.Coefficient{Term: term, Estimate: estimate, StdError: u.StdError, T: u.T, P: u.P, Low: u.Low, High: u.High}
}

// Table returns the coefficients of a layout, with their errors.
func (e *Errors) Table(l *design.Layout, estimates []float64, level float64) []summary.Coefficient {
	table := make([]summary.Coefficient, len(estimates))
	names := l.Names()
	for j, u := range e.Tests(estimates, level) {
		table[j] = NewCoefficient(names[j], estimates[j], u)
		if e.OwnDF != nil && u.StdError > 0 {
			table[j].DF = e.OwnDF[j]
		}
	}
	return table
}

// Test returns Wald's F for some of a solution's coefficients all being 0, or NaN if there is none.
func (e *Errors) Test(s *linear.Solution, columns []int) float64 {
	covariance := e.Covariance
	if covariance == nil {
		covariance = s.ClassicCovariance()
	}
	var equations []linear.Combination
	for _, j := range columns {
		equations = append(equations, linear.Only(j))
	}
	chiSquared, err := s.Parameters(s.Stable, covariance).Wald(equations)
	if err != nil {
		return math.NaN()
	}
	return chiSquared.Hi / float64(len(columns))
}

// takeFrom sets the standard errors to a sandwich's, and warns of any that rounding has swamped.
func (e *Errors) takeFrom(s *linear.Solution, sandwich *linear.Sandwich) {
	e.StdErrors = sandwich.StdErrors()
	var lost []string
	for j, name := range s.Layout.Names() {
		if math.IsNaN(e.StdErrors[j]) && !math.IsNaN(s.Estimates[j]) {
			lost = append(lost, name)
		}
	}
	if lost != nil {
		e.Warnings = append(e.Warnings, "there is no robust error for "+words.List(lost)+": the columns are so nearly dependent "+
			"that it is lost in rounding; drop a related column, or the rows that lie far from the rest")
	}
}

// complete adds the covariance for intervals, and the test of all the slopes that have an error, if they are at most so many.
func (e *Errors) complete(s *linear.Solution, sandwich *linear.Sandwich, mostTested int) {
	var tested, unknown []int
	for j, stdError := range e.StdErrors {
		switch {
		case math.IsNaN(s.Estimates[j]):
		case math.IsNaN(stdError):
			unknown = append(unknown, j)
		case j > 0 || !s.Layout.Intercept:
			tested = append(tested, j)
		}
	}
	e.Covariance = sandwich.Covariance(e.DF, unknown)
	if len(tested) <= mostTested {
		e.Wald, e.Tested = sandwich.Wald(tested), len(tested)
	}
}

// scores multiplies framed residuals by their rows' weights, scaled as in the moments.
func scores(l *design.Layout, residuals []float64, block *design.Rows) []float64 {
	if block.Weights != nil {
		kernel.Centre(residuals, residuals, math.Ldexp(1, l.WeightExponent), 0)
		kernel.Multiply(residuals, residuals, block.Weights)
	}
	return residuals
}

// FromSandwich returns the errors of a solution's coefficients under any sandwich.
func FromSandwich(s *linear.Solution, sandwich *linear.Sandwich, df float64) Errors {
	errors := Errors{DF: df}
	errors.takeFrom(s, sandwich)
	errors.complete(s, sandwich, math.MaxInt)
	return errors
}
