package spell

import (
	"cmp"
	"math"

	"github.com/regress/regress/internal/read"
)

// time reads a trimmed cell that is not missing.
func (r *Reading) time(cell []byte) (float64, error) {
	var s stamp
	if !s.read(cell, &r.Spelling) && !r.readLatePacked(&s, cell) {
		return 0, r.notADate(cell)
	}
	if r.seen != nil {
		r.watchDate(&s)
	}
	if s.short && r.Short == "" {
		const problem = "may be a month and its year or a day with no year, and the rest of the column does not tell; " +
			"say --date-format %s or --date-format %s"
		return 0, cellError(cell, problem, s.shortOrder('y'), s.shortOrder('d'))
	}
	if s.short {
		s.complete(r.Short, cmp.Or(r.FirstYear, commonYear))
	}
	days, err := r.days(cell, &s, r.FirstYear)
	if err != nil || r.likelyFirstYear == 0 || r.likelyFirstYear == r.FirstYear {
		return days, err
	}
	// The century is that of an earlier file, which this one's dates may not suit.
	if likely, err := r.days(cell, &s, r.likelyFirstYear); err == nil && likely != days {
		return 0, cellError(cell, "may be %s or %s; %s", formatDay(days), formatDay(likely), nameTheCentury)
	}
	return days, nil
}

// readLatePacked reads a date such as 20240131 in a column whose first rows had none.
func (r *Reading) readLatePacked(s *stamp, cell []byte) bool {
	*s = stamp{}
	return !r.Packed && r.findsPacked && looksPacked(cell) && s.readPacked(cell, read.YearFirst)
}

const nameTheCentury = "give the earliest year that two digits may stand for, as in --first-year 1930"

func formatDay(days float64) string { return read.FormatDays(math.Floor(days)) }

// days returns the time of a whole date. Where the column has no order, it must be the same in all that it fits.
func (r *Reading) days(cell []byte, s *stamp, firstYear int) (float64, error) {
	orders := dateOrders[:]
	if order := cmp.Or(s.order, r.Date); order != "" {
		orders = []string{order}
	}
	days := math.NaN()
	for _, order := range orders {
		other, exists := s.days(order, firstYear)
		switch {
		case exists && math.IsNaN(days):
			days = other
		case exists && other != days:
			const problem = "may be %s or %s, and the rest of the column does not tell; " +
				"give the order of day, month and year, as in --date-format dmy or --date-format mdy"
			return 0, cellError(cell, problem, formatDay(days), formatDay(other))
		}
	}
	switch {
	case !math.IsNaN(days):
		return days, nil
	case hasNoYear(r.Short):
		return 0, cellError(cell, "is not a day of the year %d; correct it, or give the year with --first-year", firstYear)
	case s.order == "" && s.exists():
		return 0, cellError(cell, "is not a date in the column's order, %s; correct it, or give the order with --date-format", r.Date)
	}
	return 0, r.notADate(cell)
}

func (r *Reading) notADate(cell []byte) error {
	if r.Packed && r.findsPacked && !r.Fitted {
		return cellError(cell, "is not a date such as 20240131; correct it, make it a missing value with --na, "+
			"or say --date-format none if the column holds numbers")
	}
	return cellError(cell, "is not a date such as 2024-01-31; correct it, or make it a missing value with --na")
}

// watchDate shows a date to the field's watch, if it could change the reading.
func (r *Reading) watchDate(s *stamp) {
	if s.widths[0] == 4 {
		return
	}
	r.seen.takeYear(s)
	if s.order == "" && !s.short && r.given.Date == "" && !r.seen.ordered() {
		r.seen.inspectDate(s)
	}
}

// ParseDays reads one date or time as [read.Days]. The spelling settles what the text leaves open.
func ParseDays(cell string, spelling read.Spelling) (float64, error) {
	r := Reading{Notation: &Notation{}, Spelling: spelling}
	if r.Short == "" {
		s, _ := parseStamp([]byte(cell))
		if s.short && s.widths[0] == 0 && s.mark == '-' {
			r.Short = read.MonthYear
		}
	}
	return r.time([]byte(cell))
}
