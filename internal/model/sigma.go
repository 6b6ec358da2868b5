package model

import (
	"fmt"
	"math"
	"regexp"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/summary"
)

// These match the names of columns that hold errors, such as y_err, and of those that hold weights made of them, such as inv_sd.
var (
	errorName  = regexp.MustCompile(`(?i)(^|[^a-z])(sigma|σ|sd|se|sem|std|stdev|stddev|(std|y)?err(ors?)?|unc|uncertainty)($|[^a-z])`)
	weightName = regexp.MustCompile(`(?i)inv|weight|over|/|(^|[^a-z])w(t)?($|[^a-z])`)
)

// describeSigma adds to a summary of any kind what follows from known errors, given the residual degrees of freedom.
func describeSigma(l *design.Layout, df float64, s *summary.Fit) {
	if !l.Sigma {
		if errorName.MatchString(l.Weights) && !weightName.MatchString(l.Weights) {
			s.Warnings = append(s.Warnings, fmt.Sprintf("the weights %s look like error bars, but a larger weight makes a row count for more; "+
				"if they are standard deviations, use --sigma", read.Quote(l.Weights)))
		}
		return
	}
	s.Sigma, s.Weights = l.Weights, ""
	if df > 0 && math.IsNaN(s.ResidualSD) { // as for a net, whose degrees of freedom are unknown
		df = math.NaN()
	}
	chi := &summary.Misfit{ChiSquared: s.SSE, DF: df, Reduced: math.NaN(), P: math.NaN()}
	s.Misfit = chi
	if df > 0 {
		chi.Reduced = chi.ChiSquared / df
		chi.P = linear.FTail(chi.Reduced, df, math.Inf(1))
	}
	s.Warnings = append(s.Warnings, misfitWarning(chi)...)

	// F divides by an estimated variance. So do AIC and BIC, which also count it as a parameter.
	s.F, s.FP = math.NaN(), math.NaN()
	n := float64(s.Rows)
	change := s.SSE - n*(1+math.Log(s.SSE/n))
	s.AIC += change - 2
	s.BIC += change - math.Log(n)
}

// misfitWarning speaks of a scatter that differs from the error bars both beyond chance and by enough to matter.
func misfitWarning(chi *summary.Misfit) []string {
	const chance, tolerance = 0.001, 1.1
	ratio := math.Sqrt(chi.Reduced)
	scatter := "the residuals are " + words.Number(ratio, 3) + " times the size of their error bars, so "
	switch {
	case chi.P < chance && ratio > tolerance:
		return []string{scatter + "the model misses something or the bars are too small; standard errors and intervals are then too narrow"}
	case chi.P > 1-chance && ratio < 1/tolerance:
		return []string{scatter + "the bars are too large or the model is over-fitted; standard errors and intervals are then too wide"}
	}
	return nil
}

// weightOf returns the weight of a row to predict, given its cell in the column of weights or standard deviations.
func (m *Model) weightOf(v *design.Values, row int, cell float64) (float64, error) {
	switch {
	case m.Layout.Sigma:
		weight, err := design.WeightOf(cell)
		if err != nil {
			return 0, read.Fault(v.Place(row), m.Layout.Weights, err)
		}
		return weight, nil
	case cell < 0:
		return 0, m.negativeWeight(v.Place(row), cell)
	}
	return cell, nil
}

// typicalSigmaWarning is for so many rows that came without a standard deviation.
func (m *Model) typicalSigmaWarning(rows int64) string {
	return fmt.Sprintf("the intervals of %s are for a typical standard deviation, %s; give each row its own in a column %s",
		words.Count(rows, "row"), words.Number(1/math.Sqrt(m.Weight), 4), read.Quote(m.Layout.Weights))
}
