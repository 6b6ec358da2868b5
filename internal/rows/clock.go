package rows

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/table"
)

// clock is a column of dates, and how they change from each row to the next.
type clock struct {
	design.Input
	column                   int
	rises, falls, ties, gaps int64
}

func (c *clock) sorted() bool { return c.rises == 0 || c.falls == 0 }

// cuts reports whether the folds must be cut by the dates, since the rows' order would mix them.
func (c *clock) cuts() bool { return c != nil && (!c.sorted() || c.ties > 0) }

// Reordering returns a warning if the folds follow a date that the rows do not, since it may be no time axis.
func (t *Training) Reordering() []string {
	if t.clock == nil || t.clock.sorted() {
		return nil
	}
	return []string{"the rows are not in order of " + read.Quote(t.clock.Name) + ", so --time-ordered cut the folds by that date; " +
		"if another column tells the time, name it with --fold-column"}
}

// findClock returns the column that tells the rows' order in time, or nil if
// there is none: a date that the rows are sorted by, or else the only one. The
// formula's dates come before the table's others.
func (t *Training) findClock(ctx context.Context) (*clock, error) {
	var used, others []*clock
	inputs := design.RulesFor(t.designs(), design.Roles{}).Inputs
	columns := make([]int, len(t.Table.Names()))
	for i := range columns {
		columns[i] = i
	}
	kinds, err := t.Table.Kinds(ctx, columns)
	if err != nil {
		return nil, err
	}
	for column, kind := range kinds {
		if kind != table.Time {
			continue
		}
		c := &clock{Input: design.Input{Name: t.Table.Names()[column], Kind: kind}, column: column}
		if slices.Contains(inputs, c.Input) {
			used = append(used, c)
		} else {
			others = append(others, c)
		}
	}
	var unsorted []*clock
	var names []string
	for i, c := range slices.Concat(used, others) {
		if err := t.watch(ctx, c); err != nil {
			return nil, err
		}
		switch steps := c.rises + c.falls; {
		case steps == 0, i >= len(used) && 10*c.gaps > steps+c.ties+c.gaps: // it does not date the rows
		case c.sorted():
			return c, nil
		case i < len(used) || unsorted == nil || !slices.Contains(used, unsorted[0]):
			unsorted, names = append(unsorted, c), append(names, read.Quote(c.Name))
		}
	}
	switch len(unsorted) {
	case 0:
		return nil, nil
	case 1:
		return unsorted[0], nil
	}
	return nil, t.Fault("--time-ordered cannot tell which of the dates %s to follow, since none is in order; sort the rows by one of them",
		words.List(names))
}

// watch counts a clock's steps.
func (t *Training) watch(ctx context.Context, c *clock) error {
	last := math.NaN()
	return t.Table.Scan(ctx, read.Query{Threads: 1, Fields: []read.Field{{Column: c.column, Kind: table.Time}}}, func() read.Worker {
		return read.Worker{Take: func(b *read.Block) error {
			for _, date := range b.Columns[0].Numbers {
				switch {
				case math.IsNaN(date):
					c.gaps++
					continue
				case date > last:
					c.rises++
				case date < last:
					c.falls++
				case date == last:
					c.ties++
				}
				last = date
			}
			return nil
		}}
	})
}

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
		if dates, err = t.findClock(ctx); err != nil || dates == nil && fold.SortNumbered(levels) {
			return err
		}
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
	slices.SortStableFunc(levels, func(a, b string) int { return slices.Compare(starts[a], starts[b]) })
	return nil
}

// starts returns when each level of an input first appears: its earliest date, if there is a clock, and then its row.
func (t *Training) starts(ctx context.Context, input int, dates *clock) (map[string][]float64, error) {
	pass, direction := dataset.Pass{Rules: t.Rules, Serial: true}, 1.0
	if dates != nil {
		pass.Extra = []read.Field{{Column: dates.column, Kind: table.Time}}
		if dates.falls > dates.rises {
			direction = -1
		}
	}
	starts := map[string][]float64{}
	_, err := t.Table.Run(ctx, pass, func(*design.Filter) dataset.Worker {
		return dataset.Worker{Take: func(v *design.Values) error {
			for r, id := range v.Levels[input] {
				level := v.Dictionaries[input].Levels[id]
				date, row := 0.0, direction*float64(v.Index(r))
				if dates != nil {
					date = v.Block.Columns[len(pass.Inputs)].Numbers[v.Kept[r]]
				}
				if start := starts[level]; !math.IsNaN(date) && (start == nil || cmp.Or(date-start[0], row-start[1]) < 0) {
					starts[level] = append(start[:0], date, row)
				}
			}
			return nil
		}}
	})
	return starts, err
}
