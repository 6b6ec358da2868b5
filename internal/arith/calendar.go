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

// hour adds half a millisecond, since a full hour is no exact fraction of a day.
func hour(days float64) float64 {
	return min(math.Floor(24*(days-math.Floor(days))+0.5/millisecondsPerHour), 23)
}

func remainder(a, b float64) float64 { return a - b*math.Floor(a/b) }

// quotient returns ⌊(scale·x + shift)/divisor⌋.
func quotient(scale float64, x *expr.Node, shift, divisor float64) *expr.Node {
	return expr.Apply(expr.Floor, expr.Over(expr.Sum(expr.Times(expr.Of(scale), x), expr.Of(shift)), expr.Of(divisor)))
}

// julianDay counts days from 1 March of the year 0, as if every fourth year had a leap day.
// That puts the leap day last, and gives any four years 1,461 days.
func julianDay(days *expr.Node) *expr.Node {
	const epoch, daysIn400Years = 719468, 146097
	day := expr.Sum(expr.Apply(expr.Floor, days), expr.Of(epoch))
	centuries := quotient(4, day, 3, daysIn400Years)
	skippedLeapDays := quotient(3, centuries, 3, 4)
	return expr.Sum(day, skippedLeapDays)
}

// portableYear moves the start of the year from March back to January, which is 306 days after it.
func portableYear(days *expr.Node) *expr.Node {
	return quotient(4, julianDay(days), 3+1461-4*306, 1461)
}

func portableMonth(days *expr.Node) *expr.Node {
	day := julianDay(days)
	start := quotient(1461, quotient(4, day, 3, 1461), 0, 4)
	fromMarch := quotient(5, expr.Minus(day, start), 2, 153)
	return expr.Table([]float64{3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 1, 2}, expr.Among(fromMarch, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11))
}

func portableWeekday(days *expr.Node) *expr.Node {
	day := expr.Apply(expr.Floor, days)
	return expr.Sum(day, expr.Times(expr.Of(-7), quotient(1, day, 3, 7)), expr.Of(4))
}

func portableHour(days *expr.Node) *expr.Node {
	fraction := expr.Minus(days, expr.Apply(expr.Floor, days))
	return expr.Apply(expr.Min, quotient(24, fraction, 0.5/millisecondsPerHour, 1), expr.Of(23))
}
