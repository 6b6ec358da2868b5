package regress

// Trend is how a forecast carries on past the last date.
type Trend string

// The trends.
const (
	// LevelTrend stays at the latest level.
	LevelTrend Trend = "level"
	// DampedTrend starts with the latest slope, which fades until the forecast is level.
	DampedTrend Trend = "damped"
	// DriftTrend starts with the latest slope, which fades to the slope of the long run.
	DriftTrend Trend = "drift"
)

// Season is a cycle of the calendar that a forecast repeats.
type Season string

// The seasons.
const (
	Yearly Season = "year"
	Weekly Season = "week"
	Daily  Season = "day"
	// NoSeasons, alone, asks for a forecast that has none.
	NoSeasons Season = "none"
)
