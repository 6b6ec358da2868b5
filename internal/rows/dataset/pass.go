package dataset

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// Pass describes one pass over the usable rows.
type Pass struct {
	design.Rules
	// Extra fields follow the inputs in each block.
	Extra []read.Field
	// Last promises that no pass follows.
	Last bool
	// Serial keeps to one thread.
	Serial bool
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
	where, err := d.condition(ctx, &pass.Rules)
	if err != nil {
		return nil, err
	}
	fields := pass.Fields(where, len(pass.Extra))
	q, err := d.query(&pass, fields)
	if err != nil {
		return nil, err
	}
	tally := NewTally(pass.Inputs)
	tally.Where = d.Where
	defer func() { tally.Notes = d.Notes() }()
	var filters []*design.Filter
	var stopped atomic.Bool
	err = d.Scan(ctx, q, func() read.Worker {
		filter := fields.NewFilter(pass.Rules)
		filters = append(filters, filter)
		return filtering(filter, d.Every, newWorker(filter), tally, &stopped)
	})
	if err == nil && !d.described && pass.Known == nil {
		err = d.checkNewLevels(pass.Rules, filters)
	}
	if err == nil && filters != nil && !stopped.Load() {
		tally.Absences, err = d.judgeAbsences(design.Absences(filters), tally.Rows > 0)
	}
	return tally, err
}

// query returns what the scan of a pass reads.
func (d *Dataset) query(pass *Pass, fields *design.Fields) (read.Query, error) {
	q := read.Query{Threads: d.Threads, Last: pass.Last, UsualNA: pass.NA, EveryColumn: d.dotted}
	q.EveryRow = pass.EveryRow && !fields.Lagged() // a fit's lags did not count those rows
	q.Stretch = int(d.Every)
	if d.ManyLevels {
		q.Stretch = max(q.Stretch, 16)
	}
	if pass.Serial || fields.Lagged() {
		q.Threads = 1
	}
	isInput := func(name string) bool {
		return slices.ContainsFunc(pass.Inputs, func(in design.Input) bool { return in.Name == name })
	}
	inputs := slices.Concat(pass.Inputs, fields.Hidden)
	for i, in := range inputs {
		column, err := d.FindBeside(in.Name, isInput)
		if err != nil {
			return q, d.lacking(err, inputs[i+1:])
		}
		q.Fields = append(q.Fields, read.Field{Column: column, Kind: in.Kind, Usual: pass.Spellings[in.Name], Fitted: !d.described})
	}
	q.Fields = slices.Insert(q.Fields, len(pass.Inputs), pass.Extra...)
	return q, nil
}

// filtering returns the scan's worker that hands the usable rows to another, or one in so many, and counts them.
// It notes if that stops the scan.
func filtering(filter *design.Filter, every int64, w Worker, tally *Tally, stopped *atomic.Bool) read.Worker {
	extents := design.NoExtents(len(tally.Inputs))
	rows := 0 // since the last commit
	take := func(values *design.Values) (err error) {
		extents.Include(values.Extents)
		rows += values.N
		if err = w.Take(values); err != nil {
			stopped.Store(true)
		}
		return err
	}
	flush := func() error { return nil }
	if every > 1 {
		thinner := &design.Thinner{Every: every, Take: take}
		take, flush = thinner.Add, thinner.Flush
	}
	return read.Worker{
		Take: func(b *read.Block) error {
			values, err := filter.Apply(b)
			if err != nil {
				return err
			}
			return take(values)
		},
		Commit: func() error {
			if err := flush(); err != nil {
				return err
			}
			tally.Losses.Take(&filter.Losses)
			tally.Extents.Include(extents)
			tally.Rows += int64(rows)
			rows = 0
			return w.Finish()
		},
	}
}

// checkNewLevels refuses numbers in a column that an earlier table, whose rows are gone, made out to be text.
func (d *Dataset) checkNewLevels(rules design.Rules, filters []*design.Filter) error {
	const many = 32 // a few numbers may well be the names of levels
	for i, in := range rules.Inputs {
		if in.Kind != table.Text || in.Among != "" || rules.Spellings[in.Name].Codes {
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
		if _, err := d.Find(in.Name); err == nil {
			continue
		}
		if len(names) == most-1 {
			names = append(names, "others")
			break
		}
		names = append(names, read.Quote(in.Name))
	}
	if names == nil {
		return first
	}
	return fmt.Errorf("%w; it also lacks %s", first, words.List(names))
}
