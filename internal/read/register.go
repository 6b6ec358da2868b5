package read

import "math/bits"

// Register is a [Memo] that grows, and forgets nothing. The zero value is empty.
// Its keys lie in its slots, so among thousands it waits for memory once where a map waits three times.
type Register struct {
	slots []memoEntry // a power of two, at most two thirds of them used
	count int
}

// slot returns the one that holds a key, or the free one that would.
func (r *Register) slot(key MemoKey) *memoEntry {
	for at := r.home(key); ; at = (at + 1) & (len(r.slots) - 1) {
		if s := &r.slots[at]; s.key == key || s.key.high == 0 {
			return s
		}
	}
}

func (r *Register) home(key MemoKey) int {
	high, low := bits.Mul64(key.low^0xbf58476d1ce4e5b9, key.high^0x94d049bb133111eb)
	place, _ := bits.Mul64((high^low)*0x9e3779b97f4a7c15, uint64(len(r.slots)))
	return int(place)
}

// FindAll sets the number of each key, or −1.
func (r *Register) FindAll(values []int32, keys []MemoKey) {
	if r.count == 0 {
		r.grow()
	}
	for i, key := range keys { // this loop has no branch on what it loads, so its waits overlap
		values[i] = r.slots[r.home(key)].value
	}
	for i, key := range keys {
		values[i] = -1
		if s := r.slot(key); s.key.high != 0 {
			values[i] = s.value
		}
	}
}

// Put remembers a number, unless the key is zero.
func (r *Register) Put(key MemoKey, value int32) {
	if key.high == 0 {
		return
	}
	r.grow()
	s := r.slot(key)
	if s.key.high == 0 {
		r.count++
	}
	*s = memoEntry{key, value}
}

// grow makes room for one more key.
func (r *Register) grow() {
	if 3*r.count < 2*len(r.slots) {
		return
	}
	old := r.slots
	r.slots = make([]memoEntry, max(2*len(old), 16))
	for _, s := range old {
		if s.key.high != 0 {
			*r.slot(s.key) = s
		}
	}
}
