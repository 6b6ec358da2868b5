package parquet

import "encoding/binary"

// hybrid reads small integers that are stored in runs, each either one value
// repeated or a number of values bit-packed. It decodes only what is asked
// for, so a page of no nulls costs nothing.
type hybrid struct {
	data  []byte
	width int // in bits

	left   int // in the run
	value  uint32
	packed []byte // nil in a run of one value
	bit    int
}

func (h *hybrid) nextRun() {
	header, n := binary.Uvarint(h.data)
	_ = h.data[n-1] // a run must be there
	count := int(header >> 1 & (1<<31 - 1))
	data := h.data[n:]
	if header&1 == 1 { // so many groups of eight bit-packed values
		size := min(count*h.width, len(data))
		h.left = 8 * count
		h.packed = data[:size:size]
		h.bit = 0
		h.data = data[size:]
		return
	}
	var value [4]byte
	size := (h.width + 7) / 8
	copy(value[:size], data[:size:len(data)])
	h.left = count
	h.packed = nil
	h.value = binary.LittleEndian.Uint32(value[:])
	h.data = data[size:]
}

// skip passes over the next n values if they are one run of the value, and reports whether they were.
func (h *hybrid) skip(n int, value uint32) bool {
	if h.left == 0 {
		h.nextRun()
	}
	if h.packed != nil || h.value != value || h.left < n {
		return false
	}
	h.left -= n
	return true
}

func (h *hybrid) read(dst []uint32) {
	for len(dst) > 0 {
		if h.left == 0 {
			h.nextRun()
		}
		run := dst[:min(len(dst), h.left)]
		dst = dst[len(run):]
		h.left -= len(run)
		if h.packed != nil {
			h.unpack(run)
			continue
		}
		for i := range run {
			run[i] = h.value
		}
	}
}

func (h *hybrid) unpack(dst []uint32) {
	packed := h.packed
	bit := h.bit
	width := h.width
	mask := uint64(1)<<h.width - 1
	for i := range dst {
		word := packed[bit>>3:]
		if len(word) < 8 {
			word = append(make([]byte, 0, 8), word...)[:8]
		}
		dst[i] = uint32(binary.LittleEndian.Uint64(word) >> (bit & 7) & mask)
		bit += width
	}
	_ = packed[:(bit+7)/8] // no bit may have lain beyond the run
	h.bit = bit
}
