package acceptance

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

func panelFile(name string) table.Source { return table.File("testdata/panels/" + name) }

func coefficient(t *testing.T, s summary.Fit, term string) summary.Coefficient {
	t.Helper()
	j := slices.IndexFunc(s.Coefficients, func(c summary.Coefficient) bool { return c.Term == term })
	if j < 0 {
		t.Fatalf("there is no %s in %v", term, s.Coefficients)
	}
	return s.Coefficients[j]
}

// peerCase is what testdata/panels/make.R recorded of one fit.
type peerCase struct {
	File, Formula, SE, Weights string
	Rows                       int64
	Coefficients               []summary.Coefficient
	FirstStageF                []float64 `json:"first_stage_f"`
	RSquared                   float64   `json:"r_squared"`
	AdjRSquared                float64   `json:"adj_r_squared"`
	WithinRSquared             *float64  `json:"within_r_squared"`
}

func TestPanelsAgreeWithFixestAndSandwich(t *testing.T) {
	for _, want := range readJSON[[]peerCase](t, "testdata/panels/expected.json") {
		t.Run(strings.Join([]string{want.File, want.Formula, want.SE, want.Weights}, " "), func(t *testing.T) {
			s := fitSpec(t, panelFile(want.File), regress.Spec{Formula: want.Formula, StdErrors: want.SE, Weights: want.Weights}).Summary()
			estimated := slices.DeleteFunc(slices.Clone(s.Coefficients), func(c summary.Coefficient) bool { return math.IsNaN(c.Estimate) })
			if s.Rows != want.Rows || len(estimated) != len(want.Coefficients) {
				t.Fatalf("got %d rows and %d coefficients, want %d and %d", s.Rows, len(estimated), want.Rows, len(want.Coefficients))
			}
			for _, c := range want.Coefficients {
				got := coefficient(t, s, c.Term)
				near(t, c.Term, 1e-9, values(got.Estimate), c.Estimate)
				near(t, "the error of "+c.Term, 1e-7, values(got.StdError), c.StdError)
				near(t, "the log of p", 1e-5, values(math.Log(max(got.P, 1e-100))), math.Log(max(c.P, 1e-100)))
			}
			var tests []float64
			for _, first := range s.FirstStages {
				tests = append(tests, first.F)
			}
			near(t, "the first stages' F", 1e-7, tests, want.FirstStageF...)
			if want.WithinRSquared != nil {
				near(t, "R²", 1e-9, values(s.RSquared, s.AdjRSquared, *s.WithinRSquared), want.RSquared, want.AdjRSquared, *want.WithinRSquared)
			}
		})
	}
}
