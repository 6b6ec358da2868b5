package inflate

import (
	"math/bits"
)

const (
	longestCode = 15
	mostSymbols = 288
	quickBits   = 9
	noSymbol    = mostSymbols
)

// code is a canonical Huffman code, in which the words of each length are consecutive numbers.
type code struct {
	words []codeword // the shortest first
	// By length: the number of the first word, and its place among the words.
	first, place [longestCode + 2]uint
	quick        [1 << quickBits]codeword // by the next bits; it has no length if it is longer
}

// codeword has its bits in the order of the stream.
type codeword struct {
	symbol, bits, length uint16
}

// assign gives words of some lengths to the symbols. It reports whether they use up all the bit patterns,
// or else are no word or one of one bit, which zlib allows.
func (c *code) assign(lengths []uint8) bool {
	var counts [longestCode + 1]uint
	for _, length := range lengths {
		counts[length]++
	}
	for length := 1; length <= longestCode; length++ {
		c.first[length+1] = 2 * (c.first[length] + counts[length])
		c.place[length+1] = c.place[length] + counts[length]
	}
	used := c.place[longestCode+1]
	if c.first[longestCode+1] != 2<<longestCode && (used > 1 || used != counts[1]) {
		return false
	}
	c.words = append(c.words[:0], make([]codeword, used)...)
	clear(c.quick[:])
	var given [longestCode + 1]uint
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		number := c.first[length] + given[length]
		w := codeword{uint16(symbol), bits.Reverse16(uint16(number)) >> (16 - length), uint16(length)}
		c.words[c.place[length]+given[length]] = w
		given[length]++
		for i := uint(w.bits); length <= quickBits && i < 1<<quickBits; i += 1 << length {
			c.quick[i] = w
		}
	}
	return true
}

// upTo returns the words of at most so many bits.
func (c *code) upTo(length uint8) []codeword { return c.words[:c.place[length+1]] }

// read returns the next symbol, or noSymbol.
func (c *code) read(in *input) uint {
	next := in.peek()
	if w := &c.quick[next%(1<<quickBits)]; w.length > 0 {
		in.at += uint(w.length)
		return uint(w.symbol)
	}
	for length := uint(quickBits + 1); length <= longestCode; length++ {
		number := uint(bits.Reverse16(uint16(next))) >> (16 - length)
		if i := c.place[length] + number - c.first[length]; i < c.place[length+1] {
			in.at += length
			return uint(c.words[i].symbol)
		}
	}
	return noSymbol
}
