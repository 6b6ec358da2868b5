package calendar

// Season is a cycle of the calendar.
type Season struct {
	Name, Adjective string
	Days            float64
}

// Seasons lists them all, the longest first.
var Seasons = []Season{{"year", "yearly", Year}, {"week", "weekly", 7}, {"day", "daily", 1}}

// Resolves reports whether the dates are close enough to show a season: two or more fall in each cycle.
func (s Spacing) Resolves(season Season) bool { return 2*s.Step() <= 1.001*season.Days }

// Seasons returns those that the dates resolve, and that they cover for long enough to tell from a trend.
func (s Spacing) Seasons(span float64) (seasons []Season) {
	const cycles = 1.9 // two, less a stray day or a missing date
	for _, season := range Seasons {
		if s.Resolves(season) && span+s.Step() >= cycles*season.Days {
			seasons = append(seasons, season)
		}
	}
	return seasons
}
