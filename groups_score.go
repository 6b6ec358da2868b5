package regress

import (
	"cmp"
	"context"

	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/groups"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// testGroups scores each group on its own test rows, if the spec has any.
// The test returns how to record its score, which is done once the rehearsal is over and every row has been read.
func (m *Model) testGroups(ctx context.Context, spec Spec, test func(*Model, *dataset.Dataset) (func(), error)) (*Model, error) {
	if spec.Test.IsZero() {
		return m, nil
	}
	routing := model.Routing[func()]{SkipUnknown: spec.SkipUnseen, SkipFailed: true, Fate: "did not score"}
	routing.Work = func(k int, data *dataset.Dataset) (func(), []string, error) {
		record, err := test(m.grouping.groups[k].Model, data)
		return record, nil, err
	}
	records, warnings, err := routeTable(ctx, m, spec.Test, spec.Threads, routing)
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		m.warn("in the test: " + warning)
	}
	var each []groups.Warning
	for _, record := range records {
		g := m.grouping.groups[record.Member]
		before := len(g.Model.summary.Warnings)
		record.Result()
		for _, text := range g.Model.summary.Warnings[before:] {
			each = append(each, groups.Warning{Levels: g.Levels, Text: text})
		}
	}
	m.summary.Warnings = append(m.summary.Warnings, m.grouping.Digest(each)...)
	return m, nil
}

// routeTable sends the rows of a source to the model's groups. It is an error if none of them gets a usable row.
func routeTable[T any](
	ctx context.Context, m *Model, source table.Source, threads int, routing model.Routing[T],
) (results []model.Routed[T], warnings []string, err error) {
	results, err = withTable(ctx, source, threads, func(data *dataset.Dataset) (results []model.Routed[T], err error) {
		results, warnings, err = routing.Run(ctx, m.grouping.Grouped, data)
		if err == nil && results == nil {
			err = data.NoUsableRows(warnings)
		}
		return results, err
	})
	return results, warnings, err
}

// ScoreGroups is [Model.Score] for a model that has groups, with the error of each beside that of them all.
func (m *Model) ScoreGroups(ctx context.Context, source table.Source, options ScoreOptions) (s summary.GroupScores, err error) {
	defer publish(&err)
	if m.By() == nil {
		return s, cmp.Or(m.usable(), errNoGroups)
	}
	job, err := options.job()
	if err = cmp.Or(err, m.checkScoring(options)); err != nil {
		return s, err
	}
	results, warnings, err := eachFit(ctx, m, source, options.Threads, model.Routing[[]loss.Errors]{
		SkipUnknown: options.SkipUnseen, Fate: "did not score",
		Work: func(k int, data *dataset.Dataset) ([]loss.Errors, []string, error) {
			return m.member(k).Model.core.ScoreEach(ctx, data, job)
		},
	})
	if err != nil {
		return s, err
	}
	totals := make([]loss.Errors, len(results[0].Result))
	for _, own := range results {
		for k := range totals {
			totals[k].Merge(own.Result[k])
		}
		s.Groups = append(s.Groups, m.groupScores(m.member(own.Member).Levels, own.Result)...)
	}
	s.Score, s.By = wholeScore(totals), m.By()
	s.Warnings = warnings
	return s, nil
}
