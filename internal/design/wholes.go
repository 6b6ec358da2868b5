package design

import (
	"cmp"
	"math/bits"
	"slices"
)

// wholes numbers the levels that are whole numbers, as most ids are. The zero value is empty.
//
// Numbers that lie close together index a plain array. The others are in a hash table, which is emptied into the array when they do.
type wholes struct {
	dense []int32 // by key: the id plus 1, or 0 for none
	slots []slot  // a power of two, at most half of them used
	// count is of all the keys, and hashed of those in the slots.
	count, hashed int
	largest       uint32
}

type slot struct {
	key uint32 // by read.WholeKey, or 0 if the slot is free
	id  int32
}

// slot returns the one that holds a key, or the free one that would.
func (w *wholes) slot(key uint32) *slot {
	mask := uint32(len(w.slots) - 1)
	for at := key; ; at += uint32(uint64(key)*0x9e3779b97f4a7c15>>32) | 1 { // consecutive keys never collide
		if s := &w.slots[at&mask]; s.key == key || s.key == 0 {
			return s
		}
	}
}

// find finds nothing for a key of 0.
func (w *wholes) find(key uint32) (id int32, found bool) {
	if int(key) < len(w.dense) {
		return w.dense[key] - 1, w.dense[key] > 0
	}
	return w.findHashed(key)
}

// findAll sets the id of each key, or −1. It is one loop, so that the waits for memory overlap.
func (w *wholes) findAll(ids []int32, keys []uint32) {
	dense := w.dense
	for r, key := range keys[:len(ids)] {
		if int(key) < len(dense) {
			ids[r] = dense[key] - 1
		} else if id, found := w.findHashed(key); found {
			ids[r] = id
		} else {
			ids[r] = -1
		}
	}
}

func (w *wholes) findHashed(key uint32) (id int32, found bool) {
	if w.hashed == 0 || key == 0 {
		return 0, false
	}
	s := w.slot(key)
	return s.id, s.key != 0
}

// add takes in a key that is new.
func (w *wholes) add(key uint32, id int32) {
	w.count++
	w.largest = max(w.largest, key)
	if int(key) >= len(w.dense) && 2*w.hashed >= len(w.slots) {
		w.grow()
	}
	w.put(slot{key, id})
}

func (w *wholes) put(s slot) {
	if int(s.key) < len(w.dense) {
		w.dense[s.key] = s.id + 1
		return
	}
	*w.slot(s.key) = s
	w.hashed++
}

// grow makes the array reach every key, if that leaves it no emptier than one in 32, and otherwise doubles the hash table.
func (w *wholes) grow() {
	old := w.slots
	w.slots, w.hashed = nil, 0
	if int(w.largest/32) <= w.count {
		w.dense = append(w.dense, make([]int32, 1<<bits.Len32(w.largest)-len(w.dense))...)
	} else {
		w.slots = make([]slot, max(2*len(old), 16))
	}
	for _, s := range old {
		if s.key != 0 {
			w.put(s)
		}
	}
}

// sorted returns the ids in the order of their numbers.
func (w *wholes) sorted() []int32 {
	ids := make([]int32, 0, w.count)
	for _, id := range w.dense {
		if id > 0 {
			ids = append(ids, id-1)
		}
	}
	used := slices.DeleteFunc(slices.Clone(w.slots), func(s slot) bool { return s.key == 0 })
	slices.SortFunc(used, func(a, b slot) int { return cmp.Compare(a.key, b.key) })
	for _, s := range used {
		ids = append(ids, s.id)
	}
	return ids
}
