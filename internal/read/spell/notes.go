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
	return notes
}

func (s *Speller) assumptions(column int, name string) []string {
	assumed := describe(s.shown[column])
	e := s.evidence[column]
	if !s.isRead(column) || assumed != nil {
		return assumed
	}
	votes := e.count()
	// These make it likelier that the point in 1.234 groups thousands.
	mayGroup := s.Between == ';' || e.hundreds || s.Between == '\t' && e.whole && e.padded
	switch {
	case votes.numbers > 0 && votes.serials >= votes.numbers && strings.Contains(strings.ToLower(name), "date"):
		return []string{"plain numbers, not a spreadsheet's dates,"}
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
	if s.Date != "" {
		assumed = append(assumed, orderNames[s.Date])
	}
	return assumed
}
