package linear

import (
	"math"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/numtest"
)

func TestResidualsAndLeverages(t *testing.T) {
	eachModel(t, func(t *testing.T, m numtest.Model) {
		s := Solve(system(t, m), 1)
		assertResiduals(t, m, s)
		if s.elimination.size() > 0 { // with no block, so many levels take the route by rows
			assertResiduals(t, m, Solve(system(t, m).InOrder(), 1))
		}
	})
}

func assertResiduals(t *testing.T, m numtest.Model, s *Solution) {
	t.Helper()
	residuals := s.Residuals()()
	var got, free []float64
	m.EachBlock(t, design.FittingExtended, func(rows *design.Rows, _ []*design.Dictionary) {
		for _, framed := range residuals.Of(rows) {
			got = append(got, framed/m.Layout.TargetFrame().Scale())
		}
		free = append(free, residuals.OneMinusLeverage(rows)...)
	})
	want := m.Plain().LeastSquares()
	numtest.AllNear(t, "residuals", got, want.Residuals(want.Coefficients).Floats(), 1e-14)
	for r := 0; r < len(free); r += 13 {
		leverage := want.X[r].Dot(want.Inverse.Times(want.X[r])).Mul(want.Weights[r])
		numtest.Near(t, "1 − leverage", free[r], numtest.Of(1).Sub(leverage).Float(), 1e-12)
	}
}

func TestLeveragesNearOneKeepTheirDigits(t *testing.T) {
	data := numtest.Random(8, 300)
	data.Levels["id"][0] = "lone"
	data.Numbers["z"][1] = 1e7
	m := numtest.NewModel(t, data, "y ~ z + id", "w")
	want := m.Plain().LeastSquares()
	leverage := want.X[1].Dot(want.Inverse.Times(want.X[1])).Mul(want.Weights[1])
	residuals := Solve(system(t, m), 1).Residuals()()
	m.EachBlock(t, design.FittingExtended, func(rows *design.Rows, _ []*design.Dictionary) {
		free := residuals.OneMinusLeverage(rows)
		numtest.Near(t, "a level's only row", free[0], 0, 0)
		numtest.Near(t, "a far row", free[1], numtest.Of(1).Sub(leverage).Float(), 1e-13)
	})
}

func TestInflationComesFromTheRegressionOnTheOthers(t *testing.T) {
	data := numtest.Random(9, 100)
	m := numtest.NewModel(t, data, "y ~ poly(x, 2) + z", "w")
	got := Solve(system(t, m), 1).Inflation(system(t, m))
	data.Numbers["y"] = data.Numbers["x"]
	total := numtest.NewModel(t, data, "y ~ 1", "w").Plain().LeastSquares().SSE
	unexplained := numtest.NewModel(t, data, "y ~ poly(x, 2) + z", "w").Plain("x").LeastSquares().SSE
	numtest.Near(t, "the inflation of x", got[1], total/unexplained, 1e-13)
	if !math.IsNaN(got[0]) {
		t.Errorf("the intercept has an inflation of %g", got[0])
	}
}
