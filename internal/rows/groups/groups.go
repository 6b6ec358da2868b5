// Package groups divides a table's rows into groups, and makes each group a table of its own.
//
// Whatever can be done to a table can then be done to every group, in parallel, and
// gives what it would on a file of just those rows. Its errors name the places in the real one.
package groups

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
)

// MaxGroups is the most groups that a table may have.
const MaxGroups = 1_000_000

// Group is the rows that share their levels.
type Group struct {
	Levels []string
	bin    int
}

// Split is a table's rows, kept by group.
type Split struct {
	Key
	// Groups are in the order of their levels.
	Groups []Group
	// Tally counts the rows of the whole table that meet its condition.
	Tally *dataset.Tally

	data      *dataset.Dataset
	pass      dataset.Pass // over the whole table
	keyFields []read.Field
	room      int64 // the bytes of memory that are left for rows
	leastRoom int64 // that a store gets even if none are

	names *design.Dictionary
	all   []Group // by bin; one with no levels has the rows that lack any
	sizes []int64 // by bin, in rows

	sums    *sums  // from the summing until the settling
	settled []bool // by bin: its rows are not kept
	keyless int64  // the chosen rows that lack a level, if their bin is settled

	mu         sync.Mutex // guards the table, and what follows
	stores     []*store
	knownKinds map[int]read.Kind // by column
}

// Work is something to do with a group's rows.
type Work func(*dataset.Dataset) error

// Split divides a table in one pass, and keeps at most so many bytes of it in memory.
//
// It must know which fields to keep, and so has the work rehearse on a group of no rows.
// A field that the rehearsal did not ask for costs another pass, when a group first needs it.
func (k Key) Split(ctx context.Context, data *dataset.Dataset, memory int64, rehearse Work) (*Split, error) {
	return k.Sum(ctx, data, memory, Summing{}, rehearse)
}

// Sum is [Key.Split] that first tries to sum the rows, and keep none. [Split.Settle] must follow.
func (k Key) Sum(ctx context.Context, data *dataset.Dataset, memory int64, summing Summing, rehearse Work) (_ *Split, err error) {
	s := &Split{Key: k, data: data, names: design.NewDictionary(), knownKinds: map[int]read.Kind{}}
	s.room, s.leastRoom = memory/4*3, memory/8 // the rest is for the work
	if s.keyFields, err = k.fields(data); err != nil {
		return nil, err
	}
	s.pass.Rules = design.Rules{FoldCase: k.FoldCase, NA: k.NA, By: k.Names(), Spellings: map[string]read.Spelling{}}
	if err := rehearse(data.Within(new(dataset.Part), rehearsal{s}, 1)); Refusal(err) {
		return nil, err
	}
	if summing.Design == nil || !s.sum(ctx, summing) {
		if _, err := s.storeOf(ctx, s.pass.Extra); err != nil {
			_ = s.Close() // the pass's error is the one to report
			return nil, err
		}
	}
	s.Groups = slices.DeleteFunc(slices.Clone(s.all), func(g Group) bool { return g.Levels == nil })
	Sort(s.Groups, func(g Group) []string { return g.Levels })
	return s, nil
}

// Refusal reports whether the error of a rehearsal would come with any rows, and is not only for the lack of them.
func Refusal(err error) bool {
	_, inRows := errors.AsType[*read.Error](err)
	return err != nil && !inRows || errors.Is(err, read.ErrNoColumn)
}

// Run makes a pass over the whole table, for some fields. Its rows have the positions that they have in their groups.
func (s *Split) Run(ctx context.Context, fields []read.Field, newWorker func() dataset.Worker) (*dataset.Tally, error) {
	pass := s.pass
	pass.Extra = fields
	return s.data.Run(ctx, pass, func(*design.Filter) dataset.Worker { return newWorker() })
}

// rehearsal is a group of no rows, which notes what it is asked for.
type rehearsal struct{ *Split }

func (r rehearsal) Rows() int64 { return 0 }

func (r rehearsal) Scan(_ context.Context, q read.Query, _ func() read.Worker) error {
	r.pass.Extra = append(r.pass.Extra, q.Fields...)
	r.pass.EveryRow = r.pass.EveryRow || q.EveryRow
	for _, field := range q.Fields {
		if field != Position && field.Kind.Numeric() { // so that the condition reads it as the work does
			r.pass.Spellings[r.data.Names()[field.Column]] = field.Usual
		}
	}
	return nil
}

// Close frees the memory of the rows, and any temporary files.
func (s *Split) Close() (err error) {
	for _, own := range s.stores {
		err = errors.Join(err, own.close())
	}
	return err
}

// storeOf returns a store that has some fields, and fills a new one if there is none.
func (s *Split) storeOf(ctx context.Context, fields []read.Field) (*store, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, own := range s.stores {
		if own.has(fields) {
			return own, own.err
		}
	}
	own := newStore(fields, max(s.room, s.leastRoom))
	s.stores = append(s.stores, own)
	own.err = own.fill(ctx, s)
	s.room -= own.memory.used
	return own, own.err
}

// Spelling returns how a column is written in the whole table.
func (s *Split) Spelling(column int) read.Spelling {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.data.Spelling(column)
}

// Kinds returns what some columns hold in the whole table.
func (s *Split) Kinds(ctx context.Context, columns []int) ([]read.Kind, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	unknown := slices.DeleteFunc(slices.Clone(columns), func(column int) bool {
		_, known := s.knownKinds[column]
		return known
	})
	if len(unknown) > 0 {
		found, err := s.data.Kinds(ctx, unknown)
		if err != nil {
			return nil, err
		}
		for i, column := range unknown {
			s.knownKinds[column] = found[i]
		}
	}
	kinds := make([]read.Kind, len(columns))
	for i, column := range columns {
		kinds[i] = s.knownKinds[column]
	}
	return kinds, nil
}

// Each calls work with the table of each of the Groups, on at most so many at once; 0 means every thread.
// A table is valid until its call returns. After an error it starts no more, and returns that of the earliest group.
func (s *Split) Each(ctx context.Context, atOnce int, work func(g int, data *dataset.Dataset) error) error {
	threads := parallel.Threads(s.data.Threads)
	if atOnce == 0 {
		atOnce = threads
	}
	atOnce = max(min(atOnce, threads, len(s.Groups)), 1)
	return parallel.For(atOnce, len(s.Groups), func(g int) error {
		if s.isSettled(s.Groups[g].bin) {
			return nil
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		return s.with(s.Groups[g].bin, threads/atOnce, func(data *dataset.Dataset) error { return work(g, data) })
	})
}

func (s *Split) with(bin, threads int, work Work) error {
	m, _ := spareMembers.Get().(*member)
	m.Split, m.bin = s, bin
	err := work(s.data.Within(&m.part, m, threads))
	m.Split, m.store = nil, nil
	m.part = dataset.Part{}
	spareMembers.Put(m)
	return err
}

// AtOnce returns how many groups fit in so many bytes, if each keeps a copy of its rows.
func (s *Split) AtOnce(memory int64) int {
	first := s.stores[0]
	largest := slices.Max(append(slices.Clip(s.sizes), 1)) * 8 * int64(len(first.numbers)+len(first.cells)+1)
	return int(max(min(memory/largest/4, MaxGroups), 1)) // a model has more columns than inputs, and may copy them
}

// Keyless returns the number of rows that lack a level, and so are in no group.
func (s *Split) Keyless(ctx context.Context) (rows int64, err error) {
	bin, found := s.names.Find(Name(nil))
	if !found || s.isSettled(int(bin)) {
		return s.keyless, nil
	}
	err = s.with(int(bin), 1, func(data *dataset.Dataset) error {
		rows, _, err = data.Census(ctx)
		return err
	})
	return rows, err
}

// NoGroups explains why no group has any rows, given the number that are Keyless.
func (s *Split) NoGroups(keyless int64) error {
	if keyless > 0 {
		return s.data.NoUsableRows(s.Ungrouped("left out", keyless))
	}
	return s.data.NoRows(s.Tally)
}
