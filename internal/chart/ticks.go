package chart

import (
	"math"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

type tick struct {
	value float64
	label string
}

// ticks returns up to so many ticks, or one for each name.
func (s *span) ticks(most int) (ticks []tick) {
	for i, name := range s.Names {
		ticks = append(ticks, tick{float64(i), name})
	}
	most = max(most, 2)
	switch {
	case ticks != nil:
		return ticks
	case s.Scale == Log:
		return logTicks(s.low, s.high, most)
	case s.Scale == Time:
		if ticks = timeTicks(s.low, s.high, most); ticks != nil {
			return ticks
		}
	}
	return roundTicks(s.low, s.high, most, s.Scale == Whole)
}

// spacedTicks returns as many ticks as leave a gap between their labels, along an axis of some length.
func (s *span) spacedTicks(most int, length, gap float64, width func(string) float64) []tick {
	for ; ; most-- {
		if ticks := s.ticks(most); most <= 2 || !s.crowded(ticks, length, gap, width) {
			return ticks
		}
	}
}

func (s *span) crowded(ticks []tick, length, gap float64, width func(string) float64) bool {
	for i := 1; i < len(ticks); i++ {
		a, b := ticks[i-1], ticks[i]
		if math.Abs(s.share(b.value)-s.share(a.value))*length < (width(a.label)+width(b.label))/2+gap {
			return true
		}
	}
	return false
}

// Round returns up to so many round numbers between two others, with their labels.
func Round(low, high float64, most int) (values []float64, labels []string) {
	for _, t := range roundTicks(low, high, most, false) {
		values = append(values, t.value)
		labels = append(labels, t.label)
	}
	return values, labels
}

// roundTicks steps by 1, 2 or 5 times a power of ten.
func roundTicks(low, high float64, most int, whole bool) (ticks []tick) {
	power := math.Floor(math.Log10(high/float64(most+1) - low/float64(most+1)))
	if !finite(power) || power < -300 {
		return nil
	}
	if whole {
		power = max(power, 0)
	}
	for exponent := int(power); ; exponent++ {
		for _, multiple := range []float64{1, 2, 5} {
			step := multiple * math.Pow10(exponent)
			first, last := math.Ceil(low/step), math.Floor(high/step)
			if last-first >= float64(most) {
				continue
			}
			for k := range int(last-first) + 1 {
				value := (first + float64(k)) * step
				ticks = append(ticks, tick{value, number(value, exponent, max(math.Abs(low), math.Abs(high)))})
			}
			return ticks
		}
	}
}

// number writes a multiple of 10^exponent, in the style that suits numbers of some size.
func number(x float64, exponent int, size float64) string {
	var text string
	switch {
	case x == 0:
		return "0"
	case exponent >= 9 || exponent < -5 && size < 1e-3 || size >= 1e15:
		digits := max(int(math.Floor(math.Log10(math.Abs(x))+1e-9))-exponent, 0)
		mantissa, power, _ := strings.Cut(strconv.FormatFloat(x, 'e', digits, 64), "e")
		n, _ := strconv.Atoi(power)
		text = mantissa + "e" + strconv.Itoa(n)
	case exponent >= 0 && size >= 1e4: // and so a year has no comma
		text = words.Whole(int64(math.Round(math.Abs(x))))
		if x < 0 {
			text = "-" + text
		}
	default:
		text = strconv.FormatFloat(x, 'f', max(-exponent, 0), 64)
	}
	return strings.ReplaceAll(text, "-", "−")
}

// logTicks takes the logarithms of its ends.
func logTicks(low, high float64, most int) (ticks []tick) {
	if high-low < 1 {
		return roundTicks(math.Pow(10, low), math.Pow(10, high), most, false)
	}
	for thinning := 0; ticks == nil || len(ticks) > most; thinning++ {
		multiples, every := logSpacing(thinning)
		ticks = []tick{}
		for exponent := int(math.Floor(low)); exponent <= int(high); exponent++ {
			for _, multiple := range multiples {
				if at := float64(exponent) + math.Log10(multiple); exponent%every == 0 && low <= at && at <= high {
					value := multiple * math.Pow10(exponent)
					ticks = append(ticks, tick{value, number(value, exponent, math.Pow(10, min(at+1, high)))})
				}
			}
		}
	}
	return ticks
}

// logSpacing returns ever sparser ticks: some multiples of the power of ten, in one decade of every so many.
func logSpacing(thinning int) (multiples []float64, every int) {
	switch thinning {
	case 0:
		return []float64{1, 2, 5}, 1
	case 1:
		return []float64{1, 3}, 1
	}
	return []float64{1}, thinning - 1
}
