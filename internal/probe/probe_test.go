package probe_test

import (
	"math"
	"slices"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// crossed fits y = 1 + 2a + 3ab on a from 0 to 4, and b from 0 to 1.
func crossed(t *testing.T) (*model.Model, *summary.Sample) {
	t.Helper()
	var x [][]float64
	var y []float64
	for i := range 10 {
		a, b := float64(i/2), float64(i%2)
		x = append(x, []float64{a, b})
		y = append(y, 1+2*a+3*a*b)
	}
	source := table.Rows(x, []string{"a", "b"}, table.Numbers("y", y))
	m, err := regress.Fit(t.Context(), source, regress.Spec{Formula: "y ~ a * b"})
	if err != nil {
		t.Fatal(err)
	}
	sample, err := m.Sample(t.Context(), source, regress.SampleOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return probe.ModelOf(m), sample
}

func near(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestLine(t *testing.T) {
	m, sample := crossed(t)
	line := probe.Line{Model: m, At: []float64{0, 1}, Input: 0, X: probe.Steps(0, 4, 3)}
	near(t, "the curve", line.Curve(0).Values, 1, 11, 21)
	rows := []summary.Point{{Row: summary.Row{Residual: 1}}, {}, {Row: summary.Row{Residual: -1}}}
	near(t, "with residuals", line.Plus(rows), 2, 11, 20)
	near(t, "the typical row", probe.TypicalRow(m, sample), 2, 1)
}

func TestCohort(t *testing.T) {
	cohort := probe.NewCohort(crossed(t))
	trace := cohort.Trace(0, []float64{0, 2})
	if !cohort.Interacts(0) || trace.Input != 1 || !slices.Equal(trace.Names, []string{"0", "1"}) {
		t.Fatalf("the effect of a is split by %+v, want b", trace.Split)
	}
	near(t, "the overall effect", trace.Overall, 1, 8)
	near(t, "the effect in each group", slices.Concat(trace.Curves...), 1, 5, 1, 11)
	near(t, "across b = 1", cohort.Across(0, []float64{0, 2}, 1, 1, 0.5), 1.5, 11.5)
	// Each row moves by ±1.5a as b takes its two values, and the mean of a² is 6.
	near(t, "the strength of b", []float64{cohort.Strength(1)}, 1.5*math.Sqrt(6))
}

func TestLoss(t *testing.T) {
	m, _ := crossed(t)
	sse, least := probe.Loss(m)
	near(t, "the least coefficients", least, 1, 2, 0, 3)
	near(t, "the loss with the intercept 1 too high", []float64{sse([]float64{2, 2, 0, 3})}, 10)
	changes, _ := probe.Changes(m)
	near(t, "the spread of a, and the step of b", changes[1:3], math.Sqrt2, 1)
}
