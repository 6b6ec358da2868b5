package regress

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/groups"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// updateGroups is [Model.Update] for a model that has groups.
func (m *Model) updateGroups(ctx context.Context, source table.Source, options UpdateOptions) (*Model, error) {
	for _, own := range m.fits() {
		if _, _, err := own.resume(); err != nil {
			return nil, err
		}
	}
	return withTable(ctx, source, options.Threads, func(data *dataset.Dataset) (*Model, error) {
		data.Where = cmp.Or(data.Where, m.summary.Where)
		split, err := m.grouping.Split(ctx, data, rows.DefaultMemory, func(none *dataset.Dataset) error {
			return m.grouping.Rehearse(func(k int) error {
				_, err := m.grouping.groups[k].Model.update(ctx, none)
				return err
			})
		})
		if err != nil {
			return nil, err
		}
		defer split.Close()
		return m.updateSplit(ctx, data, split)
	})
}

func (m *Model) updateSplit(ctx context.Context, data *dataset.Dataset, split *groups.Split) (*Model, error) {
	template := m.fits()[0]
	changed := make([]Group, len(split.Groups))
	changed, err := fitSplit(ctx, split, changed, 0, func(levels []string, data *dataset.Dataset) (*Model, error) {
		k, found := m.grouping.Index().Exact(levels)
		switch {
		case !found:
			return template.fitAlike(ctx, data)
		case m.grouping.groups[k].Model == nil:
			return nil, m.grouping.groups[k].Err // its earlier rows are gone, and the new ones cannot stand for them
		}
		return m.grouping.groups[k].Model.update(ctx, data)
	})
	if err != nil {
		return nil, err
	}
	keyless, err := split.Keyless(ctx)
	switch {
	case err != nil:
		return nil, err
	case len(changed) == 0:
		return nil, split.NoGroups(keyless)
	}
	all := slices.Clone(m.grouping.groups)
	var unusable []groups.Warning
	for _, g := range changed {
		k, found := m.grouping.Index().Exact(g.Levels)
		switch {
		case !found:
			all = append(all, g)
		case g.Model != nil:
			all[k] = g
		case all[k].Model == nil:
		case errors.Is(g.Err, table.ErrNoRows):
			unusable = append(unusable, groups.Warning{Levels: g.Levels, Text: "none of the new rows is usable, so the model is as it was"})
		default:
			return nil, g.Err // to mark the group as failed would lose its model
		}
	}
	groups.Sort(all, func(g Group) []string { return g.Levels })
	warnings := slices.Concat(split.Tally.Absences, split.Ungrouped("left out", keyless), split.Digest(unusable))
	updated, err := newGroupedModel(split.Key, all, warnings, data.Notes())
	if err != nil {
		return nil, err
	}
	updated.summary.Where, updated.summary.RowsExcluded = data.Where, split.Tally.Losses.Unmet
	updated.countIn(&summary.Fit{Where: m.summary.Where, RowsExcluded: m.summary.RowsExcluded, RowsDropped: keyless})
	return updated, nil
}

// fitAlike fits other rows as m's were fitted, from the start. A penalty that was chosen is chosen again.
func (m *Model) fitAlike(ctx context.Context, data *dataset.Dataset) (*Model, error) {
	if m.history.Candidates != nil {
		return nil, data.Fault("it is a new group, and each group's model was chosen by select; select again on all the rows")
	}
	_, options, err := m.resume()
	if err != nil {
		return nil, err
	}
	if slices.Contains(m.summary.Chosen, "ridge") {
		options.Ridge = fit.Auto
	}
	if slices.Contains(m.summary.Chosen, "lasso") {
		options.Lasso = fit.Auto
	}
	recipe := m.core.Layout.Recipe
	recipe.Learned = nil
	d, err := data.Design(ctx, recipe)
	if err != nil {
		return nil, err
	}
	return fitDesign(ctx, data, d, rows.Request{KeepSample: true}, finisher{options: options})
}
