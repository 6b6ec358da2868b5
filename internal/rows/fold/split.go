package fold

import (
	"math"
	"slices"
)

// Set marks some folds. Nil is all of them.
type Set []bool

// Has reports whether a fold is in the set.
func (s Set) Has(fold int) bool { return s == nil || s[fold] }

// Split is folds to train on, and others to score on.
type Split struct{ Train, Held Set }

// Reduce returns the split with only a share of its training folds: those just before its first held-out one.
func (s Split) Reduce(share float64) Split {
	count := 0
	for _, in := range s.Train {
		if in {
			count++
		}
	}
	n := len(s.Train)
	left := max(int(math.Round(share*float64(count))), 1)
	reduced := Split{make(Set, n), s.Held}
	k := slices.Index(s.Held, true)
	for left > 0 {
		k = (k + n - 1) % n // one back, and round from the first to the last
		if s.Train[k] {
			reduced.Train[k] = true
			left--
		}
	}
	return reduced
}

// Splits returns the ways to hold out the folds within a set: one at a time,
// or in groups if that would give more than most splits.
func (s *Scheme) Splits(within Set, most int) (splits []Split) {
	var members []int
	for k := range s.K {
		if within.Has(k) {
			members = append(members, k)
		}
	}
	groups := min(len(members), most)
	group := func(i int) int {
		if s.Ordered {
			return i * groups / len(members)
		}
		return i % groups
	}
	for held := range groups {
		if groups == 1 || s.Ordered && held == 0 {
			continue // there is nothing to train on
		}
		split := Split{make(Set, s.K), make(Set, s.K)}
		for i, k := range members {
			split.Held[k] = group(i) == held
			split.Train[k] = group(i) < held || group(i) > held && !s.Ordered
		}
		splits = append(splits, split)
	}
	return splits
}
