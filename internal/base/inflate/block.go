package inflate

import (
	"bytes"
	"slices"
)

// The symbols of the main code are the 256 literal bytes, the end of the block, and then the lengths of matches.
const (
	endOfBlock      = 256
	firstLength     = 257
	lengthSymbols   = 29
	distanceSymbols = 30
)

// span is the values that a symbol stands for. Extra bits follow it, to choose among them.
type span struct{ base, extra uint }

func lengthSpan(symbol uint) span {
	switch i := symbol - firstLength; {
	case i < 4:
		return span{3 + i, 0}
	case i < lengthSymbols-1:
		extra := i/4 - 1
		return span{3 + (4+i%4)<<extra, extra}
	}
	return span{longestMatch, 0}
}

func distanceSpan(symbol uint) span {
	if symbol < 2 {
		return span{1 + symbol, 0}
	}
	extra := symbol/2 - 1
	return span{1 + (2+symbol%2)<<extra, extra}
}

type blockKind uint8

const (
	storedBlock blockKind = iota
	fixedBlock
	dynamicBlock
)

// readHeader starts a block.
func (r *reader) readHeader() error {
	r.final = r.take(1) == 1
	r.kind = blockKind(r.take(2))
	r.inBlock = true
	switch r.kind {
	case storedBlock:
		r.align()
		if r.stored = r.take(16); r.take(16) == r.stored^0xffff {
			return nil
		}
	case fixedBlock:
		r.useFixedCodes()
		return nil
	case dynamicBlock:
		return r.readCodes()
	}
	return errCorrupt
}

func (r *reader) useFixedCodes() {
	if r.fixed {
		return
	}
	run := func(length byte, symbols int) []byte { return bytes.Repeat([]byte{length}, symbols) }
	r.main.assign(slices.Concat(run(8, 144), run(9, 112), run(7, 24), run(8, 8)))
	r.distances.assign(run(5, 32))
	r.tabulate()
	r.fixed = true
}

// readCodes reads the lengths of a block's codewords, which are themselves in a code.
func (r *reader) readCodes() error {
	r.fixed = false
	mains := firstLength + r.take(5)
	distances := 1 + r.take(5)
	order := [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	var own [len(order)]uint8
	for _, symbol := range order[:4+r.take(4)] {
		own[symbol] = uint8(r.take(3))
	}
	if mains > firstLength+lengthSymbols || distances > distanceSymbols || !r.main.assign(own[:]) {
		return errCorrupt
	}
	lengths := make([]uint8, 0, 2*mostSymbols)
	for uint(len(lengths)) < mains+distances {
		var length uint8
		var times uint
		switch symbol := r.main.read(&r.input); {
		case symbol <= longestCode:
			length, times = uint8(symbol), 1
		case symbol == 16 && len(lengths) > 0:
			length, times = lengths[len(lengths)-1], 3+r.take(2)
		case symbol == 17:
			times = 3 + r.take(3)
		case symbol == 18:
			times = 11 + r.take(7)
		default:
			return errCorrupt
		}
		for range times {
			lengths = append(lengths, length)
		}
	}
	if uint(len(lengths)) > mains+distances || !r.main.assign(lengths[:mains]) || !r.distances.assign(lengths[mains:]) {
		return errCorrupt
	}
	r.tabulate()
	return nil
}

// copyStored copies what is at hand of a block that is not compressed.
func (r *reader) copyStored(limit uint) {
	if r.inBlock = r.stored > 0; !r.inBlock {
		return
	}
	r.peek()
	n := min(r.stored, limit-r.written, max((r.end-r.at)/8, 1)) // with none left, it runs past the end
	copy(r.window[r.written:][:n], r.buffer[r.at/8:])
	r.at += 8 * n
	r.written += n
	r.stored -= n
}

// decodeSymbol decodes one literal or match of any kind, or ends the block.
func (r *reader) decodeSymbol() error {
	symbol := r.main.read(&r.input)
	switch {
	case symbol < endOfBlock:
		r.window[r.written] = byte(symbol)
		r.written++
		return nil
	case symbol == endOfBlock:
		r.inBlock = false
		return nil
	case symbol >= firstLength+lengthSymbols:
		return errCorrupt
	}
	length := r.choose(lengthSpan(symbol))
	if symbol = r.distances.read(&r.input); symbol >= distanceSymbols {
		return errCorrupt
	}
	distance := r.choose(distanceSpan(symbol))
	if distance > r.written {
		return errCorrupt
	}
	// A match may overlap its own copy, and then repeats.
	for from, end := r.written-distance, r.written+length; r.written < end; {
		r.written += uint(copy(r.window[r.written:end], r.window[from:r.written]))
	}
	return nil
}

func (r *reader) choose(s span) uint { return s.base + r.take(s.extra) }
