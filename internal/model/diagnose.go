package model

import (
	"context"
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
)

// Diagnose appends a description of each row, without its place. The evaluator is a scorer; the theory may be nil.
func (e *Evaluator) Diagnose(dst []summary.Row, v *design.Values, t *inference.Theory) ([]summary.Row, error) {
	if err := e.Predict(v); err != nil {
		return nil, err
	}
	if t != nil && t.Leverage == nil {
		t = nil
	}
	var leverage []float64
	if t != nil {
		leverage = e.Leverage(t.Leverage)
	}
	fitted := e.Fitted
	if f := e.Model.Family(); f != nil {
		fitted = e.Value
		e.work(f)
	}
	unknown := summary.Row{Leverage: math.NaN(), Studentised: math.NaN(), Cook: math.NaN()}
	for r, y := range e.Target() {
		dst = append(dst, unknown)
		row := &dst[len(dst)-1] // filled in place, since a copy would wait on the divisions
		row.Fitted, row.Residual = fitted[r], y-fitted[r]
		if t != nil {
			weight, precision := e.weightsOf(v, r)
			row.Leverage = leverage[r] * weight
			t.Influence(row, precision)
		}
	}
	return dst, nil
}

// weightsOf returns a row's weight in the regression, and the inverse of its residual's variance, but for the dispersion.
func (e *Evaluator) weightsOf(v *design.Values, r int) (weight, precision float64) {
	f := e.Model.Family()
	if f == nil {
		return v.Weight(r), v.Weight(r)
	}
	slope := f.Link.Slope(e.Fitted[r])
	return e.working.Weights[r], e.working.Weights[r] / slope / slope
}

// Located returns the description of row r with its place, which may be slow to find.
func Located(row summary.Row, v *design.Values, r int) summary.Row {
	place := v.Place(r)
	row.Source = place.Source
	row.Line, row.Row = place.Line, place.Row
	return row
}

// Diagnose describes each usable row of a table, in order.
func (m *Model) Diagnose(ctx context.Context, data *dataset.Dataset, visit func([]summary.Row) error) error {
	rules := m.ScoringRules(data, false)
	_, err := data.Run(ctx, dataset.Pass{Rules: rules, Last: true}, func(*design.Filter) dataset.Worker {
		scorer := m.NewScorer(rules.Inputs)
		var rows []summary.Row
		return dataset.Worker{
			Take: func(v *design.Values) (err error) {
				from := len(rows)
				if rows, err = scorer.Diagnose(rows, v, m.Theory()); err != nil {
					return err
				}
				for r := range v.N {
					rows[from+r] = Located(rows[from+r], v, r)
				}
				return nil
			},
			Commit: func() error {
				err := visit(rows)
				rows = rows[:0]
				return err
			},
		}
	})
	return err
}
