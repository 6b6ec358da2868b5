package regress

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/groups"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// checkedGroups is the most groups that get their diagnostics unasked. Among more, chance alone would raise concerns.
const checkedGroups = 100

// checkBy refuses what has no meaning for groups.
func (s *Spec) checkBy() error {
	switch {
	case len(s.By) == 0:
		return nil
	case slices.Contains(s.By, ""):
		return fit.Refuse("--by", "needs the name of a column, as in --by store")
	case s.Descent.Trace != nil:
		return fit.Refuse("--trace", "follows one fit, and --by makes many; choose one group with --where")
	case slices.Contains(s.By, s.FoldColumn):
		return fit.Refuse("--fold-column", "has one value in each group of --by, which makes no folds; name another column")
	case slices.ContainsFunc(s.request().Clusters, func(name string) bool { return slices.Contains(s.By, name) }):
		return fit.Refuse("--se", "would find one cluster in each group of --by; cluster by another column, or use hc3")
	}
	return nil
}

// groupFitter fits one group's rows. It leaves the diagnostics out unless they are wanted.
type groupFitter func(data *dataset.Dataset, checked bool) (*Model, error)

// SummariseGroups returns the [Model.GroupSummary] of a fit with [Spec.By].
// It keeps no models, and so is quicker and smaller than [Fit] where the groups are many.
// Beyond 100 groups it does not learn or describe their prediction intervals, unless all the checks
// are asked for, and its least squares may differ from those of [Fit] past the tenth digit.
func SummariseGroups(ctx context.Context, source table.Source, spec Spec) (_ summary.Groups, err error) {
	defer publish(&err)
	if len(spec.By) == 0 {
		return summary.Groups{}, fit.Refuse("--by", "must name the columns of the groups")
	}
	if err := spec.check(); err != nil {
		return summary.Groups{}, err
	}
	m, err := fitGroups(ctx, source, spec, spec.Test.IsZero() && spec.Sampling.Receive == nil)
	if err != nil {
		return summary.Groups{}, err
	}
	return m.groupSummary(func(own *Model) *summary.Fit { return &own.summary }), nil
}

// fitGroups is [Fit] for a spec that has groups. If it is to forget their models, they have only their summaries.
func fitGroups(ctx context.Context, source table.Source, spec Spec, forget bool) (*Model, error) {
	own := spec.forGroup()
	m, err := withTable(ctx, source, spec.Threads, func(data *dataset.Dataset) (*Model, error) {
		d, warnings, err := spec.design(ctx, data)
		if err != nil {
			return nil, err
		}
		fitter, err := newPlainFitter(&own, d)
		if err != nil {
			return nil, err
		}
		fitter.forgets = forget
		return spec.eachGroup(ctx, data, warnings, fitter.summariser(), func(data *dataset.Dataset, checked bool) (*Model, error) {
			m, err := fitter.fit(ctx, data, checked)
			if err == nil && forget {
				m.forget()
			}
			return m, err
		})
	})
	if err != nil {
		return nil, err
	}
	return m.testGroups(ctx, spec, func(own *Model, data *dataset.Dataset) (func(), error) {
		return own.test(ctx, data, spec.testOptions())
	})
}

// forget leaves a model only its summaries.
func (m *Model) forget() {
	*m = Model{summary: m.summary, fan: m.fan}
	nulljson.Nullify(&m.summary)
	for _, part := range m.fan {
		part.forget()
	}
}

// designForGroup returns a copy of the whole table's design for a group to learn. What scale() and its kin know is learned again.
func designForGroup(ctx context.Context, data *dataset.Dataset, shared *design.Design) (*design.Design, error) {
	if count, _ := data.Rows(); shared.Learned == nil || count == 0 { // a rehearsal must go on to the fit
		return shared.Clone(), nil
	}
	recipe := shared.Recipe
	recipe.Learned = nil
	return data.Design(ctx, recipe)
}

// forGroup returns the spec without what belongs to the groups as a whole.
func (s *Spec) forGroup() Spec {
	own := *s
	own.Sampling, own.Descent.Progress = Sampling{}, nil
	return own
}

// eachGroup divides a table, and fits each group. The warnings are about the table.
// A summariser, unless nil, takes the groups that it can.
func (s *Spec) eachGroup(
	ctx context.Context, data *dataset.Dataset, warnings []string, quick *summariser, fitOne groupFitter,
) (*Model, error) {
	key, err := groups.NewKey(ctx, data, s.By, s.FoldCase)
	if err != nil {
		return nil, err
	}
	memory := cmp.Or(s.Descent.Memory, rows.DefaultMemory)
	split, err := key.Sum(ctx, data, memory, quick.summing(), func(none *dataset.Dataset) error {
		_, err := fitOne(none, false)
		return err
	})
	if err != nil {
		return nil, err
	}
	defer split.Close()
	checked := s.Checks == AllChecks || len(split.Groups) <= checkedGroups
	progress := s.groupProgress(len(split.Groups))
	all := make([]Group, len(split.Groups))
	err = split.Settle(ctx, func(moments *linear.Many) groups.Settler {
		return quick.settler(moments, func(g int, m *Model) {
			all[g] = Group{Levels: split.Groups[g].Levels, Model: m}
			progress(m)
		})
	})
	if err != nil {
		return nil, err
	}
	all, err = fitSplit(ctx, split, all, s.groupsAtOnce(split, memory), func(_ []string, data *dataset.Dataset) (*Model, error) {
		m, err := fitOne(data, checked)
		progress(m)
		return m, err
	})
	if err != nil {
		return nil, err
	}
	keyless, err := split.Keyless(ctx)
	switch {
	case err != nil:
		return nil, err
	case len(all) == 0:
		return nil, split.NoGroups(keyless)
	}
	m, err := newGroupedModel(key, all, slices.Concat(warnings, split.Tally.Absences, key.Ungrouped("left out", keyless)), data.Notes())
	if err != nil {
		return nil, err
	}
	m.summary.RowsDropped += keyless
	m.summary.RowsExcluded = split.Tally.Losses.Unmet
	return m, s.Sampling.deliverGroups(ctx, m, split)
}

// fitSplit gives a model or an error to each of all the groups that the split has not settled.
// It leaves out a group none of whose rows were chosen.
func fitSplit(
	ctx context.Context, split *groups.Split, all []Group, atOnce int, fitOne func(levels []string, data *dataset.Dataset) (*Model, error),
) ([]Group, error) {
	err := split.Each(ctx, atOnce, func(k int, data *dataset.Dataset) error {
		levels := split.Groups[k].Levels
		m, failure := fitOne(levels, data)
		if failure == nil {
			all[k] = Group{Levels: levels, Model: m}
			return nil
		}
		chosen, _, err := data.Census(ctx)
		if chosen > 0 {
			publish(&failure)
			all[k] = Group{Levels: levels, Err: failure}
		}
		return cmp.Or(ctx.Err(), err)
	})
	return slices.DeleteFunc(all, func(g Group) bool { return g.Levels == nil }), err
}

// groupsAtOnce limits how many groups are fitted at once, where each keeps a copy of its rows.
func (s *Spec) groupsAtOnce(split *groups.Split, memory int64) int {
	if estimator, err := kinds.All.New(s.options()); err == nil && estimator.Needs().Merges() {
		return 0
	}
	return split.AtOnce(memory)
}

// groupProgress returns a function to call after each of so many groups, which tells the spec's Progress.
func (s *Spec) groupProgress(count int) func(*Model) {
	var mu sync.Mutex
	done := 0
	return func(m *Model) {
		if s.Descent.Progress == nil || m == nil {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		done++
		s.Descent.Progress(float64(done)/float64(count), m.summary.RMSE*m.summary.RMSE)
	}
}
