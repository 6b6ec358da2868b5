package regress

import (
	"context"
	"errors"
	"slices"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/pieces"
)

// solveGroups is [Shard.Solve] for a plan that has groups.
func (s *Shard) solveGroups(ctx context.Context, threads int) (*Model, error) {
	key, keyless := *s.plan.plan.By, s.sums.Tally.Losses.Rows
	summed := slices.DeleteFunc(s.sums.Groups(), func(g pieces.Group) bool {
		return g.Sums != nil && g.Sums.Tally.Seen() == g.Sums.Tally.Losses.Unmet
	})
	if len(summed) == 0 {
		return nil, pieces.Merged.NoUsableRows(key.Ungrouped("left out", keyless))
	}
	f := finisher{options: s.plan.plan.Options(), unchecked: len(summed) > checkedGroups}
	all := make([]Group, len(summed))
	err := parallel.For(threads, len(summed), func(k int) error {
		g := &all[k]
		g.Levels = summed[k].Levels
		if summed[k].Sums == nil {
			g.Err = errors.New(summed[k].Failure)
		} else {
			g.Model, g.Err = f.solve(ctx, summed[k].Sums, 1)
		}
		publish(&g.Err)
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	m, err := newGroupedModel(key, all, slices.Concat(s.plan.Warnings(), key.Ungrouped("left out", keyless)), s.sums.Tally.Notes)
	if err != nil {
		return nil, err
	}
	m.summary.RowsDropped += keyless
	m.summary.RowsExcluded = s.sums.Tally.Losses.Unmet
	return m, nil
}
