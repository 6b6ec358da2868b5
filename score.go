package regress

import (
	"context"

	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// ScoreOptions adjusts [Model.Score].
type ScoreOptions struct {
	// SkipUnseen leaves out rows with an unknown level, where they would be an error.
	SkipUnseen bool
	// Threads limits the threads; 0 uses every processor.
	Threads int
}

// Score returns the model's error on a table that holds the response. If the
// model was weighted and the table has that column, so is the error.
func (m *Model) Score(ctx context.Context, source table.Source, options ScoreOptions) (_ summary.Score, err error) {
	defer publish(&err)
	if m.grouped() {
		scores, err := m.ScoreGroups(ctx, source, options)
		return scores.Score, err
	}
	if err := m.usable(); err != nil {
		return summary.Score{}, err
	}
	return withTable(ctx, source, options.Threads, func(data *dataset.Dataset) (summary.Score, error) {
		return m.score(ctx, data, options)
	})
}

func (m *Model) score(ctx context.Context, data *dataset.Dataset, options ScoreOptions) (summary.Score, error) {
	errors, warnings, err := m.core.Score(ctx, data, options.SkipUnseen, true)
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
