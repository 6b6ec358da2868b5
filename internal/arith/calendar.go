package arith

import (
	"math"
	"time"

	"github.com/regress/regress/export/expr"
)

// The parts of a time in days, in UTC.
const (
	Year    expr.Op = "year"
	Month   expr.Op = "month"   // from 1
	Weekday expr.Op = "weekday" // from 1 for Monday
	Hour    expr.Op = "hour"    // from 0
)

const (
	secondsPerDay       = 24 * 60 * 60
	millisecondsPerHour = 60 * 60 * 1000
)

func date(days float64) time.Time { return time.Unix(int64(math.Floor(days))*secondsPerDay, 0).UTC() }

func year(days float64) float64 {
	if math.IsNaN(days) {
		return days
	}
	return float64(date(days).Year())
}

func month(days float64) float64 {
	if math.IsNaN(days) {
		return days
	}
	return float64(date(days).Month())
}

func weekday(days float64) float64 { return remainder(math.Floor(days)+3, 7) + 1 } // day 0 was a Thursday

// nudge is under a millisecond, in hours. A full hour is no exact fraction of a day, so it may fall just short.
const nudge = 0.9 / millisecondsPerHour

// hour adds a nudge that shrinks through the day, and so never reaches 24.
func hour(days float64) float64 {
	return math.Floor(float64((24-nudge)*(days-math.Floor(days))) + nudge)
}

func remainder(a, b float64) float64 { return a - b*math.Floor(a/b) }

// floorOf returns ⌊x·scale + shift⌋. With x first and no inner bracket, it takes little of the depth that SQL allows.
// Each shift below puts a whole x halfway between two steps, so that no rounding can change the result.
func floorOf(x *expr.Node, scale, shift float64) *expr.Node {
	return expr.Apply(expr.Floor, expr.Sum(expr.Apply(expr.Multiply, x, expr.Of(scale)), expr.Of(shift)))
}

const (
	marchOfYear0   = -719468 // in days since 1970
	daysPerYear    = 365.25
	daysPerCentury = 36524.25
)

// julianDay counts days as if every fourth year since the year 0 had a leap day. A year that starts in March has it last.
func julianDay(days *expr.Node) *expr.Node {
	day := expr.Apply(expr.Floor, days)
	centuries := floorOf(day, 1/daysPerCentury, (0.875-marchOfYear0)/daysPerCentury)
	skippedLeapDays := floorOf(centuries, 0.75, 0.875)
	return expr.Sum(skippedLeapDays, day)
}

// yearsSince returns the whole years from some start to a julianDay.
func yearsSince(start float64, day *expr.Node) *expr.Node {
	return floorOf(day, 1/daysPerYear, (0.875-start)/daysPerYear)
}

func portableYear(days *expr.Node) *expr.Node {
	const januaryOfYear0 = marchOfYear0 + 306 - daysPerYear
	return yearsSince(januaryOfYear0, julianDay(days))
}

// portableMonth ends in a Match, which SQL prints with one copy of its argument, and not in an Interval, which takes eleven.
func portableMonth(days *expr.Node) *expr.Node {
	const daysPerMonth = 30.6 // from March to January
	day := julianDay(days)
	march := floorOf(yearsSince(marchOfYear0, day), daysPerYear, 0.125+marchOfYear0)
	fromMarch := expr.Apply(expr.Match, floorOf(expr.Minus(march, day), -1/daysPerMonth, 0.5/daysPerMonth))
	fromMarch.Values = []float64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}
	return expr.Table([]float64{3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 1, 2}, fromMarch)
}

func portableWeekday(days *expr.Node) *expr.Node {
	day := expr.Apply(expr.Floor, days)
	weeks := floorOf(day, 1.0/7, 3.5/7)
	return expr.Sum(day, expr.Times(expr.Of(-7), weeks), expr.Of(4))
}

func portableHour(days *expr.Node) *expr.Node {
	return floorOf(expr.Minus(days, expr.Apply(expr.Floor, days)), 24-nudge, nudge)
}
