// Package dataset binds a design to a table, and makes the passes over its
// rows that fitting and predicting need.
package dataset

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/scan"
	"github.com/regress/regress/table"
)

// Dataset is an open table, and the threads to read it with.
type Dataset struct {
	*scan.Table
	Origin
	Threads int

	described bool // a recipe has been made from it; else it is read for a model that has one
	dotted    bool // and that recipe takes every column
	hasText   bool // or takes some as text
}

// Open opens a source. It gives up on a reader that stalls when the context ends.
func Open(ctx context.Context, source table.Source, threads int) (*Dataset, error) {
	t, err := scan.Source(source).Open(ctx)
	if err != nil {
		return nil, err
	}
	return &Dataset{Table: t, Origin: Origin(t.Name()), Threads: threads}, nil
}

// Reread is [scan.Table.Reread] for work that has a result.
func Reread[T any](ctx context.Context, d *Dataset, work func() (T, error)) (result T, err error) {
	err = d.Reread(ctx, func() error {
		result, err = work()
		return err
	})
	// The formula may be at fault only because numbers seemed to be text.
	if _, inFormula := errors.AsType[*formula.Error](err); !inFormula || !d.hasText || !d.CanReconsider() {
		return result, err
	}
	if err := d.Reconsider(ctx); err != nil {
		return result, err
	}
	return work()
}

// Require looks through all the rows for the inputs that the first ones lack, as those of JSON Lines may.
func (d *Dataset) Require(ctx context.Context, inputs []design.Input) error {
	for _, in := range inputs {
		if _, absent := d.Find(in.Name); absent != nil && d.CanReconsider() {
			return d.Reconsider(ctx)
		}
	}
	return nil
}

// Origin is what errors call some rows: the name of their table.
type Origin string

// Fault returns an error about the rows as a whole.
func (o Origin) Fault(format string, args ...any) error { return o.fault(nil, format, args...) }

// PastLimit is Fault for rows that pass a stated limit.
func (o Origin) PastLimit(format string, args ...any) error {
	return o.fault(read.ErrLimit, format, args...)
}

// Locate returns an error as one about the rows as a whole, and keeps its cause.
func (o Origin) Locate(err error) error { return read.Fault(table.Place{Source: string(o)}, "", err) }

func (o Origin) fault(cause error, format string, args ...any) error {
	return &table.Error{Place: table.Place{Source: string(o)}, Problem: fmt.Sprintf(format, args...), Cause: cause}
}

// Assumptions returns what the reader has skipped or assumed as one warning, or none.
func (d *Dataset) Assumptions() []string {
	if notes := d.Notes(); notes != nil {
		return []string{"in reading " + d.Name() + ": " + strings.Join(notes, "; ")}
	}
	return nil
}

// Pass describes one pass over the usable rows.
type Pass struct {
	design.Rules
	// Extra fields follow the inputs in each block.
	Extra []read.Field
	// Last promises that no pass follows. Serial keeps to one thread.
	Last, Serial bool
	// EveryRow keeps the rows of bare separators.
	EveryRow bool
}

// Worker is a read.Worker that takes only usable rows.
type Worker struct {
	Take   func(*design.Values) error
	Commit func() error // may be nil
}

// Finish ends a piece of the rows: it commits, if the worker has anything to commit.
func (w Worker) Finish() error {
	if w.Commit == nil {
		return nil
	}
	return w.Commit()
}

// Run makes a pass. Each worker has its own filter.
func (d *Dataset) Run(ctx context.Context, pass Pass, newWorker func(*design.Filter) Worker) (*Tally, error) {
	q := read.Query{Threads: d.Threads, Last: pass.Last, EveryRow: pass.EveryRow, UsualNA: pass.NA, EveryColumn: d.dotted}
	if pass.Serial {
		q.Threads = 1
	}
	for i, in := range pass.Inputs {
		column, err := d.Find(in.Name)
		if err != nil {
			return nil, d.lacking(err, pass.Inputs[i+1:])
		}
		q.Fields = append(q.Fields, read.Field{Column: column, Kind: in.Kind, Usual: pass.Spellings[in.Name], Fitted: !d.described})
	}
	q.Fields = append(q.Fields, pass.Extra...)
	tally := NewTally(pass.Inputs)
	defer func() { tally.Notes = d.Notes() }()
	var filters []*design.Filter
	err := d.Scan(ctx, q, func() read.Worker {
		filter := design.NewFilter(pass.Rules)
		filters = append(filters, filter)
		w := newWorker(filter)
		extents := design.NoExtents(len(pass.Inputs))
		rows := 0 // since the last commit
		return read.Worker{
			Take: func(b *read.Block) error {
				values, err := filter.Apply(b)
				if err != nil {
					return err
				}
				extents.Include(values.Extents)
				rows += values.N
				return w.Take(values)
			},
			Commit: func() error {
				tally.Losses.Take(&filter.Losses)
				tally.Extents.Include(extents)
				tally.Rows += int64(rows)
				rows = 0
				return w.Finish()
			},
		}
	})
	if err == nil && !d.described && pass.Known == nil {
		err = d.checkNewLevels(pass.Rules, filters)
	}
	return tally, err
}

// checkNewLevels refuses numbers in a column that an earlier table, whose rows are gone, made out to be text.
func (d *Dataset) checkNewLevels(rules design.Rules, filters []*design.Filter) error {
	const many = 32 // a few numbers may well be the names of levels
	for i, in := range rules.Inputs {
		if in.Kind != table.Text || rules.Spellings[in.Name].Codes {
			continue
		}
		numbers, others := map[string]bool{}, map[string]bool{}
		for _, filter := range filters {
			for _, level := range filter.Dictionaries()[i].Levels {
				if _, isNumber := design.CodeValue(level); isNumber {
					numbers[level] = true
				} else {
					others[level] = true
				}
			}
		}
		if len(numbers) >= many && len(numbers) > len(others) {
			return d.Fault("the column %s holds numbers, but held text in the rows that the model started from; "+
				"start again, and make that text a missing value with --na, or write C(…) around the column", read.Quote(in.Name))
		}
	}
	return nil
}

// lacking adds, to the error about one input, the later ones that the table lacks too.
func (d *Dataset) lacking(first error, later []design.Input) error {
	const most = 8
	var names []string
	for _, in := range later {
		if _, err := d.Find(in.Name); err != nil {
			if names = append(names, read.Quote(in.Name)); len(names) == most {
				names[most-1] = "others"
				break
			}
		}
	}
	if names == nil {
		return first
	}
	return fmt.Errorf("%w; it also lacks %s", first, words.List(names))
}

// CountUpTo returns the number of rows, or −1 as soon as there prove to be more than a limit.
func (d *Dataset) CountUpTo(ctx context.Context, limit int64) (rows int64, err error) {
	err = d.Scan(ctx, read.Query{Threads: 1}, func() read.Worker {
		return read.Worker{Take: func(b *read.Block) error {
			if rows += int64(b.Rows); rows > limit {
				rows = -1
				return read.ErrEnough
			}
			return nil
		}}
	})
	return rows, err
}
