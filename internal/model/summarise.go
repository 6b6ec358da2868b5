package model

import (
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// Summarise completes s, which is the summary of a final result or a copy of it, with what all kinds of model share.
func Summarise(s *summary.Fit, data *rows.Data, r *fit.Result, level float64) {
	l := data.Layout
	s.Formula, s.Response = l.Formula, l.Target().Label
	s.Intercept, s.Weights = l.Intercept, l.Weights
	s.Offset = l.OffsetLabel()
	if l.Response.Transformed() {
		s.Quantity = l.Response.Quantity.Label
	}
	s.Rows, s.RowsDropped = data.Tally.Rows, data.Tally.Losses.Rows
	if s.Absorbed != nil {
		s.Rows -= s.Absorbed.Singletons
	}
	if s.Absorbed != nil && s.Family != nil && s.Family.Separation != nil { // as fixest counts them
		s.Rows -= s.Family.Separation.Count
	}
	s.Where, s.RowsExcluded = data.Tally.Where, data.Tally.Losses.Unmet
	s.Filled = filled(data)
	s.Reading, s.Level = data.Tally.Notes, level

	s.SSE, s.RMSE = r.SSE, r.RMSE
	s.ResidualSD, s.ResponseSD = r.ResidualSD, r.ResponseSD
	s.RSquared, s.AdjRSquared = r.RSquared, r.AdjRSquared
	s.F, s.FP = r.F, r.FP
	s.AIC, s.BIC = r.AIC, r.BIC
	describeSigma(l, r.ResidualDF, s)

	s.Warnings = slices.Concat(data.Tally.Warnings("left out"), levelWarnings(l), s.Warnings)
	if s.Warnings == nil { // JSON has an empty list for none
		s.Warnings = []string{}
	}
	if s.Coefficients == nil {
		s.Coefficients = []summary.Coefficient{}
	}
	Describe(l, r.Fitted, s)
}

// filled describes the predictors that had missing values to fill.
func filled(data *rows.Data) (all []summary.Filled) {
	l := data.Layout
	if l.Fills == nil {
		return nil
	}
	at := design.Positions(l.PredictorInputs(), data.Tally.Inputs)
	for i, fill := range l.Fills {
		own := summary.Filled{Column: fill.Of, Rows: data.Tally.Losses.Lacking[at[i]], With: bind.MissingLevel}
		switch in := l.Inputs[i]; {
		case in.Among != "":
			own.With = bind.OtherLevel
		case in.Kind == table.Number:
			own.With = words.Number(fill.Value, 6)
		case in.Kind == table.Time:
			own.With = table.FormatDays(fill.Value)
		}
		if own.Rows > 0 && !slices.Contains(all, own) {
			all = append(all, own)
		}
	}
	return all
}
