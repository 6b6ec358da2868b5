package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

// An axis keeps one notation: it is chosen for all of its numbers together.

// evenNotation returns how to write multiples of 10^exponent, up to some size. They share their decimals, and any power of ten.
func evenNotation(exponent int, size float64) func(x float64) string {
	power := 0
	if exponent >= 7 || exponent < -4 && size < 1e-3 || size >= 1e15 {
		_, power = scientific(size)
	}
	return func(x float64) string {
		if x == 0 {
			return "0"
		}
		return decimal(x/math.Pow10(power), max(power-exponent, 0), power == 0 && size >= 1e4) + timesTen(power)
	}
}

// Numbers writes round numbers of any sizes, in one notation: in full, unless one of them is very large or very small.
func Numbers(values []float64) []string {
	extreme := slices.ContainsFunc(values, func(x float64) bool { return x != 0 && (math.Abs(x) < 0.99e-4 || math.Abs(x) >= 1e6) })
	grouped := slices.ContainsFunc(values, func(x float64) bool { return math.Abs(x) >= 1e4 })
	onlyPowers := !slices.ContainsFunc(values, func(x float64) bool { mantissa, _ := scientific(x); return x != 0 && mantissa != 1 })
	labels := make([]string, len(values))
	for i, x := range values {
		switch mantissa, power := scientific(x); {
		case x == 0:
			labels[i] = "0"
		case !extreme:
			labels[i] = decimal(Digits(x, 15), -1, grouped)
		case onlyPowers:
			labels[i] = powerOfTen(power)
		default:
			labels[i] = decimal(mantissa, -1, false) + "×" + powerOfTen(power)
		}
	}
	return labels
}

// PlusMinus writes an estimate with its error: that to two digits, and the estimate to the same place.
// With no error, the estimate has four digits.
func PlusMinus(estimate, err float64) string {
	if !finite(estimate) {
		return words.Undefined
	}
	if !(err > 0) || !finite(err) {
		return Numbers([]float64{Digits(estimate, 4)})[0]
	}
	const mostDigits = 8
	_, power := scientific(max(math.Abs(estimate), err))
	twoDigits := Digits(err, 2)
	_, place := scientific(twoDigits)
	if power-place >= mostDigits { // the error is only rounding
		return PlusMinus(estimate, 0)
	}
	place--
	both := func(power int) string {
		write := func(x float64) string {
			return decimal(math.Round(x/math.Pow10(place))*math.Pow10(place-power), max(power-place, 0), power == 0 && math.Abs(estimate) >= 1e4)
		}
		return write(estimate) + " ± " + write(twoDigits)
	}
	if power < -3 || power >= 6 {
		return "(" + both(power) + ")" + timesTen(power)
	}
	return both(0)
}

// Digits rounds a number to so many significant digits.
func Digits(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return x
}

// scientific returns x as a mantissa from 1 to 10, times a power of ten.
func scientific(x float64) (mantissa float64, power int) {
	before, after, _ := strings.Cut(strconv.FormatFloat(x, 'e', 14, 64), "e")
	mantissa, _ = strconv.ParseFloat(before, 64)
	power, _ = strconv.Atoi(after)
	return mantissa, power
}

// decimal writes x with so many decimals, or all that it needs for −1, and perhaps with commas between its thousands.
func decimal(x float64, decimals int, grouped bool) string {
	text := strconv.FormatFloat(math.Abs(x), 'f', decimals, 64)
	if whole, _, _ := strings.Cut(text, "."); grouped {
		n, _ := strconv.ParseInt(whole, 10, 64)
		text = words.Whole(n) + text[len(whole):]
	}
	if x < 0 {
		return "−" + text
	}
	return text
}

func timesTen(power int) string {
	if power == 0 {
		return ""
	}
	return "×" + powerOfTen(power)
}

func powerOfTen(power int) string {
	raised := func(r rune) rune { return superscripts[slices.Index(plainDigits, r)] }
	return "10" + strings.Map(raised, decimal(float64(power), 0, false))
}
