package acceptance

import (
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
)

func TestAForecastAlongANumber(t *testing.T) {
	rising := noisily(1, 0.02, func(i int) float64 { return float64(10 + i) })
	csv := csvOf("year,y", 30, func(i int) []any { return []any{1960 + 2*i, rising(i)} })
	m := must(regress.Fit(t.Context(), text(csv), regress.Spec{Formula: "y ~ year", Trend: regress.DriftTrend}))(t)
	if next := must(m.Upcoming(2))(t); next.Column != "year" || !slices.Equal(next.Numbers, []float64{2020, 2022}) {
		t.Errorf("the rows ahead are %+v", next)
	}
	near(t, "the forecast", 0.05, lookAhead(t, m, 2).Values, 40, 41)
	if warnings := lookAhead(t, m, 29).Warnings; len(warnings) > 0 {
		t.Errorf("within the series' length, it warns: %v", warnings)
	}
	if warnings := lookAhead(t, m, 30).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "further ahead") {
		t.Errorf("beyond it, the warnings are %v", warnings)
	}
	_, err := m.Solve(t.Context(), "year", []float64{50}, regress.PredictOptions{})
	fails(t, err, "a run of its values")
}

func TestTwoHeldOutDatesProveNothing(t *testing.T) {
	_, s := selectOf(t, text("date,y\n2015-01-01,103\n2015-02-01,110\n2015-03-01,121\n2015-04-01,130\n"),
		regress.Spec{Formula: "y ~ date"}, regress.Candidates{})
	if !strings.Contains(s.Best.Verdict.Text, "too few") {
		t.Error(s.Best.Verdict.Text)
	}
}
