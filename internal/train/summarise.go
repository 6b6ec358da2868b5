package train

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
)

// Inference is the standard errors of a fit's estimates, and their degrees of freedom.
type Inference struct {
	StdErrors  []float64 // nil if there are none
	ResidualDF float64
	// Kind is "" for the classic ones.
	Kind string
	// Covariance gives the errors of fitted values, unless they are the classic ones.
	Covariance *linear.Covariance
	// Wald takes the place of the classic F. It tests so many slopes, or none.
	Wald     float64
	Tested   int
	Warnings []string
}

// Tests returns, for each estimate, its standard error and what follows from that.
func (i *Inference) Tests(estimates []float64, level float64) []summary.Uncertainty {
	tests, critical := make([]summary.Uncertainty, len(estimates)), linear.TCritical(level, i.ResidualDF)
	for j, estimate := range estimates {
		stdError := math.NaN()
		if i.StdErrors != nil {
			stdError = i.StdErrors[j]
		}
		t := estimate / stdError
		if math.IsInf(t, 0) {
			t = math.NaN()
		}
		reach := critical * stdError
		tests[j] = summary.Uncertainty{StdError: stdError, T: t, P: linear.TTails(t, i.ResidualDF), Low: estimate - reach, High: estimate + reach}
	}
	return tests
}

// Classic returns the inference of least squares, or none for another kind of fit.
func (f *Fit) Classic() Inference {
	if f.Solution == nil {
		return Inference{}
	}
	return Inference{StdErrors: f.Solution.StdErrors(), ResidualDF: f.ResidualDF}
}

// Summarise describes a fit to the rows that the tally counted.
func (f *Fit) Summarise(tally *dataset.Tally, inference Inference, level float64) summary.Fit {
	l := f.Model.Layout
	s := summary.Fit{
		Formula: l.Formula, Rows: tally.Rows, RowsDropped: tally.Losses.Rows,
		SSE: f.SSE, RMSE: f.RMSE, ResidualSD: f.ResidualSD, RSquared: f.RSquared, AdjRSquared: f.AdjRSquared,
		F: f.F, FP: f.FP, AIC: f.AIC, BIC: f.BIC, Ridge: f.Ridge, Lasso: f.Lasso, Solver: f.Run,
		Response: l.Target().Label, ResponseSD: f.ResponseSD, Intercept: l.Intercept, Weights: l.Weights, Level: level,
		Parameters: f.Parameters, StdErrors: inference.Kind, Chosen: f.Chosen, Baselines: baselines(l), Reading: tally.Notes,
		Warnings: append(append([]string{}, f.warnings(tally)...), inference.Warnings...),
	}
	if l.Response.Transformed() {
		s.Quantity = l.Response.Quantity.Label
	}
	if inference.Kind != "" {
		s.F, s.FP = math.NaN(), math.NaN() // it assumes what robust errors do not
	}
	if inference.Tested > 0 && !math.IsNaN(inference.Wald) {
		s.F, s.FP = inference.Wald, linear.FTail(inference.Wald, float64(inference.Tested), inference.ResidualDF)
		s.WaldDF = []int64{int64(inference.Tested), int64(inference.ResidualDF)}
	}
	if s.Coefficients, s.Net = []summary.Coefficient{}, f.Net; f.Net != nil {
		s.Rank, s.Baselines = f.Net.Inputs, nil
		return s
	}
	names := l.Names()
	for j, u := range inference.Tests(f.Estimates, level) {
		c := summary.Coefficient{Term: names[j], Estimate: f.Estimates[j], StdError: u.StdError, T: u.T, P: u.P, Low: u.Low, High: u.High}
		s.Coefficients = append(s.Coefficients, c)
		if !math.IsNaN(c.Estimate) && (c.Estimate != 0 || f.Lasso == 0) {
			s.Rank++
		}
	}
	s.Equations = f.Model.Equations(&s)
	return s
}

func baselines(l *design.Layout) (names []string) {
	for _, effect := range l.Effects {
		for k, c := range l.Groups[effect.Group].Categories {
			name := l.Inputs[l.Categories[c]].Name + "[" + l.Levels[c].Levels[0] + "]"
			if effect.Contrast[k] && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
