package kernel

import (
	"math"
	"sync"

	"github.com/regress/regress/internal/num/dd"
)

const (
	// TextMargin is the number of bytes that must precede the first cell given
	// to ParseDecimals, which loads a whole vector that ends where a cell ends.
	TextMargin = 64
	// DecimalsRun is the most cells that one call of ParseDecimals takes.
	DecimalsRun = 64

	maxPower = 250 // keeps every part of a product clear of overflow and underflow
	// productError bounds the relative error of digits × power of ten, with room to spare.
	productError = 0x1p-90
)

// powersOfTen holds 10^k at index k + maxPower.
var powersOfTen = sync.OnceValue(func() *[2*maxPower + 1]dd.Float {
	var table [2*maxPower + 1]dd.Float
	power := dd.Of(1)
	for k := range maxPower + 1 {
		table[maxPower+k] = power
		table[maxPower-k] = dd.Of(1).Div(power)
		power = power.Mul(dd.Of(10))
	}
	return &table
})

// ParseDecimals reads one column of delimited text. Cell i lies strictly
// between text[ends[rows[i]]] and text[ends[rows[i]+1]].
//
// It takes [-]digits[.digits][e[±]digits], perhaps in quotes, with point as
// the decimal mark, and stores the correctly rounded value. For any other
// cell, and for the rare one that is too long or too near a tie, it stores NaN
// and reports false: the caller hands those to a general parser.
//
// The caller guarantees that the indices are in range, and that TextMargin
// bytes precede the first cell.
func ParseDecimals(dst []float64, text []byte, ends, rows []uint32, point byte) (all bool) {
	dst = dst[:len(rows)]
	powers := powersOfTen()
	all = true
	n := vectorised(min(len(rows), DecimalsRun))
	if n > 0 {
		switch failed := shortDecimals(dst, text, ends, rows[:n], point); {
		case failed < n/8:
			all = failed == 0
		case active >= avx2:
			all = decimalsAVX2(&dst[0], &text[0], &ends[0], &rows[0], n, uint64(point), &powers[maxPower].Hi) == 0
		default:
			n = 0
		}
	}
	for i := n; i < len(rows); i++ {
		dst[i] = decimalGo(text[:ends[rows[i]+1]], int(ends[rows[i]])+1, point, powers)
		all = all && !math.IsNaN(dst[i])
	}
	return all
}

// shortDecimals takes whole vectors of cells of up to eight digits, and returns how many it left.
func shortDecimals(dst []float64, text []byte, ends, rows []uint32, point byte) (failed int) {
	var shapes [DecimalsRun]uint64
	if active == avx512 {
		return shortDecimalsAVX512(&dst[0], &shapes[0], &text[0], &ends[0], &rows[0], len(rows), uint64(point))
	}
	return shortDecimalsSIMD(&dst[0], &shapes[0], &text[0], &ends[0], &rows[0], len(rows), uint64(point))
}

// decimalGo parses the cell text[start:].
func decimalGo(text []byte, start int, point byte, powers *[2*maxPower + 1]dd.Float) float64 {
	if start == len(text) {
		return math.NaN()
	}
	if last := len(text) - 1; text[start] == '"' && last > start+1 && text[last] == '"' {
		text = text[:last]
		start++
	}
	var minus uint64 // a number, since a branch on the sign would be mispredicted
	if text[start] == '-' {
		minus = 1
	}
	start += int(minus)
	value, exponent, ok := readMantissa(text, start, point)
	if !ok {
		mantissa, power, cut := cutExponent(text)
		value, exponent, ok = readMantissa(mantissa, start, point)
		exponent += power
		if !cut || !ok || exponent < -maxPower || exponent > maxPower {
			return math.NaN()
		}
	}
	var size float64
	if value < 1<<53 && -22 <= exponent && exponent <= 0 { // both are exact, so one rounding
		size = float64(int64(value)) / powers[maxPower-exponent].Hi
	} else {
		digits := dd.Sum(float64(int64(value>>11))*0x800, float64(int64(value&0x7ff))) // exact: 53 bits and 11
		x := digits.Mul(powers[maxPower+exponent])
		// The result stands only if both ends of its error bound round alike.
		if margin := float64(x.Hi * productError); x.Hi+(x.Lo+margin) != x.Hi+(x.Lo-margin) {
			return math.NaN()
		}
		size = x.Hi
	}
	return math.Float64frombits(math.Float64bits(size) | minus<<63)
}
