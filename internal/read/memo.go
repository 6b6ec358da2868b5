package read

import "encoding/binary"

// Memo remembers a number for each of some recent short cells. A category has few
// distinct cells, and finding one here takes a tenth of the time of a map. It is for one thread.
// A nil Memo, which suits a short table, remembers nothing.
type Memo [1 << memoBits]memoEntry

const memoBits = 10

type memoEntry struct {
	key   MemoKey
	value int32
}

// MemoKey holds a cell of 1 to 15 bytes, and its length. It is zero for any other cell, which no Memo has.
type MemoKey struct{ low, high uint64 }

// keyMasks keeps the first so many of 16 bytes.
var keyMasks = func() (masks [16]MemoKey) {
	for n := range masks {
		masks[n] = MemoKey{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// KeyOf returns the key of a cell. It loads two words, so it passes over a cell at the very end of its memory.
func KeyOf(cell []byte) MemoKey {
	if len(cell) >= len(keyMasks) || cap(cell) < len(keyMasks) {
		return MemoKey{}
	}
	words, mask := cell[:len(keyMasks)], &keyMasks[len(cell)]
	return MemoKey{binary.LittleEndian.Uint64(words) & mask.low, binary.LittleEndian.Uint64(words[8:])&mask.high | uint64(len(cell))<<56}
}

func (m *Memo) slot(key MemoKey) *memoEntry {
	return &m[(key.low+key.high*0xbf58476d1ce4e5b9)*0x9e3779b97f4a7c15>>(64-memoBits)]
}

// Find returns the number that was put under a key, unless another has taken its place.
func (m *Memo) Find(key MemoKey) (value int32, found bool) {
	if m == nil {
		return 0, false
	}
	entry := m.slot(key)
	return entry.value, entry.key == key && key.high != 0
}

// Put remembers a number.
func (m *Memo) Put(key MemoKey, value int32) {
	if m != nil {
		*m.slot(key) = memoEntry{key, value}
	}
}
