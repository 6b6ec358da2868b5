package ols

import (
	"math"
	"testing"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/fittest"
	"github.com/regress/regress/internal/num/numtest"
)

func TestWeightedFitIsTheTextbooks(t *testing.T) {
	data := fittest.Random(40, fittest.Plane)
	run := fittest.Setup{Weights: "w"}.Fit(t, data.Source(), fit.Registry{Kind}, fit.Options{})
	want := data.Regress(t, "w", 0)
	numtest.AllNear(t, "estimates", run.Estimates(), want.Coefficients, 1e-11)
	var sse float64
	for r, y := range data["y"] {
		residual := y - want.At(data["x"][r], data["z"][r])
		sse += data["w"][r] * residual * residual
	}
	for j, c := range run.Result.Summary.Coefficients {
		numtest.Near(t, c.Term, c.StdError, math.Sqrt(sse/37*want.Inverse.At(j, j)), 1e-10)
	}
	run.CheckContract(t, Kind, data, `{"stable_coefficients":[1,2,3]}`)
}

func TestRobustErrorsNeedAPassAndAreSaved(t *testing.T) {
	data := fittest.Random(40, fittest.Plane)
	run := fittest.Setup{}.Fit(t, data.Source(), fit.Registry{Kind}, fit.Options{StdErrors: "hc3"})
	if needs := run.Estimator.Needs(); needs.Merges() || needs.Because != "--se hc3" {
		t.Errorf("it needs %+v", needs)
	}
	run.CheckContract(t, Kind, data)
	if _, err := Kind.New(fit.Options{StdErrors: "hc9"}); err == nil {
		t.Error("hc9 was accepted")
	}
}

func TestAFitThatIsNotFinalHasNoTheory(t *testing.T) {
	run := fittest.Setup{}.Fit(t, fittest.Random(20, fittest.Plane).Source(), fit.Registry{Kind}, fit.Options{})
	result, err := run.Result.Settled.Fit(t.Context(), run.Data, fit.Job{})
	numtest.Must(t, err)
	if inferential, ok := result.Fitted.(fit.Inferential); !ok || inferential.Theory() != nil {
		t.Error("it has a theory without moments")
	}
}
