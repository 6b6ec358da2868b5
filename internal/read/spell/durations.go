package spell

import (
	"fmt"
	"time"

	"github.com/regress/regress/internal/read"
)

const day = 24 * time.Hour

// CountsDays reports whether a field's durations are read as days. A model whose fit knew of none counts the file's own ticks.
func (r *Reading) CountsDays() bool { return !r.Fitted || r.Usual.Duration }

// ToDays converts counts of a tick, which is at most a day.
func ToDays(counts []float64, tick time.Duration) {
	perDay := float64(day / tick)
	for i := range counts {
		counts[i] /= perDay
	}
}

// SettleDurations notes how a pass reads the columns that have a tick. One that is also copied is copied as it is read.
func (s *Speller) SettleDurations(w *Watch, tick func(column int) time.Duration) {
	inTicks := map[int]bool{}
	for i := range w.readings {
		r := &w.readings[i]
		switch own := tick(r.Column); {
		case own == 0:
		case r.Kind == read.Raw:
			r.Fitted = inTicks[r.Column]
		case own == day || r.CountsDays():
			s.durations[r.Column] = "durations as days"
		default:
			inTicks[r.Column] = true
			s.durations[r.Column] = fmt.Sprintf("durations as counts of %v, since the fit had plain numbers,", own)
		}
	}
}
