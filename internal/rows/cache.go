package rows

import (
	"cmp"
	"context"
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/spool"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
)

// cache keeps the usable rows as they were parsed: in memory up to a bound, and in a temporary file beyond.
type cache struct {
	inputs []design.Input
	// levels holds, for each thread that filled it, the dictionaries that its pieces go by. They are by input, and nil for a number.
	levels [][]*design.Dictionary
	pieces []piece
	spool  *spool.Spool

	mu         sync.Mutex
	numberings map[numberingKey]*numbering // that passes have needed
}

// piece is the rows of one commit.
type piece struct {
	thread int
	runs   []run
}

// run is some blocks that are stored together. For each block, it has each input in turn: levels among the wholes, and
// numbers with their places among the wholes. Those start with the rows' positions in the block, unless they are its first ones.
type run struct {
	blocks  []span
	numbers spool.Page[float64]
	wholes  spool.Page[int32]
}

// runBytes is the size at which a run ends. It is still in the processor's cache, and is stored while other threads commit.
const runBytes = 96 << 10

// span is a block: where it starts in the table, and how many of its rows are usable.
type span struct {
	first  int64
	rows   int
	gapped bool // it has the rows' positions
}

// onePassMemory is all that is worth holding in memory of rows that will be read only once more.
const onePassMemory = 16 << 20

// newCache returns an empty cache for a pass to fill, or nil if none is wanted or the rows are in one already.
//
// One further pass over a file does without: a cache would save little, and need as much disk as the table.
func (t *Training) newCache(all []*Data) *cache {
	passes, kept := NoPass, int64(0)
	for _, d := range all {
		passes, kept = max(passes, d.Needs.Reweights), max(kept, d.Needs.Keeps)
	}
	if t.Table.Every > 1 { // a pass over the table would parse far more rows than it takes
		passes = ManyPasses
	}
	if t.cache != nil || passes == NoPass || passes == OnePass && t.Rereadable() {
		return nil
	}
	memory := cmp.Or(t.Memory, DefaultMemory)
	// Many passes leave garbage, which may grow as large as the cache. A linear panel makes only a few.
	first := all[0].Design
	linearPanel := first.Response.Family == nil && (first.Absorbed != nil || first.Whole != nil)
	if passes == ManyPasses && !linearPanel {
		memory = max(memory/2-kept, memory/4)
	}
	if passes == OnePass {
		memory = min(memory, onePassMemory)
	}
	return &cache{inputs: t.Rules.Inputs, spool: spool.New(memory), numberings: map[numberingKey]*numbering{}}
}

// sumAndCache makes a pass for moments, and keeps its rows if later passes want them.
func (t *Training) sumAndCache(ctx context.Context, pass dataset.MomentPass, all []*Data) (*dataset.PassTotals, error) {
	c := t.newCache(all)
	if c == nil {
		return t.Table.Sum(ctx, pass)
	}
	pass.Also = c.newFiller
	totals, err := t.Table.Sum(ctx, pass)
	if err != nil {
		_ = c.close() // it lacks some rows, and the pass's error is the one to report
		return nil, err
	}
	t.cache = c
	return totals, nil
}

func (c *cache) close() error {
	if c == nil {
		return nil
	}
	return c.spool.Close()
}

// filler is one thread's part in filling a cache.
type filler struct {
	*cache
	thread     int // its place among the cache's levels, or −1 until it commits
	own        []*design.Dictionary
	runs       []run  // since the last commit
	blocks     []span // since the last run, as are the numbers and the wholes
	numbers    []float64
	wholes     []int32
	compactors []compactor // by input
	scratch    []float64
}

func (c *cache) newFiller() dataset.Worker {
	f := &filler{cache: c, thread: -1, compactors: make([]compactor, len(c.inputs)), scratch: make([]float64, read.BlockRows)}
	return dataset.Worker{Take: f.take, Commit: f.commit}
}

func (f *filler) take(v *design.Values) error {
	if v.N == 0 {
		return nil
	}
	f.own = v.Dictionaries
	block := span{v.First, v.N, int(v.Kept[v.N-1]) != v.N-1}
	f.blocks = append(f.blocks, block)
	if block.gapped {
		f.wholes = append(f.wholes, v.Kept...)
	}
	for i, in := range f.inputs {
		if in.Kind.Numeric() {
			f.numbers = f.compactors[i].append(f.numbers, v.Numbers[i][:v.N], f.scratch)
			f.wholes = append(f.wholes, int32(f.compactors[i].places))
		} else {
			f.wholes = append(f.wholes, v.Levels[i][:v.N]...)
		}
	}
	if len(kernel.Bytes(f.numbers))+len(kernel.Bytes(f.wholes)) < runBytes {
		return nil
	}
	return f.endRun()
}

// endRun stores the pending blocks, if there are any.
func (f *filler) endRun() (err error) {
	if f.blocks == nil {
		return nil
	}
	r := run{blocks: f.blocks}
	if r.numbers, err = spool.Put(f.spool, f.numbers); err != nil {
		return err
	}
	if r.wholes, err = spool.Put(f.spool, f.wholes); err != nil {
		return err
	}
	f.runs = append(f.runs, r)
	f.blocks = nil
	f.numbers, f.wholes = f.numbers[:0], f.wholes[:0]
	return nil
}

// commit adds the pending rows to the cache, as one piece.
func (f *filler) commit() error {
	if err := f.endRun(); err != nil || f.runs == nil {
		return err
	}
	if f.thread < 0 {
		f.thread = len(f.levels)
		f.levels = append(f.levels, f.own)
	}
	f.pieces = append(f.pieces, piece{f.thread, f.runs})
	f.runs = nil
	return nil
}

// Cached returns the same data for a fit of many passes, which its own estimator did not ask for. The caller closes it.
func (d *Data) Cached(ctx context.Context) (*Data, error) {
	t, cached := *d.Training, *d
	t.cache, cached.Training = nil, &t
	cached.Needs.Reweights = ManyPasses
	if t.SampleIsAll() {
		return &cached, nil
	}
	c := t.newCache([]*Data{&cached})
	if err := d.Each(ctx, Pass{Layouts: []*design.Layout{d.Layout}}, c.newFiller); err != nil {
		_ = c.close() // the pass's error is the one to report
		return nil, err
	}
	t.cache = c
	return &cached, nil
}
