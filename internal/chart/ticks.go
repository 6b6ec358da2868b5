package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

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
	switch most = max(most, 2); {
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
		values, labels = append(values, t.value), append(labels, t.label)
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
	for i := 0; ; i++ {
		exponent := int(power) + i/3
		step := [...]float64{1, 2, 5}[i%3] * math.Pow10(exponent)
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
		if text = words.Whole(int64(math.Round(math.Abs(x)))); x < 0 {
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
	for i := 0; ticks == nil || len(ticks) > most; i++ {
		multiples, every := [][]float64{{1, 2, 5}, {1, 3}, {1}}[min(i, 2)], max(i-1, 1)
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

const secondsPerDay = 24 * 60 * 60

// timeSteps are the gaps between ticks, in seconds or else in months.
var timeSteps = []struct {
	counts []int64
	unit   int64
	layout string
}{
	{[]int64{1, 2, 5, 10, 15, 30}, 1, "15:04:05"},
	{[]int64{1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720}, 60, "15:04"},
	{[]int64{1, 2, 4, 7, 14}, secondsPerDay, "2 Jan"},
	{[]int64{1, 2, 3, 6}, 0, "Jan 2006"},
	{[]int64{12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 12000, 24000, 60000}, 0, "2006"},
}

// timeTicks returns nil where the calendar has no ticks to offer.
func timeTicks(low, high float64, most int) (ticks []tick) {
	if math.Abs(low) > 4e6 || math.Abs(high) > 4e6 {
		return nil
	}
	from, to := time.Unix(int64(math.Ceil(low*secondsPerDay)), 0).UTC(), time.Unix(int64(math.Floor(high*secondsPerDay)), 0).UTC()
	for _, step := range timeSteps {
		for _, count := range step.counts {
			times := timesBetween(from, to, count, step.unit, most+1)
			if len(times) > most {
				continue
			}
			for i, t := range times {
				// The first tick, and each that begins a new day or year, says which.
				layout, before := step.layout, times[max(i-1, 0)]
				switch {
				case step.unit == secondsPerDay && (i == 0 || t.Year() != before.Year()):
					layout += " 2006"
				case step.unit%secondsPerDay != 0 && i == 0:
					layout = "2 Jan 2006 " + layout
				case step.unit%secondsPerDay != 0 && t.Day() != before.Day():
					layout = "2 Jan " + layout
				}
				ticks = append(ticks, tick{float64(t.Unix()) / secondsPerDay, t.Format(layout)})
			}
			return ticks
		}
	}
	return nil
}

// timesBetween returns up to so many multiples of a count of units, or of months if the unit is 0.
func timesBetween(from, to time.Time, count, unit int64, most int) (times []time.Time) {
	n, at := int64(from.Year()*12+int(from.Month())-1), func(n int64) time.Time { return time.Date(0, time.Month(n+1), 1, 0, 0, 0, 0, time.UTC) }
	if unit > 0 {
		n, at = from.Unix()/unit, func(n int64) time.Time { return time.Unix(n*unit, 0).UTC() }
	}
	for n = n / count * count; len(times) < most && !at(n).After(to); n += count {
		if !at(n).Before(from) {
			times = append(times, at(n))
		}
	}
	return slices.Clip(times)
}
