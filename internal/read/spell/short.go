package spell

import (
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/regress/regress/internal/read"
)

// A short date is a month and one small number, as in Jan-24 or 10-Jan. The number may be a year or a day.

// Dates that have no year are put in the first of these, or in the second if one is 29 February.
const (
	commonYear = 1970
	leapYear   = 1972
)

var shortOrders = []string{read.YearMonth, read.MonthYear, read.MonthDay, read.DayMonth}

// numbered reports whether a short date has no month's name.
func (s *stamp) numbered() bool { return s.widths[0] > 0 && s.widths[1] > 0 }

// shortFields takes apart a short date whose month has a name.
func (s *stamp) shortFields() (number, month, width int) {
	if s.widths[0] == 0 {
		return s.fields[1], s.fields[0], s.widths[1]
	}
	return s.fields[0], s.fields[1], s.widths[0]
}

// shortOrder returns the order in which a short date's number is a year, 'y', or a day, 'd'.
func (s *stamp) shortOrder(number byte) string {
	if s.widths[0] == 0 {
		return "m" + string(number)
	}
	return string(number) + "m"
}

// complete makes a whole date of a short one: the first day of a month, or a day of the year given.
func (s *stamp) complete(order string, year int) {
	number, month, width := s.shortFields()
	if s.numbered() && order[0] == 'm' {
		number, month = month, number
		width = s.widths[1]
	}
	s.short = false
	s.setMonth(year, month)
	if hasNoYear(order) {
		s.fields[2] = number
	} else {
		s.fields[0], s.widths[0] = number, width
	}
}

func hasNoYear(order string) bool { return strings.Contains(order, "d") }

// shortDates is the short dates of a column.
type shortDates struct {
	numbers    [12]uint32 // by month, a bit for each number that may be a day
	notDays    bool       // some number cannot be a day
	notYears   bool       // some number has one digit
	monthFirst bool
}

func (d *shortDates) any() bool { return *d != shortDates{} }

func (d *shortDates) add(s *stamp) {
	number, month, width := s.shortFields()
	d.monthFirst = d.monthFirst || s.widths[0] == 0
	d.notYears = d.notYears || width < 2
	if time.Date(leapYear, time.Month(month), number, 0, 0, 0, 0, time.UTC).Day() == number {
		d.numbers[month-1] |= 1 << number
	} else {
		d.notDays = true
	}
}

func (d *shortDates) merge(other *shortDates) {
	for month, numbers := range other.numbers {
		d.numbers[month] |= numbers
	}
	d.notDays = d.notDays || other.notDays
	d.notYears = d.notYears || other.notYears
	d.monthFirst = d.monthFirst || other.monthFirst
}

// order returns the order that the dates show, or "". They never show that the year is missing: it takes an option to do without it.
func (d *shortDates) order() string {
	switch {
	case !d.any() || d.notYears || !d.notDays && !d.runAsMonths():
		return ""
	case d.monthFirst:
		return read.MonthYear
	}
	return read.YearMonth
}

// runAsMonths reports whether the dates lie much closer together as months than as days, or at even steps and no farther apart.
func (d *shortDates) runAsMonths() bool {
	var months, days []int
	for month, numbers := range d.numbers {
		for ; numbers != 0; numbers &= numbers - 1 {
			number := bits.TrailingZeros32(numbers)
			months = append(months, 12*number+month)
			days = append(days, time.Date(leapYear, time.Month(month+1), number, 0, 0, 0, 0, time.UTC).YearDay())
		}
	}
	slices.Sort(months)
	even := true
	for i := 2; i < len(months); i++ {
		even = even && months[i]-months[i-1] == months[1]-months[0]
	}
	monthSpan := months[len(months)-1] - months[0]
	daySpan := days[len(days)-1] - days[0]
	return 2*monthSpan <= daySpan || even && monthSpan <= daySpan
}

// year returns one in which all the dates exist as days.
func (d *shortDates) year() int {
	if d.numbers[time.February-1]>>29&1 != 0 {
		return leapYear
	}
	return commonYear
}
