package read

import (
	"math"
	"time"
)

const secondsPerDay = 24 * 60 * 60

// Days returns a time as a model sees it: days since 1970-01-01 UTC.
func Days(t time.Time) float64 {
	return (float64(t.Unix()) + float64(t.Nanosecond())/1e9) / secondsPerDay
}

// FormatDays is the inverse of [Days], to the millisecond, in ISO 8601.
func FormatDays(days float64) string {
	t := time.UnixMilli(int64(math.Round(days * secondsPerDay * 1000))).UTC()
	if days == math.Trunc(days) {
		return t.Format(time.DateOnly)
	}
	return t.Format(time.RFC3339Nano)
}
