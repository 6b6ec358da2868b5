package chart

import (
	"math"
	"slices"
)

type tick struct {
	value float64
	label string
}

// ticks returns one for each name, or else up to so many: more only if there would not be two.
func (s *span) ticks(most int) (ticks []tick) {
	for i, name := range s.Names {
		ticks = append(ticks, tick{float64(i), name})
	}
	if ticks != nil {
		return ticks
	}
	const enough = 6 // of any spacing, to have two
	most = max(most, 2)
	for ticks = s.valueTicks(most); len(ticks) < 2 && most < enough; ticks = s.valueTicks(most) {
		most++
	}
	return ticks
}

func (s *span) valueTicks(most int) []tick {
	switch s.Scale {
	case Log:
		return logTicks(s.low, s.high, most)
	case Time:
		if ticks := timeTicks(s.low, s.high, most); ticks != nil {
			return ticks
		}
	}
	return roundTicks(s.low, s.high, most, s.Scale == Whole)
}

// spacedTicks returns as many ticks as leave a gap between their labels, along an axis of some length.
func (s *span) spacedTicks(most int, length, gap float64, width func(string) float64) []tick {
	ticks := s.ticks(most)
	for ; most > 2 && s.crowded(ticks, length, gap, width); most-- {
		ticks = s.ticks(most - 1)
	}
	if s.apart {
		ticks = slices.Insert(ticks, 0, tick{0, "0"})
	}
	return ticks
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
			label := evenNotation(exponent, step*max(math.Abs(first), math.Abs(last)))
			for k := range int(last-first) + 1 {
				value := (first + float64(k)) * step
				ticks = append(ticks, tick{value, label(value)})
			}
			return ticks
		}
	}
}

// logTicks takes the logarithms of its ends. It marks only powers of ten, if there are three of those.
func logTicks(low, high float64, most int) (ticks []tick) {
	if high-low < 1 {
		return roundTicks(math.Pow(10, low), math.Pow(10, high), most, false)
	}
	thinning := 0
	if math.Floor(high)-math.Ceil(low) >= 2 {
		thinning = 2
	}
	values := logValues(low, high, thinning)
	for ; len(values) > most; thinning++ {
		values = logValues(low, high, thinning+1)
	}
	for i, label := range Numbers(values) {
		ticks = append(ticks, tick{values[i], label})
	}
	return ticks
}

// logValues returns ever sparser values: some multiples of each power of ten, and then one power in every so many.
func logValues(low, high float64, thinning int) []float64 {
	switch thinning {
	case 0:
		return multiplesOfPowers(low, high, 1, 1, 2, 5)
	case 1:
		return multiplesOfPowers(low, high, 1, 1, 3)
	}
	return multiplesOfPowers(low, high, thinning-1, 1)
}

func multiplesOfPowers(low, high float64, every int, multiples ...float64) (values []float64) {
	for exponent := int(math.Floor(low)); exponent <= int(high); exponent++ {
		for _, multiple := range multiples {
			at := float64(exponent) + math.Log10(multiple)
			if value := multiple * math.Pow10(exponent); exponent%every == 0 && low <= at && at <= high && value > 0 && finite(value) {
				values = append(values, value)
			}
		}
	}
	return values
}

// minorTicks returns the values that a log axis of some length marks without a label, by which a reader knows it for one.
func (s *span) minorTicks(length float64) []float64 {
	switch decade := length / (s.high - s.low); {
	case s.Scale != Log || s.high-s.low < 1 || decade < 6:
		return nil
	case decade < 36:
		return multiplesOfPowers(s.low, s.high, 1, 1)
	}
	return multiplesOfPowers(s.low, s.high, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9)
}
