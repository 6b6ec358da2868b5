package inference

import (
	"math"
	"testing"

	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows/rowstest"
	"github.com/regress/regress/summary"
)

func TestTestsFollowStudentsT(t *testing.T) {
	// With 2 degrees of freedom, P(|T| < t) is t/√(2 + t²).
	e := Errors{StdErrors: []float64{2, 0}, DF: 2}
	tests := e.Tests([]float64{6, 1}, 0.8)
	reach := 2 * 0.8 * math.Sqrt(2/(1-0.64))
	got := []float64{tests[0].T, tests[0].P, tests[0].Low, tests[0].High}
	numtest.AllNear(t, "the test", got, []float64{3, 1 - 3/math.Sqrt(11), 6 - reach, 6 + reach}, 1e-12)
	if !math.IsNaN(tests[1].T) {
		t.Errorf("an error of 0 gave t = %v", tests[1].T)
	}
}

func TestInfluenceEqualsThatOfLeavingTheRowOut(t *testing.T) {
	const n, row = 30, 7
	data := numtest.Random(4, n)
	d := rowstest.Job{Source: rowstest.Source(data), Formula: "y ~ x + z", Weights: "w"}.Sum(t)
	model := rowstest.Model(d, data)
	with := model.Plain().LeastSquares()
	without := model.Where(func(r int) bool { return r != row }).Plain().LeastSquares()
	x, w := with.X[row], model.Weight(row)
	got := summary.Row{Residual: with.Residuals(with.Coefficients)[row].Float(), Leverage: w * x.Dot(with.Inverse.Times(x)).Float()}
	solution := d.Solve(nil)
	NewTheory(solution, solution.Statistics()).Influence(&got, w)

	miss := with.Residuals(without.Coefficients)[row].Float()
	variance := without.SSE / (n - 4) * (1/w + x.Dot(without.Inverse.Times(x)).Float())
	numtest.Near(t, "the studentised residual", got.Studentised, miss/math.Sqrt(variance), 1e-12)
	moved := with.X.Times(with.Coefficients)
	moved.AddScaled(with.X.Times(without.Coefficients), numtest.Of(-1))
	numtest.Near(t, "Cook's distance", got.Cook, with.Squares(moved)/(3*with.SSE/(n-3)), 1e-12)
}
