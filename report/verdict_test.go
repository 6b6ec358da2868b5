package report_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/plot"
	"github.com/regress/regress/report"
	"github.com/regress/regress/table"
)

func sine(rows int, from float64) table.Source {
	random := rand.New(rand.NewPCG(1, uint64(rows)))
	x, y := make([]float64, rows), make([]float64, rows)
	for i := range x {
		x[i] = from + 6*random.Float64()
		y[i] = math.Sin(x[i]) + random.NormFloat64()/10
	}
	return table.Columns(table.Numbers("x", x), table.Numbers("y", y))
}

func TestThePagesVerdictHeedsItsOwnTestRows(t *testing.T) {
	like, beyond := sine(30, 0), sine(30, 6)
	for _, folds := range []int{0, 10} {
		for _, c := range []struct {
			ofFit, ofPage table.Source
			fails         bool
		}{{ofFit: beyond, fails: true}, {ofPage: beyond, fails: true}, {like, beyond, true}, {beyond, like, false}} {
			m, err := regress.Fit(t.Context(), sine(300, 0), regress.Spec{Formula: "y ~ poly(x, 5)", Folds: folds, Test: c.ofFit})
			subject := plot.Subject{Model: m}
			if err == nil && !c.ofPage.IsZero() {
				subject.Test, err = m.Sample(t.Context(), c.ofPage, regress.SampleOptions{})
			}
			var page strings.Builder
			if err == nil {
				err = report.Write(t.Context(), &page, subject)
			}
			if err != nil {
				t.Fatal(err)
			}
			verdict := between(page.String(), `id="verdict"`, "</div>")
			if strings.Contains(verdict, "failed the test") != c.fails || strings.Contains(verdict, `class="card sound"`) == c.fails {
				t.Errorf("%d folds: %s", folds, verdict)
			}
		}
	}
}
