package plot

import (
	"math"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/table"
)

func TestAnEventStudyIsInOrderAboutItsBaseline(t *testing.T) {
	var firm, rel, y []float64
	for r := range 60 {
		firm, rel = append(firm, float64(r/5)), append(rel, []float64{10, -2, -1, 0, 2}[r%5])
		y = append(y, firm[r]+max(rel[r]+1, 0)+math.Sin(float64(r*r))/10)
	}
	source := table.Columns(table.Numbers("firm", firm), table.Numbers("rel", rel), table.Numbers("y", y))
	for _, formula := range []string{"y ~ C(rel, ref=-1) | firm", "y ~ firm + C(rel, ref=-1)"} {
		m, err := regress.Fit(t.Context(), source, regress.Spec{Formula: formula})
		if err != nil {
			t.Fatal(err)
		}
		all := m.Summary().Coefficients
		var estimates, lows []float64
		for _, c := range all[len(all)-4:] {
			estimates, lows = append(estimates, c.Estimate), append(lows, c.Low)
		}
		panel := panelsOf(t, Subject{Model: m}, Coefficients)[0]
		dots, baseline := markOf(t, panel, chart.Dots), markOf(t, panel, chart.Rings)
		same(t, "the periods", dots.X, -2, 0, 2, 10)
		same(t, "their effects", dots.Y, estimates...)
		same(t, "their limits", markOf(t, panel, chart.Bars).Y, lows...)
		same(t, "the baseline", append(baseline.X, baseline.Y...), -1, 0)
	}
}
