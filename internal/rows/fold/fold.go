// Package fold divides rows into folds, and folds into training and held-out sets.
package fold

import (
	"slices"

	"github.com/regress/regress/internal/design"
)

// Scheme says which fold each row is in.
type Scheme struct {
	K int
	// Ordered folds follow each other in time, so only earlier ones may train a later one's model.
	Ordered bool
	// Starts holds the time at which each fold after the first begins, if times cut them.
	Starts []float64

	// assign sets the fold of each row. The scratch is the thread's own.
	assign func(folds []int32, v *design.Values, scratch *shuffle)
}

// Count returns the number of folds. A nil scheme has one.
func (s *Scheme) Count() int {
	if s == nil {
		return 1
	}
	return s.K
}

// Ranks numbers the usable rows of a table from 0. The zero value counts every row as usable.
type Ranks struct {
	Usable []int64 // their positions, in order
}

func (r Ranks) of(index int64) int64 {
	if r.Usable == nil {
		return index
	}
	before, _ := slices.BinarySearch(r.Usable, index)
	return int64(before)
}

// Shuffled deals each run of k rows into the k folds, in an order drawn from the seed.
func Shuffled(k int, seed uint64, ranks Ranks) *Scheme {
	return &Scheme{K: k, assign: func(folds []int32, v *design.Values, s *shuffle) {
		start := int64(-k) // the first rank of the run that s holds the order of
		for r := range folds {
			rank := ranks.of(v.Index(r))
			if rank >= start+int64(k) {
				start = rank - rank%int64(k)
				s.draw(k, design.Mix(seed)^uint64(start))
			}
			folds[r] = s.order[rank-start]
		}
	}}
}

// shuffle is a permutation, kept for its memory.
type shuffle struct{ order []int32 }

// draw is the inside-out shuffle of Fisher and Yates.
func (s *shuffle) draw(n int, state uint64) {
	s.order = s.order[:0]
	for i := range n {
		state = design.Mix(state)
		j := ((state >> 32) * uint64(i+1)) >> 32 // from 0 to i
		s.order = append(s.order, int32(i))
		s.order[i], s.order[j] = s.order[j], s.order[i]
	}
}

// InTime cuts n rows into runs: a first one, and then so many of equal length
// to hold out. Backwards takes the table to run from the newest row to the oldest.
func InTime(heldOut int, n int64, backwards bool, ranks Ranks) *Scheme {
	length := n / int64(heldOut+1)
	return &Scheme{K: heldOut + 1, Ordered: true, assign: func(folds []int32, v *design.Values, _ *shuffle) {
		for r := range folds {
			later := ranks.of(v.Index(r)) // the number of rows that are later in time
			if !backwards {
				later = n - 1 - later
			}
			folds[r] = int32(max(int64(heldOut)-later/length, 0))
		}
	}}
}

// ByLevel makes a fold of each level of an input.
func ByLevel(input int, levels *design.Dictionary, ordered bool) *Scheme {
	return &Scheme{K: len(levels.Levels), Ordered: ordered, assign: func(folds []int32, v *design.Values, _ *shuffle) {
		for r, level := range v.Levels[input] {
			folds[r], _ = levels.Find(v.Dictionaries[input].Levels[level])
		}
	}}
}

// ByRemainder makes a row's fold the remainder of its position, divided by k.
func ByRemainder(k int, ordered bool) *Scheme {
	return &Scheme{K: k, Ordered: ordered, assign: func(folds []int32, v *design.Values, _ *shuffle) {
		for r := range folds {
			folds[r] = int32(v.Index(r) % int64(k))
		}
	}}
}

// Singly makes a fold of each of the rows at the given positions, and a last one of the rest.
func Singly(indices []int64) *Scheme {
	return &Scheme{K: len(indices) + 1, assign: func(folds []int32, v *design.Values, _ *shuffle) {
		for r := range folds {
			k, found := slices.BinarySearch(indices, v.Index(r))
			if !found {
				k = len(indices)
			}
			folds[r] = int32(k)
		}
	}}
}
