package acceptance

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/regress/regress"
)

func dayOf(i int) time.Time { return time.Date(2020, 11, 1+i, 0, 0, 0, 0, time.UTC) }

func TestFoldsFollowTheDate(t *testing.T) {
	for name, c := range map[string]struct {
		rows int
		day  func(row int) int
	}{
		"newest first":  {30, func(row int) int { return 29 - row }},
		"shuffled":      {30, func(row int) int { return row * 7 % 30 }},
		"store by date": {90, func(row int) int { return row % 30 }},
		"date by store": {90, func(row int) int { return row / 3 }},
	} {
		csv := csvOf("t,x,y", c.rows, func(i int) []string {
			return []string{dayOf(c.day(i)).Format(time.DateOnly), fmt.Sprint(math.Sin(float64(i))), fmt.Sprint(math.Exp(float64(c.day(i)) / 9))}
		})
		for _, formula := range []string{"y ~ x", "y ~ t"} {
			m := fitSpec(t, text(csv), regress.Spec{Formula: formula, TimeOrdered: true, Folds: 2})
			split := func(k, row int) (bool, bool) { return c.day(row) < 10+10*k, c.day(row) < 20+10*k }
			near(t, name+", "+formula, 1e-9, values(m.Summary().CV.RMSE), refitted(t, regress.Spec{Formula: formula}, csv, 2, split))
		}
	}
	const twoDates = "a,b,x,y\n2020-01-02,2020-01-02,1,1\n2020-01-03,2020-01-01,2,3\n2020-01-01,2020-01-03,3,2"
	_, err := regress.Fit(t.Context(), text(twoDates), regress.Spec{Formula: "y ~ x", TimeOrdered: true})
	fails(t, err, `"a"`, `"b"`, "sort the rows")
}

func TestPeriodsAreInTheirOrder(t *testing.T) {
	layout := func(layout string) func(int) string {
		return func(month int) string { return dayOf(0).AddDate(0, month, 20).Format(layout) }
	}
	forwards := func(row int) int { return row / 3 }
	mixed := func(row int) int { return row * 5 % 12 }
	for _, c := range []struct {
		period func(month int) string
		month  func(row int) int
		dated  bool
	}{
		{layout("02/01/2006"), mixed, false},
		{layout("01/02/2006"), mixed, false},
		{func(month int) string { return fmt.Sprint("W", month+1) }, mixed, false},
		{func(month int) string { return fmt.Sprint("W", (month+49)%52+1) }, mixed, true},
		{func(month int) string { return strings.Repeat("z", 12-month) }, forwards, false},
	} {
		csv := csvOf("p,t,x,y", 36, func(i int) []string {
			date := "none"
			if c.dated {
				date = layout(time.DateOnly)(c.month(i))
			}
			return []string{c.period(c.month(i)), date, fmt.Sprint(math.Sin(float64(i))), fmt.Sprint(c.month(i) * c.month(i))}
		})
		m := fitSpec(t, text(csv), regress.Spec{Formula: "y ~ x", TimeOrdered: true, FoldColumn: "p"})
		near(t, c.period(0), 1e-9, values(m.Summary().CV.RMSE),
			refitted(t, regress.Spec{Formula: "y ~ x"}, csv, 11, func(k, row int) (bool, bool) { return c.month(row) <= k, c.month(row) == k+1 }))
	}
}
