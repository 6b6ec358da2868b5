package model

import (
	"slices"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// Summarise completes the summary of a final fit with what all kinds of model share.
func Summarise(data *rows.Data, r *fit.Result, level float64) summary.Fit {
	l, s := data.Layout, r.Summary
	s.Formula, s.Response = l.Formula, l.Target().Label
	s.Intercept, s.Weights = l.Intercept, l.Weights
	if l.Response.Transformed() {
		s.Quantity = l.Response.Quantity.Label
	}
	s.Rows, s.RowsDropped = data.Tally.Rows, data.Tally.Losses.Rows
	s.Reading, s.Level = data.Tally.Notes, level

	s.SSE, s.RMSE = r.SSE, r.RMSE
	s.ResidualSD, s.ResponseSD = r.ResidualSD, r.ResponseSD
	s.RSquared, s.AdjRSquared = r.RSquared, r.AdjRSquared
	s.F, s.FP = r.F, r.FP
	s.AIC, s.BIC = r.AIC, r.BIC

	s.Warnings = slices.Concat(data.Tally.Warnings("left out"), levelWarnings(l), s.Warnings)
	if s.Warnings == nil { // JSON has an empty list for none
		s.Warnings = []string{}
	}
	if s.Coefficients == nil {
		s.Coefficients = []summary.Coefficient{}
	}
	Describe(l, r.Fitted, &s)
	return s
}
