package check

import (
	"math"
	"slices"
	"testing"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/fittest"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/summary"
)

func concerns(t *testing.T, data fittest.Table) (names []string) {
	t.Helper()
	run := fittest.Setup{}.Fit(t, data.Source(), kinds.All, fit.Options{})
	s := run.Result.Summary
	model.Summarise(&s, run.Data, run.Result, 0.95)
	subject := Subject{Data: run.Data, Fit: run.Result, Model: model.New(run.Data, run.Result)}
	numtest.Must(t, subject.Report(t.Context(), &s, true))
	for _, finding := range s.Checks.Findings {
		if finding.Concern {
			names = append(names, finding.Name)
		}
	}
	return names
}

func TestASoundFitIsQuiet(t *testing.T) {
	for _, n := range []int{20, 300, 10_000} {
		if names := concerns(t, fittest.Random(n, fittest.Plane)); names != nil {
			t.Errorf("%d rows raise %v", n, names)
		}
	}
}

func TestEachFaultIsFound(t *testing.T) {
	var drift float64
	faults := map[string]func(r int, x, z, y []float64){
		summary.Curvature: func(r int, x, _, y []float64) { y[r] += math.Abs(2 * x[r]) },
		summary.UnequalVariance: func(r int, x, z, y []float64) {
			mean := fittest.Plane(x[r], z[r], 0)
			y[r] = mean + (y[r]-mean)*(0.6+0.5*math.Tanh(mean-3))
		},
		summary.Autocorrelation: func(r int, x, z, y []float64) {
			y[r] += 0.8 * drift
			drift = y[r] - fittest.Plane(x[r], z[r], 0)
		},
		summary.Collinearity: func(r int, x, z, y []float64) {
			y[r] += z[r]
			z[r] = x[r] + math.Sin(float64(r))/1000
		},
		summary.Outlier: func(r int, x, z, y []float64) {
			if r == 7 {
				x[r], z[r] = 0, 0
				y[r] = 15
			}
		},
		summary.Influence: func(r int, x, _, _ []float64) {
			if r == 7 {
				x[r] = 15
			}
		},
		summary.StrayValue: func(r int, x, _, _ []float64) {
			if r%30 == 0 {
				x[r] = 9999
			}
		},
	}
	for name, spoil := range faults {
		data := fittest.Random(300, fittest.Plane)
		for r := range 300 {
			spoil(r, data["x"], data["z"], data["y"])
		}
		if names := concerns(t, data); !slices.Contains(names, name) {
			t.Errorf("%s raises %v", name, names)
		}
	}
}
