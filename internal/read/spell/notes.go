package spell

import (
	"fmt"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
)

// Notes says what was assumed of the columns that were read.
func (s *Speller) Notes(names []string) (notes []string) {
	var assumed []string
	columns := map[string][]string{}
	for column, name := range names {
		for _, assumption := range s.assumptions(column, name) {
			if columns[assumption] == nil {
				assumed = append(assumed, assumption)
			}
			columns[assumption] = append(columns[assumption], read.Quote(name))
		}
	}
	for _, assumption := range assumed {
		notes = append(notes, assumption+" in "+words.List(columns[assumption]))
	}
	if s.footnoted.Load() {
		notes = append(notes, "left out the * or # after some numbers")
	}
	return notes
}

func (s *Speller) assumptions(column int, name string) []string {
	if note, found := s.durations[column]; found {
		return []string{note}
	}
	assumed := describe(s.shown[column])
	e := s.evidence[column]
	if s.isRead(column) {
		assumed = append(assumed, s.describeDates(s.shown[column], e)...)
	}
	if !s.isRead(column) || assumed != nil {
		return assumed
	}
	votes := e.count()
	// These make it likelier that the point in 1.234 groups thousands.
	mayGroup := s.Between == ';' || e.hundreds || s.Between == '\t' && e.whole && e.padded
	switch {
	case votes.numbers > 0 && votes.serials >= votes.numbers && strings.Contains(strings.ToLower(name), "date"):
		return []string{"plain numbers, not a spreadsheet's dates,"}
	case votes.packed > 0 && 2*votes.packed >= votes.numbers && e.Kind() == read.Number:
		return []string{"plain numbers, since some are not dates (else say --date-format yyyymmdd),"}
	case e.disguised():
		return []string{"categories, not numbers or dates,"}
	case s.given.Decimal == "" && mayGroup && e.doubtfulPoint > 0 && e.point+s.Marks.point == 0:
		return []string{"1.234 as a decimal (else say --thousands .)"}
	}
	return assumed
}

var orderNames = map[string]string{read.DayFirst: "the day first", read.MonthFirst: "the month first", read.YearFirst: "the year first"}

// describe lists what is not plain in a spelling.
func describe(s read.Spelling) (assumed []string) {
	if s.Decimal == "," {
		assumed = append(assumed, "decimal commas")
	}
	if s.Thousands != "" {
		assumed = append(assumed, fmt.Sprintf("%q between thousands", s.Thousands))
	}
	if s.Unit == percent {
		assumed = append(assumed, "5% as 0.05")
	} else if s.Unit != "" {
		assumed = append(assumed, "the unit "+read.Quote(s.Unit))
	}
	return assumed
}

// describeDates lists what is not plain in the spelling of some dates.
func (n *Notation) describeDates(s read.Spelling, e *evidence) (assumed []string) {
	switch {
	case s.Packed && !n.given.Packed && s.Date == read.YearFirst:
		assumed = append(assumed, "20240131 as a date (else say --date-format none)")
	case s.Date != "":
		assumed = append(assumed, orderNames[s.Date])
	}
	switch {
	case hasNoYear(s.Short):
		assumed = append(assumed, fmt.Sprintf("days of the year %d (else say --first-year)", s.FirstYear))
	case s.Short != "" && n.given.Short == "":
		assumed = append(assumed, "months and their years, not days,")
	}
	// Excel, POSIX and people agree on the years from 1969 to 2029.
	if years := e.years(s).years(s.FirstYear); years != nil && (years[0] < posixFirstYear || years[len(years)-1] > 2029) {
		assumed = append(assumed, fmt.Sprintf("years from %d to %d (else say --first-year)", years[0], years[len(years)-1]))
	}
	return assumed
}
