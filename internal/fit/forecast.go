package fit

import (
	"github.com/regress/regress/internal/design"
)

// The values of Trend, and the Seasons of a forecast that has none.
const (
	LevelTrend  = "level"
	DampedTrend = "damped"
	DriftTrend  = "drift"
	NoSeasons   = "none"
)

// MaxForecastColumns is the most columns of a forecast's formula.
const MaxForecastColumns = 500

// Forecaster is a Fitted whose errors grow with the time since its last row, and so gives its own prediction intervals.
type Forecaster interface {
	// Clock returns the last date, and the mean length of a step.
	Clock() (last, step float64)
	// Limiter gives those of a level, made so many times wider.
	Limiter(level, widening float64) Limiter
}

// Limiter sets the limits around the fitted values of rows that have some weights. Those values and limits are on the fitted
// scale, with no frame. It is safe for concurrent use.
type Limiter func(low, high, fitted, weights []float64, block *design.Rows)
