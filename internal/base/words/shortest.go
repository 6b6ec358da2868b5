package words

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// AppendNumber appends the shortest decimal that reads back as the value, with
// an exponent only where the number is very large or very small.
func AppendNumber(dst []byte, value float64) []byte {
	size := math.Abs(value)
	if size != 0 && (size < 1e-5 || size >= 1e21) {
		return strconv.AppendFloat(dst, value, 'e', -1, 64)
	}
	if digits, decimals, ok := shortest(size); ok {
		return appendDecimal(dst, math.Signbit(value), digits, decimals)
	}
	return strconv.AppendFloat(dst, value, 'f', -1, 64)
}

var powersOfFive = func() (powers [22]uint64) {
	for k := range powers {
		powers[k] = uint64(math.Pow(5, float64(k)))
	}
	return powers
}()

// shortest returns the roundest digits/10^decimals that reads back as x. It is
// quicker than strconv by taking only the sizes at which 128 bits are exact, and no tie.
//
// Scaled so that neighbouring floats lie 1 to 10 apart, x has at most one multiple
// of ten within half that gap. If there is none, the nearest whole number will do.
func shortest(x float64) (digits uint64, decimals int, ok bool) {
	pattern := math.Float64bits(x)
	if !(x >= 1e-5 && x < 0x1p50) || pattern<<12 == 0 { // below a power of two, the gap is narrower
		return 0, 0, false
	}
	halvings := 1075 - int(pattern>>52) // from 1 to the gap
	decimals = halvings*78913>>18 + 1   // ⌈halvings·log₁₀ 2⌉
	// The scaled numbers have this many bits after the point.
	point := uint(halvings-decimals) & 63
	gap := powersOfFive[decimals]
	high, low := bits.Mul64(pattern&(1<<52-1)|1<<52, gap)
	digits = high<<(-point&63) | low>>point
	fraction := low & (1<<point - 1)
	last := digits % 10
	step := 2 * fraction >> point     // to the nearest whole number
	pastTen := last<<point | fraction // the distance from the multiple of ten below
	if 2*pastTen < gap {
		step = -last
	}
	if 2*(10<<point-pastTen) < gap {
		step = 10 - last
	}
	return digits + step, decimals, 2*fraction != 1<<point
}

// appendDecimal appends digits/10^decimals, where there are 16 or 17 digits.
func appendDecimal(dst []byte, negative bool, digits uint64, decimals int) []byte {
	const room, zeros = 26, 0x3030303030303030
	start := len(dst)
	dst = slices.Grow(dst, room)[:start+room]
	dst[start] = '-'
	if negative {
		start++
	}
	length := 16
	if digits >= 1e16 {
		length++
	}
	whole := max(length-decimals, 1) // the digits before the point
	end := start + whole + 1 + decimals

	// All are written as if they followed the point, and then the whole ones move up.
	middle := spreadDigits(digits / 1e8 % 1e8)
	last := spreadDigits(digits % 1e8)
	binary.LittleEndian.PutUint64(dst[start:], zeros)
	dst[end-17] = '0' + byte(digits/1e16)
	binary.LittleEndian.PutUint64(dst[end-16:], middle|zeros)
	binary.LittleEndian.PutUint64(dst[end-8:], last|zeros)
	for i := start; i < start+whole; i++ {
		dst[i] = dst[i+1]
	}
	dst[start+whole] = '.'

	trailing := bits.LeadingZeros64(last) / 8
	if last == 0 {
		trailing += bits.LeadingZeros64(middle) / 8
	}
	if trailing >= decimals {
		return dst[:start+whole]
	}
	return dst[:end-trailing]
}

// spreadDigits returns the eight digits of n, the first in the lowest byte. Each
// step divides every part at once: into fours, then twos, then ones.
func spreadDigits(n uint64) uint64 {
	fours := n/1e4 | n%1e4<<32
	hundreds := fours * 10486 >> 20 & 0x0000007f0000007f
	twos := hundreds | (fours-100*hundreds)<<16
	tens := twos * 103 >> 10 & 0x000f000f000f000f
	return tens | (twos-10*tens)<<8
}
