package probe

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/calendar"
	"github.com/regress/regress/internal/model"
)

// Timeline is the dates at which to draw a forecast.
type Timeline struct {
	// Past ends at the last date, and Future starts a step after it.
	Past, Future []float64
	// Cut says that the past leaves out its earliest dates, since the seasons would be too close to see.
	Cut bool
}

// TimelineOf returns that of a forecast with some seasons. It reaches to the latest of some dates or,
// if none lies ahead, two cycles of the longest season, but no more than seven of the shortest.
func TimelineOf(m *model.Model, seasons []string, dates []float64) Timeline {
	const usualSteps, pastCycles, mostPoints = 12.0, 20, 2000
	var t Timeline
	last, step := m.Clock()
	past := pastSteps(m)
	ahead := max(usualSteps, past/10)
	var cycles []float64 // in steps
	for _, season := range calendar.Seasons {
		if slices.Contains(seasons, season.Name) {
			cycles = append(cycles, season.Days/step)
		}
	}
	shown := past
	if cycles != nil {
		ahead = min(2*slices.Max(cycles), 7*slices.Min(cycles))
		shown = math.Round(pastCycles * slices.Min(cycles))
	}
	ahead = min(ahead, past/2)
	if latest := slices.Max(append(dates, last)); latest > last {
		ahead = (latest - last) / step
	}
	ahead = max(math.Round(ahead), 2)
	shown = max(shown, 3*ahead)
	if past > shown {
		past, t.Cut = shown, true
	}
	t.Past = Steps(last-past*step, last, int(min(max(past, 1)+1, mostPoints)))
	t.Future = Steps(last+step, last+ahead*step, int(min(ahead, mostPoints)))
	return t
}

// pastSteps returns those from a forecast's first date to its last.
func pastSteps(m *model.Model) float64 {
	last, step := m.Clock()
	return math.Round((last - m.Extents[m.DateInput()].Low) / step)
}
