package rows

import (
	"cmp"
	"context"
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/spool"
	"github.com/regress/regress/internal/rows/dataset"
)

// cache keeps the usable rows as they were parsed: in memory up to a bound, and in a temporary file beyond.
type cache struct {
	inputs []design.Input
	levels []*design.Dictionary // by input; nil for a number
	pieces []piece
	spool  *spool.Spool

	mu         sync.Mutex
	renumbered map[*design.Dictionary][]int32 // for each that a pass has known, its numbers by the cache's
}

// piece is the rows of one commit. For each block, it has each input in turn, among the numbers or the
// wholes. The wholes start with the rows' positions in the block, unless they are its first ones.
type piece struct {
	blocks  []span
	numbers spool.Page[float64]
	wholes  spool.Page[int32]
}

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
	passes := NoPass
	for _, d := range all {
		passes = max(passes, d.Needs.Reweights)
	}
	if t.cache != nil || passes == NoPass || passes == OnePass && t.Rereadable() {
		return nil
	}
	memory := cmp.Or(t.Memory, DefaultMemory)
	if passes == OnePass {
		memory = min(memory, onePassMemory)
	}
	c := &cache{inputs: t.Rules.Inputs, spool: spool.New(memory), renumbered: map[*design.Dictionary][]int32{}}
	c.levels = make([]*design.Dictionary, len(c.inputs))
	for i, in := range c.inputs {
		if !in.Kind.Numeric() {
			c.levels[i] = design.NewDictionary()
		}
	}
	return c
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
	blocks  []span // since the last commit, as are the numbers and the wholes
	numbers []float64
	wholes  []int32
	own     []*design.Dictionary // the thread's
	ids     [][]int32            // by input, the cache's number for each of the thread's levels
}

func (c *cache) newFiller() dataset.Worker {
	f := &filler{cache: c, ids: make([][]int32, len(c.inputs))}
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
			f.numbers = append(f.numbers, v.Numbers[i][:v.N]...)
		} else {
			f.wholes = append(f.wholes, v.Levels[i][:v.N]...)
		}
	}
	return nil
}

// commit adds the pending rows to the cache, as one piece.
func (f *filler) commit() (err error) {
	if f.blocks == nil {
		return nil
	}
	f.renumber()
	p := piece{blocks: f.blocks}
	if p.numbers, err = spool.Put(f.spool, f.numbers); err != nil {
		return err
	}
	if p.wholes, err = spool.Put(f.spool, f.wholes); err != nil {
		return err
	}
	f.pieces = append(f.pieces, p)
	f.blocks = nil
	f.numbers, f.wholes = f.numbers[:0], f.wholes[:0]
	return nil
}

// renumber rewrites the thread's numbers for levels as the cache's.
func (f *filler) renumber() {
	for i, levels := range f.levels {
		if levels != nil {
			f.ids[i] = levels.Include(f.own[i], f.ids[i])
		}
	}
	rest := f.wholes
	for _, block := range f.blocks {
		if block.gapped {
			rest = rest[block.rows:]
		}
		for i, ids := range f.ids {
			if f.levels[i] == nil {
				continue
			}
			for r, own := range rest[:block.rows] {
				rest[r] = ids[own]
			}
			rest = rest[block.rows:]
		}
	}
}
