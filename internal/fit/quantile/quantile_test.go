package quantile

import (
	"testing"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/fittest"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
)

func fitAt(t *testing.T, setup fittest.Setup, data fittest.Table, quantiles ...float64) fittest.Run {
	t.Helper()
	return setup.Fit(t, data.Source(), fit.Registry{Kind}, fit.Options{Quantiles: quantiles})
}

func TestMeetsTheContract(t *testing.T) {
	data := fittest.Random(200, fittest.Plane)
	fitAt(t, fittest.Setup{Weights: "w"}, data, 0.3).CheckContract(t, Kind, data,
		`{"stable_coefficients": [1, 2, 3], "quantile": 0.3}`, `{"stable_coefficients": [1, 2, 3], "quantile": 1}`)
}

func TestLearnsFromItsOwnFolds(t *testing.T) {
	data := fittest.Random(9000, fittest.Plane)
	data["fold"] = make([]float64, 9000)
	for r := range 3000 {
		data["fold"][3*r], data["y"][3*r] = 1, 1e6
	}
	run := fitAt(t, fittest.Setup{Folding: rows.Folding{Validate: true, Column: "fold"}}, data, 0.8)
	result, err := run.Estimator.Fit(t.Context(), run.Data, fit.Job{Train: fold.Set{true, false}})
	numtest.Must(t, err)
	alone := fitAt(t, fittest.Setup{}, data.Where(func(r int) bool { return r%3 != 0 }), 0.8)
	numtest.AllNear(t, "fitted values", run.Predict(t, result.Fitted)[1:3], alone.Predict(t, alone.Result.Fitted)[:2], 1e-9)
}

// So many searches take their passes in several batches.
func TestManyQuantilesAreEachTheirOwnFit(t *testing.T) {
	if testing.Short() {
		t.Skip("it fits some hundreds of quantiles")
	}
	data := fittest.Random(5000, fittest.Plane)
	var quantiles []float64
	for k := range mostQuantiles {
		quantiles = append(quantiles, float64(k+1)/100)
	}
	run := fitAt(t, fittest.Setup{}, data, quantiles...)
	each := run.Estimator.(fit.Several).Each()
	for _, k := range []int{0, 70, 98} {
		result, err := each[k].Fit(t.Context(), run.Data, fit.Job{Final: true})
		numtest.Must(t, err)
		got, want := result.Summary.Coefficients[1], fitAt(t, fittest.Setup{}, data, quantiles[k]).Result.Summary.Coefficients[1]
		numtest.AllNear(t, "a slope and its error", []float64{got.Estimate, got.StdError}, []float64{want.Estimate, want.StdError}, 0)
	}
}
