package sgd

import (
	"testing"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/fittest"
	"github.com/regress/regress/internal/num/numtest"
)

func TestEachSolverReachesTheOptimum(t *testing.T) {
	data := fittest.Random(60, fittest.Plane)
	for _, solver := range []string{"gd", "sgd", "adam", "lbfgs"} {
		for _, ridge := range []float64{0, 7} {
			run := fittest.Setup{}.Fit(t, data.Source(), fit.Registry{Kind}, fit.Options{Solver: solver, Ridge: fit.Fixed(ridge), NoScale: true})
			numtest.AllNear(t, solver, run.Estimates(), data.Regress(t, "", ridge).Coefficients, 1e-4)
			if run.Estimator.Needs().Merges() || !run.Result.Settled.Needs().Merges() {
				t.Errorf("%s should need the rows, and settle on the exact solver", solver)
			}
			run.CheckContract(t, Kind, data, `{"stable_coefficients":[1,2,3]}`)
		}
	}
}
