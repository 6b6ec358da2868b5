package regress

import (
	"context"
	"slices"
	"sync"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/choose"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// selectGroups is [Select] for specs that have groups.
func selectGroups(ctx context.Context, source table.Source, specs []Spec, readable bool) (*Model, summary.Selection, error) {
	spec := specs[0]
	var mu sync.Mutex
	selections := map[*Model]*selection{} // by their best models
	m, err := withTable(ctx, source, spec.Threads, func(data *dataset.Dataset) (*Model, error) {
		shared := &selection{spec: spec.forGroup(), data: data}
		if err := shared.enter(ctx, specs); err != nil {
			return nil, err
		}
		return spec.eachGroup(ctx, data, shared.warnings, nil, func(data *dataset.Dataset, checked bool) (*Model, error) {
			entries, err := entriesForGroup(ctx, data, shared.contest.Entries)
			if err != nil {
				return nil, err
			}
			s := &selection{spec: shared.spec, data: data, contest: choose.Contest{Entries: entries, Readable: readable}, unchecked: !checked}
			if err := s.compare(ctx); err != nil {
				return nil, err
			}
			s.forgetRows()
			mu.Lock()
			defer mu.Unlock()
			selections[s.best] = s
			return s.best, nil
		})
	})
	if err != nil {
		return nil, summary.Selection{}, err
	}
	m, err = m.testGroups(ctx, spec, func(best *Model, data *dataset.Dataset) (func(), error) { return selections[best].test(ctx, data) })
	if err != nil {
		return nil, summary.Selection{}, err
	}
	each := m.GroupSummary()
	for k, g := range m.grouping.groups {
		if s := selections[g.Model]; s != nil {
			each.Groups[k].Candidates, each.Groups[k].Folds = nulljson.Clone(s.contest.Table), s.folds
		}
	}
	return m, summary.Selection{Best: m.Summary(), Groups: &each}, nil
}

// entriesForGroup gives a group designs of its own to learn. Entries that share a design still do.
func entriesForGroup(ctx context.Context, data *dataset.Dataset, shared []choose.Entry) (entries []choose.Entry, err error) {
	entries = slices.Clone(shared)
	for i := range entries {
		if i > 0 && shared[i].Design == shared[i-1].Design {
			entries[i].Design = entries[i-1].Design
		} else if entries[i].Design, err = designForGroup(ctx, data, shared[i].Design); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// forgetRows keeps only what a test needs, since thousands of selections may be waiting for theirs.
func (s *selection) forgetRows() {
	s.data = nil
	s.contest = choose.Contest{Entries: s.contest.Entries, Table: s.contest.Table, Best: s.contest.Best}
	for i, entry := range s.contest.Entries {
		s.contest.Entries[i] = choose.Entry{Model: entry.Model, Invented: entry.Invented}
	}
	if s.spec.Test.IsZero() {
		s.contest.Entries = nil
	}
}
