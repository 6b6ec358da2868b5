package rows

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/table"
)

// sortPeriods puts the levels of the fold column in their order in time.
func (t *Training) sortPeriods(ctx context.Context, input int, levels []string) error {
	column, err := t.Table.Find(t.Column)
	if err != nil {
		return err
	}
	kinds, err := t.Table.Kinds(ctx, []int{column})
	if err != nil || kinds[0] == table.Number {
		return err
	}
	dates := &clock{column: column}
	if kinds[0] != table.Time {
		if dates, err = t.findClock(ctx); err != nil {
			return err
		}
	}
	if dates == nil && fold.SortNumbered(levels) {
		return nil
	}
	starts, err := t.starts(ctx, input, dates)
	if err != nil {
		return err
	}
	for _, level := range levels {
		if _, found := starts[level]; !found {
			return t.Fault("--time-ordered cannot place the period %s, since none of its rows has a date; fill one in", read.Quote(level))
		}
	}
	slices.SortStableFunc(levels, func(a, b string) int { return starts[a].compare(starts[b]) })
	return nil
}

// instant is where a row stands in time: by its date, if there is a clock, and then by its position.
type instant struct {
	date float64
	row  int64 // negated if the table runs from the newest row to the oldest
}

func (m instant) compare(other instant) int {
	return cmp.Or(cmp.Compare(m.date, other.date), cmp.Compare(m.row, other.row))
}

// starts returns when each level of an input first appears. The dates may be nil.
func (t *Training) starts(ctx context.Context, input int, dates *clock) (map[string]instant, error) {
	pass := dataset.Pass{Rules: t.Rules, Serial: true}
	direction := int64(1)
	if dates != nil {
		pass.Extra = []read.Field{{Column: dates.column, Kind: table.Time}}
		if dates.falls > dates.rises {
			direction = -1
		}
	}
	starts := map[string]instant{}
	_, err := t.Table.Run(ctx, pass, func(*design.Filter) dataset.Worker {
		return dataset.Worker{Take: func(v *design.Values) error {
			for r, id := range v.Levels[input] {
				now := instant{row: direction * v.Index(r)}
				if dates != nil {
					now.date = v.Block.Columns[len(pass.Inputs)].Numbers[v.Kept[r]]
				}
				if math.IsNaN(now.date) {
					continue
				}
				level := v.Dictionaries[input].Levels[id]
				if start, found := starts[level]; !found || now.compare(start) < 0 {
					starts[level] = now
				}
			}
			return nil
		}}
	})
	return starts, err
}
