package design

import "slices"

// wholes numbers the levels that are whole numbers, as most ids are. It is a hash table in which
// a number is its own first slot, so consecutive ones never collide. The zero value is empty.
type wholes struct {
	slots []slot // a power of two, at most half of them used
	count int
}

type slot struct {
	key uint32 // the number plus 1, or 0 if the slot is free
	id  int32
}

// wholeKey returns the key of a level of up to nine digits and no leading zero, and otherwise 0.
func wholeKey[T string | []byte](level T) uint32 {
	if len(level) == 0 || len(level) > 9 || level[0] == '0' && len(level) > 1 {
		return 0
	}
	var number uint32
	for i := range len(level) {
		digit := level[i] - '0'
		if digit > 9 {
			return 0
		}
		number = 10*number + uint32(digit)
	}
	return number + 1
}

// slot returns the one that holds a key, or the free one that would.
func (w *wholes) slot(key uint32) *slot {
	mask := uint32(len(w.slots) - 1)
	for at := key; ; at += uint32(uint64(key)*0x9e3779b97f4a7c15>>32) | 1 {
		if s := &w.slots[at&mask]; s.key == key || s.key == 0 {
			return s
		}
	}
}

// find finds nothing for a key of 0.
func (w *wholes) find(key uint32) (id int32, found bool) {
	if w.count == 0 || key == 0 {
		return 0, false
	}
	s := w.slot(key)
	return s.id, s.key != 0
}

// add takes in a key that is new.
func (w *wholes) add(key uint32, id int32) {
	if 2*w.count >= len(w.slots) {
		old := w.slots
		w.slots = make([]slot, max(2*len(old), 16))
		for _, s := range old {
			if s.key != 0 {
				*w.slot(s.key) = s
			}
		}
	}
	*w.slot(key) = slot{key, id}
	w.count++
}

// sorted returns the ids in the order of their numbers.
func (w *wholes) sorted() []int32 {
	pairs := make([]uint64, 0, w.count)
	for _, s := range w.slots {
		if s.key != 0 {
			pairs = append(pairs, uint64(s.key)<<32|uint64(s.id))
		}
	}
	slices.Sort(pairs)
	ids := make([]int32, len(pairs))
	for i, pair := range pairs {
		ids[i] = int32(uint32(pair))
	}
	return ids
}
