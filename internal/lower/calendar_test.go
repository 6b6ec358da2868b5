package lower

import (
	"testing"
	"time"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/read"
)

func TestPortableDatePartsAreTheCalendars(t *testing.T) {
	inputs := []*expr.Node{{Op: expr.Input, Column: &expr.Column{Name: "when"}}}
	parts := map[expr.Op]func(time.Time) int{
		arith.Year:    time.Time.Year,
		arith.Month:   func(t time.Time) int { return int(t.Month()) },
		arith.Weekday: func(t time.Time) int { return 1 + (int(t.Weekday())+6)%7 },
		arith.Hour:    time.Time.Hour,
	}
	for op, part := range parts {
		portable := arith.Portable(arith.Apply(op, arith.Input(0)), inputs)
		for year := 1; year <= 9999; year++ {
			if (year < 1600 || year > 2400) && year%100 > 1 {
				continue
			}
			for month := time.January; month <= time.December; month++ {
				midnight := time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
				fullHour := midnight.Add(time.Duration((year+int(month))%24) * time.Hour)
				for _, at := range []time.Time{midnight, midnight.Add(-time.Millisecond), fullHour, fullHour.Add(-time.Second)} {
					if got := interpret(portable, row{"when": read.Days(at)}); got != float64(part(at)) {
						t.Fatalf("the %s of %v is %v, want %d", op, at, got, part(at))
					}
				}
			}
		}
	}
}
