package calendar

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func days(t *testing.T, texts string) (dates []float64) {
	t.Helper()
	for text := range strings.FieldsSeq(texts) {
		moment, err := time.Parse("2006-01-02T15:04"[:len(text)], text)
		if err != nil {
			t.Fatal(err)
		}
		dates = append(dates, float64(moment.Unix())/86400)
	}
	return dates
}

func TestTheNextDatesKeepTheSpacing(t *testing.T) {
	for _, c := range []struct{ name, dates, next, step string }{
		{"months", "2023-11-01 2023-09-01 2023-12-01 2023-12-01", "2024-01-01 2024-02-01 2024-03-01", "1 month"},
		{"ends of months", "2023-09-30 2023-10-31 2023-11-30", "2023-12-31 2024-01-31 2024-02-29", "1 month"},
		{"the 30th", "2022-11-30 2022-12-30 2023-01-30 2023-02-28 2022-10-30", "2023-03-30 2023-04-30 2023-05-30", "1 month"},
		{"first working days", "2023-02-01 2023-03-01 2023-04-03 2023-05-01 2023-07-03", "2023-08-01 2023-09-01 2023-10-01", "1 month"},
		{"quarters", "2023-03-31 2023-06-30 2023-12-31", "2024-03-31 2024-06-30 2024-09-30", "3 months"},
		{"years", "2019-07-01 2020-07-01 2021-07-01", "2022-07-01 2023-07-01 2024-07-01", "1 year"},
		{"weeks with gaps", "2024-01-06 2024-01-20 2024-02-10", "2024-02-17 2024-02-24 2024-03-02", "1 week"},
		{"four weeks", "2024-01-01 2024-01-29 2024-02-26", "2024-03-25 2024-04-22 2024-05-20", "4 weeks"},
		{"a stray day", "2024-01-06 2024-01-13 2024-01-21 2024-01-27 2024-02-03", "2024-02-10 2024-02-17 2024-02-24", "1 week"},
		{"hours", "2024-01-01T21:00 2024-01-01T22:00 2024-01-01T23:00", "2024-01-02 2024-01-02T01:00 2024-01-02T02:00", "1 hour"},
	} {
		dates := days(t, c.dates)
		s := Learn(dates, 1)
		var next []float64
		for _, moment := range s.After(slices.Max(dates), 3) {
			next = append(next, float64(moment.Unix())/86400)
		}
		if !slices.Equal(next, days(t, c.next)) || s.Steps(1) != c.step || s.Check() != nil {
			t.Errorf("%s: %v, in steps of %s", c.name, s.After(slices.Max(dates), 3), s.Steps(1))
		}
	}
}

func TestClosedHoursAndDaysAreSkipped(t *testing.T) {
	monday := days(t, "2024-01-01")[0]
	var dates []float64
	for day := range 26 {
		for hour := 9.0; hour < 17 && day%7 < 5; hour++ {
			dates = append(dates, monday+float64(day)+hour/24)
		}
	}
	next := Learn(dates, 1).After(slices.Max(dates), 1)[0]
	if want := time.Date(2024, 1, 29, 9, 0, 0, 0, time.UTC); !next.Equal(want) {
		t.Errorf("after Friday afternoon comes %v", next)
	}
}

func TestASampleGivesTheStepOfAll(t *testing.T) {
	var dates []float64
	for hour := 0; hour < 20_000; hour += 21 + 13*(hour%2) {
		dates = append(dates, 19000+float64(hour)/24)
	}
	if s := Learn(append(dates, 19000), float64(len(dates))/20_000); s.Steps(1) != "1 hour" {
		t.Errorf("the step is %s", s.Steps(1))
	}
	if s := Learn([]float64{5, 5}, 1); s != nil {
		t.Errorf("one date has the spacing %v", s)
	}
}

func TestSeasonsNeedTwoCyclesAndTwoDatesInEach(t *testing.T) {
	for _, c := range []struct {
		spacing Spacing
		span    float64
		want    string
	}{
		{Spacing{Months: 1}, 23 * Month, "year"}, {Spacing{Months: 1}, 18 * Month, ""}, {Spacing{Months: 12}, 50 * Year, ""},
		{Spacing{Days: 7}, 3 * Year, "year"}, {Spacing{Days: 1}, 100, "week"}, {Spacing{Days: 1.0 / 24}, 800, "year week day"},
	} {
		var names []string
		for _, season := range c.spacing.Seasons(c.span) {
			names = append(names, season.Name)
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%+v over %v days has the seasons %q", c.spacing, c.span, got)
		}
	}
}
