package batches

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// A spooled store is read through a window of many pages. When they come from
// all over the file, even a sorted file gives well-mixed batches.
const (
	windowPages    = 128
	minWindowBytes = 1 << 16
	maxWindowBytes = 1 << 25
)

// Reader reads epochs from a Store, for one goroutine.
type Reader[T kernel.Float] struct {
	store    *Store[T]
	random   *rand.PCG
	order    []int32 // of the rows in memory, or in the window
	shuffled bool    // order is no longer the stored one

	window kernel.Table[T]
	pages  []int32
}

// NewReader returns a reader whose shuffles depend on the seed alone.
func (s *Store[T]) NewReader(seed uint64) *Reader[T] {
	return &Reader[T]{store: s, random: rand.NewPCG(seed, 2)}
}

// Epoch visits every row once, in blocks of at most size rows, each valid
// until visit returns. It stops at visit's error, or the context's.
func (r *Reader[T]) Epoch(ctx context.Context, shuffle bool, size int, visit func(Block[T]) error) error {
	s := r.store
	switch {
	case s.spool != nil:
		return r.readSpool(ctx, shuffle, size, visit)
	case r.order == nil || r.shuffled && !shuffle:
		r.order = s.appendKept(r.order[:0], 0, 0, s.count)
	}
	return r.deal(ctx, &s.memory, shuffle, size, visit)
}

// deal visits the rows that r.order lists.
func (r *Reader[T]) deal(ctx context.Context, table *kernel.Table[T], shuffle bool, size int, visit func(Block[T]) error) error {
	r.shuffled = shuffle
	if shuffle {
		r.shuffle(r.order)
	}
	for from := 0; from < len(r.order); from += size {
		if err := ctx.Err(); err != nil {
			return err
		}
		to := min(from+size, len(r.order))
		if err := visit(Block[T]{Table: table, Order: r.order[from:to]}); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader[T]) readSpool(ctx context.Context, shuffle bool, size int, visit func(Block[T]) error) error {
	s := r.store
	windowBytes := min(max(s.budget, minWindowBytes), maxWindowBytes)
	pageRows := int(max(1, windowBytes/windowPages/s.rowBytes()))
	if r.pages == nil {
		r.pages = make([]int32, (s.count+pageRows-1)/pageRows)
		r.window = kernel.Table[T]{Data: make([]T, windowPages*pageRows*s.width()), Columns: s.Columns()}
	}
	for i := range r.pages {
		r.pages[i] = int32(i)
	}
	if shuffle {
		r.shuffle(r.pages)
	}
	// Windows are of equal size, so that no epoch ends on a few pages that mix poorly.
	windows := (len(r.pages) + windowPages - 1) / windowPages
	for pages := range slices.Chunk(r.pages, (len(r.pages)+windows-1)/windows) {
		r.order = r.order[:0]
		for slot, page := range pages {
			index := slot * pageRows
			first := int(page) * pageRows
			count := min(pageRows, s.count-first)
			records := r.window.Data[index*s.width():][:count*s.width()]
			if err := s.read(records, first); err != nil {
				return err
			}
			r.order = s.appendKept(r.order, index, first, count)
		}
		if err := r.deal(ctx, &r.window, shuffle, size, visit); err != nil {
			return err
		}
	}
	return nil
}

// shuffle is Fisher–Yates, without the two indirect calls a row of rand.Shuffle.
func (r *Reader[T]) shuffle(x []int32) {
	for i := len(x) - 1; i > 0; i-- {
		j, _ := bits.Mul64(r.random.Uint64(), uint64(i+1))
		x[i], x[j] = x[j], x[i]
	}
}
