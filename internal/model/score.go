package model

import (
	"context"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/rows/dataset"
)

// ScoringRules returns the rules for rows that hold the response. If the model
// was weighted and the table has that column, so are the rows.
func (m *Model) ScoringRules(data *dataset.Dataset, skipUnknown bool) design.Rules {
	rules := m.Rules(m.Layout.Inputs, skipUnknown)
	if _, found := optionalColumn(data, m.Layout.Weights); found {
		rules = rules.WeightedAs(&m.Layout.Recipe)
	}
	return rules.Knowing(m.Layout)
}

// Scoring describes a pass that scores a table.
type Scoring struct {
	// Interval is the one whose coverage is counted, if the model can give it.
	Interval    Interval
	SkipUnknown bool
	// Last promises that no other pass over the table follows.
	Last bool
}

// Score returns the model's errors on a table, and any warnings.
func (m *Model) Score(ctx context.Context, data *dataset.Dataset, job Scoring) (loss.Errors, []string, error) {
	return m.ScoreBy(ctx, m.Loss(), data, job)
}

// ScoreBy is Score under any loss.
func (m *Model) ScoreBy(ctx context.Context, by loss.Loss, data *dataset.Dataset, job Scoring) (loss.Errors, []string, error) {
	totals, warnings, err := m.scoreEach(ctx, data, job, 1, func(e *Evaluator) scoring {
		coverer := m.newCoverer(e.inputs, job.Interval)
		return func(totals []loss.Errors, v *design.Values) error {
			if err := e.Score(&totals[0], by, v); err != nil {
				return err
			}
			return coverer.count(&totals[0].Coverage, e, v)
		}
	})
	return totals[0], warnings, err
}

// scoring adds some rows to the errors of each of a model's predictions, for one thread.
type scoring func(totals []loss.Errors, v *design.Values) error

// scoreEach makes the pass, for a model that gives each row so many predictions.
func (m *Model) scoreEach(
	ctx context.Context, data *dataset.Dataset, job Scoring, count int, newScoring func(*Evaluator) scoring,
) ([]loss.Errors, []string, error) {
	totals := make([]loss.Errors, count)
	rules := m.ScoringRules(data, job.SkipUnknown)
	tally, err := data.Run(ctx, dataset.Pass{Rules: rules, Last: job.Last}, func(*design.Filter) dataset.Worker {
		e := m.NewEvaluator(rules.Inputs, Interval{})
		score, own := newScoring(e), make([]loss.Errors, count)
		return dataset.Worker{
			Take: func(v *design.Values) error {
				known, err := e.Determined(v, job.SkipUnknown)
				if err != nil {
					return err
				}
				return score(own, known)
			},
			Commit: func() error {
				for k := range totals {
					totals[k].Merge(own[k])
				}
				clear(own)
				return nil
			},
		}
	})
	if err != nil {
		return totals, nil, err
	}
	scored := totals[0].Rows
	skipped := undeterminedWarning("did not score", tally.Rows-scored)
	switch {
	case tally.Rows == 0:
		return totals, nil, data.NoRows(tally)
	case scored == 0:
		return totals, nil, data.Fault("%s, and no other row is left", skipped[0])
	}
	return totals, m.PassWarnings(data, tally, scored, "did not score"), nil
}

// Score predicts rows that hold the response, and adds up their errors.
func (e *Evaluator) Score(total *loss.Errors, measure loss.Loss, v *design.Values) error {
	if err := e.Predict(v); err != nil {
		return err
	}
	actual, err := e.Quantity(v)
	if err != nil {
		return err
	}
	e.Pool(total, measure, actual)
	return nil
}

// Pool adds up the errors of the rows last evaluated, whose responses are given.
func (e *Evaluator) Pool(total *loss.Errors, measure loss.Loss, actual []float64) {
	total.Add(measure, actual, e.Value, e.rows.Weights)
	if f := e.Model.Family(); f != nil && f.Name == family.Binomial {
		total.Rank(actual, e.Value, e.rows.Weights)
	}
	if own, ok := e.Model.Fitted.(fit.OfQuantile); ok {
		e.tally(total, own, actual, e.Value)
	}
}
