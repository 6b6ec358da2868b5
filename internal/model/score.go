package model

import (
	"context"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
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
	return m.score(ctx, m.Loss(), data, job)
}

// ScoreBy is Score under any loss.
func (m *Model) ScoreBy(ctx context.Context, by loss.Loss, data *dataset.Dataset, skipUnknown, last bool) (loss.Errors, []string, error) {
	return m.score(ctx, by, data, Scoring{SkipUnknown: skipUnknown, Last: last})
}

func (m *Model) score(ctx context.Context, by loss.Loss, data *dataset.Dataset, job Scoring) (loss.Errors, []string, error) {
	var total loss.Errors
	rules := m.ScoringRules(data, job.SkipUnknown)
	tally, err := data.Run(ctx, dataset.Pass{Rules: rules, Last: job.Last}, func(*design.Filter) dataset.Worker {
		e := m.NewEvaluator(rules.Inputs, Interval{})
		coverer := m.newCoverer(rules.Inputs, job.Interval)
		var own loss.Errors
		return dataset.Worker{
			Take: func(v *design.Values) error {
				known, err := e.Determined(v, job.SkipUnknown)
				if err != nil {
					return err
				}
				if err := e.Score(&own, by, known); err != nil {
					return err
				}
				return coverer.count(&own.Coverage, e, known)
			},
			Commit: func() error {
				total.Merge(own)
				own = loss.Errors{}
				return nil
			},
		}
	})
	if err != nil {
		return total, nil, err
	}
	skipped := undeterminedWarning("did not score", tally.Rows-total.Rows)
	switch {
	case tally.Rows == 0:
		return total, nil, data.NoRows(tally)
	case total.Rows == 0:
		return total, nil, data.Fault("%s, and no other row is left", skipped[0])
	}
	return total, m.PassWarnings(data, tally, total.Rows, "did not score"), nil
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
}
