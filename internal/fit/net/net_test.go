package net

import (
	"math"
	"strings"
	"testing"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/fittest"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows"
)

func TestANetLearnsAKink(t *testing.T) {
	data := fittest.Random(200, func(x, z, _ float64) float64 { return 10 + math.Abs(x) + z })
	options := fit.Options{Hidden: []int{8}, Ridge: fit.Fixed(0.001), Bare: true}
	run := fittest.Setup{}.Fit(t, data.Source(), fit.Registry{Kind}, options)
	var sse float64
	for r, fitted := range run.Predict(t, run.Result.Fitted) {
		sse += (data["y"][r] - fitted) * (data["y"][r] - fitted)
	}
	numtest.Near(t, "SSE", run.Result.SSE, sse, 1e-8)
	if run.Result.RMSE > 0.1 { // a line leaves 0.6
		t.Errorf("the RMSE is %v", run.Result.RMSE)
	}
	if needs := run.Estimator.Needs(); !needs.Batches || needs.Folds != rows.NoFolds {
		t.Errorf("it needs %+v", needs)
	}
	again, err := run.Result.Settled.Fit(t.Context(), run.Data, fit.Job{})
	numtest.Must(t, err)
	numtest.Near(t, "the settled ridge", again.Summary.Ridge, 0.001, 1e-12)

	_, saved, err := run.Result.Save()
	numtest.Must(t, err)
	run.CheckContract(t, Kind, data, strings.Replace(string(saved), `"column":2`, `"column":9`, 1))
}
