package regress

import (
	"cmp"
	"context"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// ScoreOptions adjusts [Model.Score].
type ScoreOptions struct {
	// Interval is the one whose coverage is counted: [PredictionInterval], which is the default, or [ClassicInterval].
	Interval Interval
	// Level is that interval's; 0 means 0.95.
	Level float64
	// SkipUnseen leaves out rows with an unknown level, where they would be an error.
	SkipUnseen bool
	// Threads limits the threads; 0 uses every processor.
	Threads int
}

// job checks the options.
func (o ScoreOptions) job() (model.Scoring, error) {
	interval := model.Interval{Level: cmp.Or(o.Level, defaultLevel), NewRow: true, Even: o.Interval == ClassicInterval}
	if kind := cmp.Or(o.Interval, PredictionInterval); kind != PredictionInterval && kind != ClassicInterval {
		return model.Scoring{}, fit.Refuse("--interval", "must be prediction or classic, which cover a row's response, but is %q", kind)
	}
	return model.Scoring{Interval: interval, SkipUnknown: o.SkipUnseen, Last: true}, checkLevel(interval.Level)
}

// testOptions returns those that the spec's test rows are scored with.
func (s *Spec) testOptions() ScoreOptions {
	return ScoreOptions{Level: s.Level, SkipUnseen: s.SkipUnseen, Threads: s.Threads}
}

// Score returns the model's error on a table that holds the response, and the coverage of its prediction
// intervals there. If the model was weighted and the table has that column, so is the error.
func (m *Model) Score(ctx context.Context, source table.Source, options ScoreOptions) (_ summary.Score, err error) {
	defer publish(&err)
	if m.By() != nil {
		scores, err := m.ScoreGroups(ctx, source, options)
		return scores.Score, err
	}
	if err := cmp.Or(m.usable(), m.checkScoring(options)); err != nil {
		return summary.Score{}, err
	}
	if _, err := options.job(); err != nil {
		return summary.Score{}, err
	}
	return withTable(ctx, source, options.Threads, func(data *dataset.Dataset) (summary.Score, error) {
		return m.score(ctx, data, options)
	})
}

func (m *Model) score(ctx context.Context, data *dataset.Dataset, options ScoreOptions) (summary.Score, error) {
	job, err := options.job()
	if err != nil {
		return summary.Score{}, err
	}
	errors, warnings, err := m.core.Score(ctx, data, job)
	if err != nil {
		return summary.Score{}, err
	}
	score := errors.Score()
	score.Warnings = warnings
	return score, nil
}

// Diagnose calls visit with a description of each usable row of a table that
// holds the response, in order, until visit returns an error. Leverage and
// influence have their usual meaning only for the training rows.
func (m *Model) Diagnose(ctx context.Context, source table.Source, visit func(summary.Row) error) (err error) {
	defer publish(&err)
	if err := m.usable(); err != nil {
		return err
	}
	data, err := open(ctx, source, 0)
	if err != nil {
		return err
	}
	defer data.Close()
	return m.core.Diagnose(ctx, data, func(rows []summary.Row) error {
		for _, row := range rows {
			if err := visit(row); err != nil {
				return err
			}
		}
		return nil
	})
}
