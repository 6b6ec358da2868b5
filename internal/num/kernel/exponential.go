package kernel

import "math"

// The assembly of ExpEach and LogEach takes the same steps as their twins, so an element's
// result depends on neither its position nor the processor. Both are within 2 units of the last place.

const (
	// ln2High is short enough that its product with any exponent is exact.
	ln2High = 0x1.62e42fee00000p-1
	ln2Low  = math.Ln2 - ln2High
	// rounder, added to a small number, rounds it to a whole k, and leaves the exponent field of 2ᵏ in the sum's lowest bits.
	rounder = 3<<51 + 1023
)

// ExpEach sets dst = eˣ, element by element.
func ExpEach(dst, x []float64) {
	dst = dst[:len(x)]
	n := vectorised(len(x))
	switch {
	case n == 0:
	case active == avx512:
		expEachAVX512(&dst[0], &x[0], n)
	default:
		expEachSIMD(&dst[0], &x[0], n)
	}
	for i := n; i < len(x); i++ {
		dst[i] = exponential(x[i])
	}
}

// exponential splits eˣ into 2ᵏ·eʳ, with |r| ≤ ½ ln 2. It applies 2ᵏ in two halves, to reach both subnormal numbers and infinity.
func exponential(x float64) float64 {
	x = min(max(x, -746), 710)
	rounded := math.FMA(x, math.Log2E, rounder)
	k := rounded - rounder
	r := math.FMA(k, -ln2Low, math.FMA(k, -ln2High, x))
	sum := inverseFactorials[0]
	for _, term := range inverseFactorials[1:] {
		sum = math.FMA(sum, r, term)
	}
	half := math.FMA(k, 0.5, rounder)
	other := rounded - half + rounder
	return sum * math.Float64frombits(math.Float64bits(half)<<52) * math.Float64frombits(math.Float64bits(other)<<52)
}

// inverseFactorials is Taylor's series, from the 13th power down.
var inverseFactorials = [...]float64{
	1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320,
	1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1,
}

// LogEach sets dst = log x, element by element.
func LogEach(dst, x []float64) {
	dst = dst[:len(x)]
	n := vectorised(len(x))
	if low, _, finite := Range(x[:n]); !finite || low < 0x1p-1022 {
		n = 0
	}
	switch {
	case n == 0:
	case active == avx512:
		logEachAVX512(&dst[0], &x[0], n)
	default:
		logEachSIMD(&dst[0], &x[0], n)
	}
	for i := n; i < len(x); i++ {
		dst[i] = logarithm(x[i])
	}
}

// logarithm splits x into 2ᵏ·(1 + f), with 1 + f from √½ to √2. Then log(1 + f) = 2·atanh s, for s = f/(2 + f).
func logarithm(x float64) float64 {
	if !(x >= 0x1p-1022 && x <= math.MaxFloat64) {
		return math.Log(x*0x1p54) - 54*math.Ln2
	}
	rootHalf := math.Float64bits(math.Sqrt2 / 2)
	shifted := math.Float64bits(x) + (math.Float64bits(1) - rootHalf)
	k := float64(int(shifted>>52) - 1023)
	f := math.Float64frombits(shifted&(1<<52-1)+rootHalf) - 1
	s := f / (f + 2)
	z := s * s
	sum := 2.0 / 21
	for odd := 19.0; odd > 1; odd -= 2 {
		sum = math.FMA(sum, z, 2/odd)
	}
	return math.FMA(k, ln2High, math.FMA(k, ln2Low, math.FMA(s, float64(sum*z)-f, f)))
}
