package chart

import (
	"math"
	"slices"
	"time"
)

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
	from := time.Unix(int64(math.Ceil(low*secondsPerDay)), 0).UTC()
	to := time.Unix(int64(math.Floor(high*secondsPerDay)), 0).UTC()
	for _, step := range timeSteps {
		for _, count := range step.counts {
			times := timesBetween(from, to, count, step.unit, most+1)
			if len(times) > most {
				continue
			}
			for i, t := range times {
				// The first tick, and each that begins a new day or year, says which.
				layout := step.layout
				before := times[max(i-1, 0)]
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
	n := int64(from.Year()*12 + int(from.Month()) - 1)
	at := func(n int64) time.Time { return time.Date(0, time.Month(n+1), 1, 0, 0, 0, 0, time.UTC) }
	if unit > 0 {
		n = from.Unix() / unit
		at = func(n int64) time.Time { return time.Unix(n*unit, 0).UTC() }
	}
	for n = n / count * count; len(times) < most && !at(n).After(to); n += count {
		if !at(n).Before(from) {
			times = append(times, at(n))
		}
	}
	return slices.Clip(times)
}
