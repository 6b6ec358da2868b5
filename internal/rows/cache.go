package rows

import (
	"cmp"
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
	offset int64
	length int
}

// span is a block: where it starts in the table, and how many of its rows are usable.
type span struct {
	first int64
	rows  int
}

// startCache returns what fills a new cache during the first pass, or nil if none is wanted.
//
// One further pass over a file does without: parsing it again is quicker than writing the numbers out.
func (t *Training) startCache(all []*Data) (func() dataset.Worker, error) {
	passes := NoPass
	for _, d := range all {
		passes = max(passes, d.Needs.Reweights)
	}
	if passes == NoPass || passes == OnePass && t.Rereadable() {
		return nil, nil
	}
	if err := t.cache.close(); err != nil {
		return nil, err
	}
	t.cache = &cache{inputs: t.Rules.Inputs, levels: make([]*design.Dictionary, len(t.Rules.Inputs)), room: cmp.Or(t.Memory, DefaultMemory)}
	if passes == OnePass {
		t.cache.room = min(t.cache.room, 16<<20)
	}
	for i, in := range t.Rules.Inputs {
		if !in.Kind.Numeric() {
			t.cache.levels[i] = design.NewDictionary()
		}
	}
	return t.cache.newFiller, nil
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
	f.pieces = append(f.pieces, p)
	return err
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

func (c *cache) write(values []float64) (offset int64, err error) {
	if c.file.File == nil {
		if c.file, err = atomicfile.NewScratch(); err != nil {
			return 0, fmt.Errorf("cannot keep the rows in a temporary file: %w", err)
		}
	}
	offset = c.end
	n, err := c.file.Write(kernel.Bytes(values))
	c.end += int64(n)
	return offset, err
}
