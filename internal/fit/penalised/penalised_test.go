package penalised

import (
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/fittest"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows"
)

func TestRidgeSolvesItsNormalEquations(t *testing.T) {
	data := fittest.Random(40, fittest.Plane)
	run := fittest.Setup{}.Fit(t, data.Source(), fit.Registry{Kind}, fit.Options{Ridge: fit.Fixed(7), NoScale: true})
	numtest.AllNear(t, "estimates", run.Estimates(), data.Regress(t, "", 7).Coefficients, 1e-10)
	if needs := run.Estimator.Needs(); needs.Folds != rows.ForResiduals || !needs.Merges() {
		t.Errorf("it needs %+v", needs)
	}
	run.CheckContract(t, Kind, data, `{"stable_coefficients":[1,2]}`)
}

func TestALargeLassoLeavesTheMean(t *testing.T) {
	data := fittest.Random(40, fittest.Plane)
	run := fittest.Setup{}.Fit(t, data.Source(), fit.Registry{Kind}, fit.Options{Lasso: fit.Fixed(1e6)})
	numtest.AllNear(t, "estimates", run.Estimates(), []float64{stat.Mean(data["y"], nil), 0, 0}, 1e-12)
}

func TestSettledKeepsTheChosenPenalty(t *testing.T) {
	run := fittest.Setup{}.Fit(t, fittest.Random(40, fittest.Plane).Source(), fit.Registry{Kind}, fit.Options{Ridge: fit.Auto})
	if run.Estimator.Needs().Folds != rows.ForTuning || run.Result.Settled.Needs().Folds != rows.ForResiduals {
		t.Error("only the estimator that is not settled should search")
	}
	again, err := run.Result.Settled.Fit(t.Context(), run.Data, fit.Job{})
	numtest.Must(t, err)
	numtest.AllNear(t, "fitted values", run.Predict(t, again.Fitted), run.Predict(t, run.Result.Fitted), 1e-10)
}
