package batches

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
)

// Positions count every row ever stored, whatever a view leaves out.

// Sample returns count distinct positions in random order, or all of them if
// there are fewer. A longer sample with the same seed starts with a shorter one.
func (s *Store[T]) Sample(count int, seed uint64) []int {
	// A Fisher–Yates shuffle that stores only the places it has disturbed: place j holds j + moved[j].
	rng := rand.New(rand.NewPCG(seed, 1))
	moved := map[int]int{}
	positions := make([]int, min(count, s.count))
	for i := range positions {
		j := i + rng.IntN(s.count-i)
		positions[i] = j + moved[j]
		moved[j] = i + moved[i] - j
	}
	return positions
}

// Pick returns a copy of the rows at the given positions.
func (s *Store[T]) Pick(positions []int) (Block[T], error) {
	records := make([]T, len(positions)*s.width())
	for i, position := range positions {
		if err := s.read(records[i*s.width():][:s.width()], position); err != nil {
			return Block[T]{}, err
		}
	}
	return blockOf(s.Columns(), records), nil
}

// All returns the rows that a view keeps, in memory.
func (s *Store[T]) All(ctx context.Context) (Block[T], error) { return s.Some(ctx, s.Rows(), 0) }

// Some is All, but returns a random sample of count rows if there are more.
func (s *Store[T]) Some(ctx context.Context, count int, seed uint64) (Block[T], error) {
	var records []T
	enough := errors.New("enough")
	err := s.NewReader(seed).Epoch(ctx, count < s.Rows(), blockRows, func(rows Block[T]) error {
		for i := range rows.Len() {
			if len(records) == count*s.width() {
				return enough
			}
			records = append(records, rows.Record(i)...)
		}
		return nil
	})
	if errors.Is(err, enough) {
		err = nil
	}
	return blockOf(s.Columns(), records), err
}

// Without returns a view whose epochs leave out the given positions. It needs
// no Close of its own.
func (s *Store[T]) Without(positions []int) *Store[T] {
	view := *s
	view.without = slices.Concat(s.without, positions)
	slices.Sort(view.without)
	view.without = slices.Compact(view.without)
	return &view
}

// appendKept appends index, index+1, … for the rows at positions first to
// first+count−1, skipping those that the view leaves out.
func (s *Store[T]) appendKept(order []int32, index, first, count int) []int32 {
	next, _ := slices.BinarySearch(s.without, first)
	order = slices.Grow(order, count)
	for i := range count {
		if next < len(s.without) && s.without[next] == first+i {
			next++
		} else {
			order = append(order, int32(index+i))
		}
	}
	return order
}
