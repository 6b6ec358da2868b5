package sgd

import (
	"testing"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/fittest"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/table"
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

// The slopes of seventy levels are stored by their cell, and those of three as plain columns.
func TestEachSolverReachesTheOptimumOfManyLevels(t *testing.T) {
	data := numtest.Random(4, 600)
	source := fittest.Table(data.Numbers).Source(table.Strings("id", data.Levels["id"]), table.Strings("g", data.Levels["g"]))
	for _, formula := range []string{"y ~ x*id + z", "y ~ id + id:x", "y ~ x*g + z"} {
		m := numtest.NewModel(t, data, formula, "")
		plain := m.Plain()
		for ridge, want := range map[float64]numtest.Fit{0: plain.LeastSquares(), 7: plain.Ridge(7, plain.SDs())} {
			for _, solver := range []string{"gd", "sgd", "adam", "lbfgs"} {
				options := fit.Options{Solver: solver, Ridge: fit.Fixed(ridge)}
				run := fittest.Setup{Formula: formula}.Fit(t, source, fit.Registry{Kind}, options)
				numtest.AllNear(t, formula+" "+solver, run.Estimates(), want.Coefficients.Floats(), 1e-4)
			}
		}
	}
}
