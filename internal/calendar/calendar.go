// Package calendar finds how some dates are spaced: which dates come next, and which seasons they can show.
// A date is in days since 1970-01-01 UTC.
package calendar

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/regress/regress/internal/base/words"
)

// The mean lengths of a year and a month, in days.
const (
	Year  = 365.2425
	Month = Year / 12
)

const millisecondsPerDay = 24 * 60 * 60 * 1000

// Spacing is the rule that some dates follow. It has either Months or Days.
type Spacing struct {
	// Months is the step of dates that keep to a Day of the month, for which 31 is the last.
	Months int `json:"months,omitempty"`
	Day    int `json:"day,omitempty"`
	// Days is the step of any others.
	Days float64 `json:"days,omitempty"`
	// ClosedDays has a bit for each weekday that never has a date, from Sunday. ClosedHours has one for each such hour.
	ClosedDays  uint32 `json:"closed_days,omitempty"`
	ClosedHours uint32 `json:"closed_hours,omitempty"`
}

// Learn returns the spacing of dates in any order, which are a share of all. It is nil unless two of them differ.
func Learn(dates []float64, share float64) *Spacing {
	var moments []int64
	for _, date := range dates {
		moments = append(moments, milliseconds(date))
	}
	slices.Sort(moments)
	moments = slices.Compact(moments)
	if len(moments) < 2 {
		return nil
	}
	step, divisor := stepOf(moments, share)
	if s := monthly(moments, divisor, share); s != nil {
		return s
	}
	s := &Spacing{Days: float64(step) / millisecondsPerDay}
	span := float64(moments[len(moments)-1]-moments[0]) / millisecondsPerDay
	if s.Days <= 1 && span >= 14 {
		s.ClosedDays = closed(moments, 7, func(t time.Time) int { return int(t.Weekday()) })
	}
	if s.Days <= 1.0/24 && span >= 2 {
		s.ClosedHours = closed(moments, 24, time.Time.Hour)
	}
	return s
}

func milliseconds(date float64) int64 { return int64(math.Round(date * millisecondsPerDay)) }

func timeOf(moment int64) time.Time { return time.UnixMilli(moment).UTC() }

// stepOf returns the usual gap between ascending values, and the greatest divisor of all the gaps.
// That divisor is the step however many values are missing, unless it is so small that they lie on no grid.
func stepOf(values []int64, share float64) (step, divisor int64) {
	gaps := make([]int64, len(values)-1)
	for i := range gaps {
		gaps[i] = values[i+1] - values[i]
		for rest := gaps[i]; rest != 0; {
			divisor, rest = rest, divisor%rest
		}
	}
	slices.Sort(gaps)
	const mostSkipped = 4
	if typical := math.Round(share * float64(gaps[(len(gaps)-1)/2]/divisor)); typical > mostSkipped {
		return int64(typical) * divisor, divisor
	}
	return divisor, divisor
}

// monthly returns the spacing of dates that go by months, or nil. They may stray by a few days, as the last working day does.
func monthly(moments []int64, divisor int64, share float64) *Spacing {
	const stray = 5 // days
	var months []int64
	var days []int
	for _, moment := range moments {
		since := float64(moment-moments[0]) / millisecondsPerDay
		month := math.Round(since / Month)
		if math.Abs(since-month*Month) > stray || len(months) > 0 && int64(month) == months[len(months)-1] {
			return nil
		}
		months = append(months, int64(month))
		t := timeOf(moment)
		days = append(days, t.Day())
		if t.AddDate(0, 0, 1).Day() == 1 {
			days[len(days)-1] = 31
		}
	}
	slices.Sort(days)
	if days[0] != days[len(days)-1] && divisor > millisecondsPerDay { // as every 13 weeks
		return nil
	}
	step, _ := stepOf(months, share)
	return &Spacing{Months: int(step), Day: days[len(days)/2]}
}

// closed returns a bit for each of some slots that no moment falls in, if the others are too full for that to be chance.
func closed(moments []int64, slots int, slotOf func(time.Time) int) (mask uint32) {
	counts := make([]int, slots)
	for _, moment := range moments {
		counts[slotOf(timeOf(moment))]++
	}
	for slot, count := range counts {
		switch {
		case count == 0:
			mask |= 1 << slot
		case count < 3:
			return 0
		}
	}
	return mask
}

// Check returns an error for a spacing that Learn would not give.
func (s Spacing) Check() error {
	byMonths := s.Months > 0 && s.Day >= 1 && s.Day <= 31 && s.Days == 0
	byDays := s.Months == 0 && s.Days > 0
	if !byMonths && !byDays || s.ClosedDays >= 1<<7-1 || s.ClosedHours >= 1<<24-1 {
		return errors.New("the spacing of the dates makes no sense")
	}
	return nil
}

// Step returns the mean length of a step, in days.
func (s Spacing) Step() float64 { return s.Days + float64(s.Months)*Month }

// After returns the next n dates.
func (s Spacing) After(last float64, n int) []time.Time {
	dates := make([]time.Time, n)
	t := timeOf(milliseconds(last))
	for i := range dates {
		if s.Months > 0 {
			t = s.monthsOn(t)
		} else {
			t = s.daysOn(t)
		}
		dates[i] = t
	}
	return dates
}

func (s Spacing) monthsOn(t time.Time) time.Time {
	// A date that strayed over the turn of a month counts from the month that it stands for.
	middle := t.AddDate(0, 0, 15-s.Day)
	month := middle.Month() + time.Month(s.Months)
	length := time.Date(middle.Year(), month+1, 0, 0, 0, 0, 0, time.UTC).Day()
	return time.Date(middle.Year(), month, min(s.Day, length), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.UTC)
}

// daysOn takes a step, and goes on past any hours and days that are closed.
func (s Spacing) daysOn(t time.Time) time.Time {
	t = timeOf(t.UnixMilli() + milliseconds(s.Days))
	for s.ClosedHours&(1<<t.Hour()) != 0 {
		t = t.Add(time.Hour)
	}
	for s.ClosedDays&(1<<t.Weekday()) != 0 {
		t = t.AddDate(0, 0, 1)
	}
	return t
}

// Steps names the length of so many steps, as in "18 months".
func (s Spacing) Steps(n float64) string {
	name := func(count float64, unit string) string {
		if text := words.Number(count, 3); text != "1" {
			return text + " " + unit + "s"
		}
		return "1 " + unit
	}
	switch days := n * s.Step(); {
	case s.Months > 0 && s.Months%12 == 0:
		return name(days/Year, "year")
	case s.Months > 0:
		return name(days/Month, "month")
	case math.Mod(s.Days, 7) == 0:
		return name(days/7, "week")
	case s.Days >= 1 || days >= 4:
		return name(days, "day")
	case days >= 1.0/24:
		return name(days*24, "hour")
	case days >= 1.0/24/60:
		return name(days*24*60, "minute")
	default:
		return name(days*24*60*60, "second")
	}
}
