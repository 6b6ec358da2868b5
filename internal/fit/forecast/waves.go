package forecast

import (
	"math"

	"github.com/regress/regress/internal/calendar"
	"github.com/regress/regress/internal/num/structural"
)

// waves returns the harmonics of some seasons that a spacing resolves. The higher are expected to be smaller.
func waves(seasons []calendar.Season, spacing calendar.Spacing) (all []structural.Wave) {
	const daysPerWeek = 7
	size := func(order int) float64 { return math.Pow(float64(order), -1.5) }
	hasDaily := len(seasons) > 0 && seasons[len(seasons)-1].Days == 1
	for s, season := range seasons {
		frequency := spacing.Step() / season.Days
		for k := 1; k <= mostHarmonics(season, spacing) && float64(k)*frequency < 0.5001; k++ {
			wave := structural.Wave{Cycles: frequency, Order: k, Share: size(k), Season: s}
			if hasDaily && season.Days == daysPerWeek {
				// Every seventh is a harmonic of the day. Those beside it say how the day's shape changes through the week.
				daily := (k + daysPerWeek/2) / daysPerWeek
				beside := max(k-daily*daysPerWeek, daily*daysPerWeek-k)
				if beside == 0 {
					continue
				}
				wave.Share = size(daily+1) * size(beside)
			}
			all = append(all, wave)
		}
	}
	return all
}

// mostHarmonics bounds a season's, since the filter's work grows as the square of their number.
// Finer dates have more seasons to pay for.
func mostHarmonics(season calendar.Season, spacing calendar.Spacing) int {
	switch step := spacing.Step(); {
	case season.Days == 1:
		return 12
	case season.Days == 7:
		return 24
	case step < 1:
		return 4
	case step < 7:
		return 10
	}
	return 20
}
