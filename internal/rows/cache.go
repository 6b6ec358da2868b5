package rows

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/regress/regress/internal/base/atomicfile"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/rows/dataset"
)

// cache keeps the usable rows as they were parsed: in memory up to a bound, and in a temporary file beyond.
type cache struct {
	inputs []design.Input
	levels []*design.Dictionary // by input; nil for a number
	pieces []piece
	room   int64 // the bytes of memory that are left
	file   atomicfile.Scratch
	end    int64 // of the file
}

// piece is the rows of one commit. For each block, its values are the rows'
// positions in it, and then each input in turn, with a level as its number.
type piece struct {
	blocks []span
	values []float64 // nil if they are in the file
	offset int64     // in the file
	length int       // the number of values
}

// span is a block: where it starts in the table, and how many of its rows are usable.
type span struct {
	first int64
	rows  int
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
	c := &cache{inputs: t.Rules.Inputs, room: cmp.Or(t.Memory, DefaultMemory)}
	if passes == OnePass {
		c.room = min(c.room, onePassMemory)
	}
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
	return c.file.Close()
}

// filler is one thread's part in filling a cache.
type filler struct {
	*cache
	pending piece
	own     []*design.Dictionary // the thread's
	numbers [][]float64          // by input, the cache's number for each of the thread's levels
}

func (c *cache) newFiller() dataset.Worker {
	f := &filler{cache: c, numbers: make([][]float64, len(c.inputs))}
	return dataset.Worker{Take: f.take, Commit: f.commit}
}

func (f *filler) take(v *design.Values) error {
	if v.N == 0 {
		return nil
	}
	f.own = v.Dictionaries
	f.pending.blocks = append(f.pending.blocks, span{v.First, v.N})
	f.pending.values = appendWhole(f.pending.values, v.Kept)
	for i, in := range f.inputs {
		if in.Kind.Numeric() {
			f.pending.values = append(f.pending.values, v.Numbers[i][:v.N]...)
		} else {
			f.pending.values = appendWhole(f.pending.values, v.Levels[i][:v.N])
		}
	}
	return nil
}

func appendWhole(dst []float64, numbers []int32) []float64 {
	for _, n := range numbers {
		dst = append(dst, float64(n))
	}
	return dst
}

// commit adds the pending rows to the cache, as one piece.
func (f *filler) commit() (err error) {
	p := f.pending
	f.pending = piece{values: p.values[:0]}
	if len(p.values) == 0 {
		return nil
	}
	f.renumber(p)
	p.length = len(p.values)
	if size := 8 * int64(p.length); size <= f.room {
		f.room -= size
		p.values = slices.Clone(p.values)
	} else {
		p.offset, err = f.write(p.values)
		p.values = nil
	}
	if err != nil {
		return fmt.Errorf("cannot keep the rows in a temporary file: %w", err)
	}
	f.pieces = append(f.pieces, p)
	return nil
}

// renumber rewrites the thread's numbers for levels as the cache's.
func (f *filler) renumber(p piece) {
	for i, levels := range f.levels {
		if levels == nil {
			continue
		}
		for _, level := range f.own[i].Levels[len(f.numbers[i]):] {
			f.numbers[i] = append(f.numbers[i], float64(levels.Add(level)))
		}
		rest := p.values
		for _, block := range p.blocks {
			column := rest[(1+i)*block.rows:][:block.rows]
			for r, own := range column {
				column[r] = f.numbers[i][int(own)]
			}
			rest = rest[(1+len(f.inputs))*block.rows:]
		}
	}
}

// write appends to the file, and returns where the values start.
func (c *cache) write(values []float64) (offset int64, err error) {
	if c.file.File == nil {
		if c.file, err = atomicfile.NewScratch(); err != nil {
			return 0, err
		}
	}
	offset = c.end
	n, err := c.file.Write(kernel.Bytes(values))
	c.end += int64(n)
	return offset, err
}
