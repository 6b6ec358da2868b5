package spell

import (
	"fmt"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
)

// Notes says what was assumed of the columns that were read.
func (s *Speller) Notes(names []string) (notes []string) {
	var habits []string
	columns := map[string][]string{}
	for column, name := range names {
		for _, habit := range s.assumptions(column, name) {
			if columns[habit] == nil {
				habits = append(habits, habit)
			}
			columns[habit] = append(columns[habit], read.Quote(name))
		}
	}
	for _, habit := range habits {
		notes = append(notes, habit+" in "+words.List(columns[habit]))
	}
	return notes
}

func (s *Speller) assumptions(column int, name string) []string {
	habits, e := describe(s.shown[column]), s.evidence[column]
	if !s.isRead(column) || habits != nil {
		return habits
	}
	switch votes := e.count(); {
	case votes.numbers > 0 && votes.serials >= votes.numbers && strings.Contains(strings.ToLower(name), "date"):
		return []string{"plain numbers, not a spreadsheet's dates,"}
	case e.disguised():
		return []string{"categories, not numbers or dates,"}
	case s.given.Decimal == "" && (s.Between == ';' || e.hundreds || s.Between == '\t' && e.whole && e.padded) && e.doubtfulPoint > 0 && e.point+s.Marks.point == 0:
		return []string{"1.234 as a decimal (else say --thousands .)"}
	}
	return habits
}

// describe lists what is not plain in a spelling.
func describe(s read.Spelling) (habits []string) {
	if s.Decimal == "," {
		habits = append(habits, "decimal commas")
	}
	if s.Thousands != "" {
		habits = append(habits, fmt.Sprintf("%q between thousands", s.Thousands))
	}
	if s.Unit == percent {
		habits = append(habits, "5% as 0.05")
	} else if s.Unit != "" {
		habits = append(habits, "the unit "+read.Quote(s.Unit))
	}
	if s.Date != "" {
		habits = append(habits, map[string]string{read.DayFirst: "the day", read.MonthFirst: "the month", read.YearFirst: "the year"}[s.Date]+" first")
	}
	return habits
}
