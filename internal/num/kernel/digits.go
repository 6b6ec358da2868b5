package kernel

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// The functions here take eight bytes of text at a time, in a word whose
// lowest byte is the first. Subtracting '0' from each is an exclusive or.
const zeroDigits = 0x3030303030303030

// wordBefore returns the eight bytes before text[end].
func wordBefore(text []byte, end int) uint64 { return binary.LittleEndian.Uint64(text[end-8 : end]) }

// overNine returns the top bit of each byte that is not 0 to 9.
func overNine(word uint64) uint64 {
	return (word&0x7f7f7f7f7f7f7f7f + 0x7676767676767676 | word) & 0x8080808080808080
}

// joinDigits returns the number that eight digits spell. Each product joins
// neighbours: into twos, then fours, then all eight.
func joinDigits(word uint64) uint64 {
	word = word * (10<<8 | 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 | 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 | 1) >> 32
}

// lastBytes clears all but the last n bytes of a word, 1 ≤ n ≤ 8.
func lastBytes(word uint64, n int) uint64 { return word & (math.MaxUint64 << (-8 * n & 63)) }

var wholePowersOfTen = [...]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// readMantissa reads text[start:], which is digits[.digits] with at most 19
// significant, as value·10^exponent. It goes backwards, so that no word's
// position waits on another's contents.
func readMantissa(text []byte, start int, point byte) (value uint64, exponent int, ok bool) {
	if len(text)-start > 3*8 {
		return 0, 0, false
	}
	count, pointed := 0, false
	for end := len(text); end > start; end -= 8 {
		word := wordBefore(text, end)
		n := min(end-start, 8)
		digits := lastBytes(word^zeroDigits, n)
		if others := overNine(digits); others != 0 {
			at := bits.TrailingZeros64(others) & 56 // the first bit of the byte that is no digit
			if pointed || others&(others-1) != 0 || byte(word>>at) != point {
				return 0, 0, false
			}
			// Close the gap that the point leaves, by masks of the bytes on each side of it.
			before := others>>7 - 1
			after := -(others << 1)
			digits = digits&before<<8 | digits&after
			exponent = at/8 - 7 - count
			pointed = true
			n--
		}
		part := joinDigits(digits)
		if part >= wholePowersOfTen[19-count] {
			return 0, 0, false
		}
		value += part * wholePowersOfTen[count]
		count += n
	}
	return value, exponent, count > 0
}

// cutExponent reads e[±]digits from the end of text, and returns the rest.
func cutExponent(text []byte) (rest []byte, exponent int, ok bool) {
	digits := wordBefore(text, len(text)) ^ zeroDigits
	n := bits.LeadingZeros64(overNine(digits)) / 8
	if n < 1 || n > 3 {
		return nil, 0, false
	}
	exponent = int(joinDigits(lastBytes(digits, n)))
	at := len(text) - n - 1
	if c := text[at]; (c-'+')&^2 == 0 { // '+' and '-' lie on either side of ','
		exponent *= ',' - int(c)
		at--
	}
	return text[:at], exponent, text[at]|0x20 == 'e'
}
