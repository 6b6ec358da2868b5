package model

import (
	"context"
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
)

// Theory is what the theory of least squares says about a model.
type Theory struct {
	linear.Statistics
	rank     int
	leverage *linear.Leverage
	null     []float64
}

// NewTheory returns the theory of a model with the statistics, on the solution's columns.
func NewTheory(solution *linear.Solution, statistics linear.Statistics) *Theory {
	return &Theory{statistics, solution.Rank, solution.Leverage(), solution.NullVector()}
}

// Theory derives the theory from the moments, once. It is nil for a model that least squares does not describe.
func (m *Model) Theory() *Theory {
	m.deriving.Do(func() {
		if m.HeldOut == nil {
			solution := linear.Solve(m.Moments.System(m.Layout), 0)
			m.theory = NewTheory(solution, m.Moments.System(m.Layout).Measure(m.Stable, float64(solution.Rank)))
		}
	})
	return m.theory
}

// Diagnose appends a description of each row, without its place. The evaluator is a judge; the theory may be nil.
func (e *Evaluator) Diagnose(dst []summary.Row, v *design.Values, t *Theory) ([]summary.Row, error) {
	if err := e.Predict(v); err != nil {
		return nil, err
	}
	var leverage []float64
	if t != nil {
		leverage = e.Leverage(t.leverage)
	}
	for r, y := range e.Target() {
		row := summary.Row{Fitted: e.Fitted[r], Residual: y - e.Fitted[r], Leverage: math.NaN(), Studentised: math.NaN(), Cook: math.NaN()}
		if t != nil {
			row.Leverage = leverage[r] * v.Weight(r)
		}
		if h := row.Leverage; h < 1-1e-9 {
			standardised := row.Residual * math.Sqrt(v.Weight(r)/(1-h)) / t.ResidualSD
			row.Studentised = standardised * math.Sqrt((t.ResidualDF-1)/max(t.ResidualDF-standardised*standardised, 1e-12))
			row.Cook = standardised * standardised * h / (1 - h) / float64(t.rank)
		}
		dst = append(dst, row)
	}
	return dst, nil
}

// Located returns the description of row r with its place, which may be slow to find.
func Located(row summary.Row, v *design.Values, r int) summary.Row {
	place := v.Place(r)
	row.Source, row.Line, row.Row = place.Source, place.Line, place.Row
	return row
}

// Diagnose describes each usable row of a table, in order.
func (m *Model) Diagnose(ctx context.Context, data *dataset.Dataset, visit func([]summary.Row) error) error {
	rules := m.ScoringRules(data, false)
	_, err := data.Run(ctx, dataset.Pass{Rules: rules, Last: true}, func(*design.Filter) dataset.Worker {
		judge := m.NewScorer(rules.Inputs)
		var rows []summary.Row
		return dataset.Worker{
			Take: func(v *design.Values) (err error) {
				from := len(rows)
				if rows, err = judge.Diagnose(rows, v, m.Theory()); err != nil {
					return err
				}
				for r := range v.N {
					rows[from+r] = Located(rows[from+r], v, r)
				}
				return nil
			},
			Commit: func() error {
				defer func() { rows = rows[:0] }()
				return visit(rows)
			},
		}
	})
	return err
}
