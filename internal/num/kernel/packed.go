package kernel

import (
	"math"

	"github.com/regress/regress/internal/num/dd"
)

// wholeBias, added to a number under 2³¹ in size, rounds it to a whole k, and leaves k + 2³¹ in the sum's lowest 32 bits.
const wholeBias = 1<<52 + 1<<31

// PackedLen returns the number of words that so many values are packed in.
func PackedLen(values int) int { return (values + 1) / 2 }

// Pack rounds x·scale to whole numbers of 32 bits, and puts two in the bits of each word: one from each half of x.
// What does not fit is lost.
func Pack(words, x []float64, scale float64) {
	words = words[:PackedLen(len(x))]
	first, second := x[:len(words)], x[len(x)-len(words):]
	n := vectorised(len(words))
	switch {
	case n == 0:
	case active == avx512:
		packAVX512(&words[0], &first[0], &second[0], n, scale)
	default:
		packSIMD(&words[0], &first[0], &second[0], n, scale)
	}
	half := func(x float64) uint64 { return math.Float64bits(float64(x*scale)+wholeBias) & math.MaxUint32 }
	for i := n; i < len(words); i++ {
		words[i] = math.Float64frombits(half(first[i]) | half(second[i])<<32)
	}
}

// Unpack sets x to the whole numbers that Pack kept, times a unit.
func Unpack(x, words []float64, unit dd.Float) {
	words = words[:PackedLen(len(x))]
	first, second := x[:len(words)], x[len(x)-len(words):]
	n := vectorised(len(words))
	switch {
	case n == 0:
	case active == avx512:
		unpackAVX512(&first[0], &second[0], &words[0], n, unit.Hi, unit.Lo)
	default:
		unpackSIMD(&first[0], &second[0], &words[0], n, unit.Hi, unit.Lo)
	}
	value := func(half uint64) float64 {
		whole := float64(int64(half) - 1<<31)
		return math.FMA(whole, unit.Hi, whole*unit.Lo)
	}
	for i := n; i < len(words); i++ {
		word := math.Float64bits(words[i])
		first[i], second[i] = value(word&math.MaxUint32), value(word>>32)
	}
}
