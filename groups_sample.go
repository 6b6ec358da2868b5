package regress

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/groups"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// sampledGroups is the most groups that a sample has: as many as one picture can show.
const sampledGroups = 12

// sampleGroups is [Model.Sample] for a model that has groups.
func (m *Model) sampleGroups(ctx context.Context, source table.Source, options SampleOptions) (*summary.Sample, error) {
	var first firstSamples
	routing := model.Routing[int64]{SkipUnknown: options.SkipUnseen, SkipFailed: true, Fate: "did not draw"}
	routing.Work = func(k int, data *dataset.Dataset) (int64, []string, error) {
		own, err := m.grouping.groups[k].Model.sample(ctx, data, options)
		if err != nil {
			return 0, nil, err
		}
		first.offer(k, own)
		return own.Rows, own.Warnings, nil
	}
	counts, warnings, err := routeTable(ctx, m, source, options.Threads, routing)
	if err != nil {
		return nil, err
	}
	whole := &summary.Sample{Groups: first.samples, Warnings: warnings}
	for _, count := range counts {
		whole.Rows += count.Result
	}
	return whole, nil
}

// firstSamples keeps the samples of the earliest groups that it is offered. It is safe for concurrent use.
type firstSamples struct {
	mu      sync.Mutex
	samples map[int]*summary.Sample // by the position of the group
}

func (f *firstSamples) offer(k int, sample *summary.Sample) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.samples == nil {
		f.samples = map[int]*summary.Sample{}
	}
	f.samples[k] = sample
	if len(f.samples) > sampledGroups {
		delete(f.samples, slices.Max(slices.Collect(maps.Keys(f.samples))))
	}
}

// deliverGroups is deliver for a model that has groups, whose rows are still in their split.
func (s Sampling) deliverGroups(ctx context.Context, m *Model, split *groups.Split) error {
	if s.Receive == nil {
		return nil
	}
	whole := &summary.Sample{Rows: m.summary.Rows, Groups: map[int]*summary.Sample{}}
	err := split.Each(ctx, 1, func(g int, data *dataset.Dataset) (err error) {
		k, found := m.grouping.Index().Exact(split.Groups[g].Levels)
		switch {
		case len(whole.Groups) == sampledGroups:
			return read.ErrEnough
		case !found || m.grouping.groups[k].Model == nil:
			return nil
		}
		// The rows that a fit left out for a column outside its formula may have levels that it never saw.
		whole.Groups[k], err = m.grouping.groups[k].Model.sample(ctx, data, SampleOptions{SkipUnseen: true})
		return err
	})
	if err != nil && !errors.Is(err, read.ErrEnough) {
		return err
	}
	s.Receive(whole)
	return nil
}
