package rows

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// clock is a column of dates, and how they change from each row to the next.
type clock struct {
	design.Input
	column                   int
	rises, falls, ties, gaps int64
}

func (c *clock) sorted() bool { return c.rises == 0 || c.falls == 0 }

func (c *clock) constant() bool { return c.rises == 0 && c.falls == 0 }

// patchy reports whether more than a tenth of the dates are missing.
func (c *clock) patchy() bool { return 10*c.gaps > c.rises+c.falls+c.ties+c.gaps }

// cuts reports whether the folds must be cut by the dates, since the rows' order would mix them.
func (c *clock) cuts() bool { return c != nil && (!c.sorted() || c.ties > 0) }

// Reordering returns a warning if the folds follow a date that the rows do not, since it may be no time axis.
func (t *Training) Reordering() []string {
	if t.clock == nil || t.clock.sorted() || t.Future {
		return nil
	}
	return []string{"the rows are not in order of " + read.Quote(t.clock.Name) + ", so --time-ordered cut the folds by that date; " +
		"if another column tells the time, name it with --fold-column"}
}

// findClock returns the column that tells the rows' order in time, or nil if
// there is none: a date that the rows are sorted by, or else the only one. The
// formula's dates come before the table's others.
func (t *Training) findClock(ctx context.Context) (*clock, error) {
	used, others, err := t.dateColumns(ctx)
	if err != nil {
		return nil, err
	}
	var unsorted []*clock
	for _, c := range slices.Concat(used, others) {
		if err := t.countSteps(ctx, c); err != nil {
			return nil, err
		}
		inFormula := slices.Contains(used, c)
		formulaHasOne := len(unsorted) > 0 && slices.Contains(used, unsorted[0])
		switch {
		case c.constant(), !inFormula && c.patchy(): // it does not date the rows
		case c.sorted():
			return c, nil
		case inFormula || !formulaHasOne:
			unsorted = append(unsorted, c)
		}
	}
	switch len(unsorted) {
	case 0:
		return nil, nil
	case 1:
		return unsorted[0], nil
	}
	var names []string
	for _, c := range unsorted {
		names = append(names, read.Quote(c.Name))
	}
	return nil, t.Fault("--time-ordered cannot tell which of the dates %s to follow, since none is in order; sort the rows by one of them",
		words.List(names))
}

// dateColumns returns the table's columns of dates: those that the designs use, and the others.
func (t *Training) dateColumns(ctx context.Context) (used, others []*clock, err error) {
	inputs := design.RulesFor(t.designs(), design.Roles{}).Inputs
	columns := make([]int, len(t.Table.Names()))
	for i := range columns {
		columns[i] = i
	}
	kinds, err := t.Table.Kinds(ctx, columns)
	if err != nil {
		return nil, nil, err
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
	return used, others, nil
}

// countSteps counts how a clock's dates change from row to row.
func (t *Training) countSteps(ctx context.Context, c *clock) error {
	last := math.NaN()
	query := read.Query{Threads: 1, Fields: []read.Field{{Column: c.column, Kind: table.Time}}}
	return t.Table.Scan(ctx, query, func() read.Worker {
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
