package loss

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows/rowstest"
)

func poisson(y, mu float64) float64 {
	if y == 0 {
		return 2 * mu
	}
	return 2 * (y*math.Log(y/mu) - (y - mu))
}

func deviance(actual, predicted, weights []float64) (sum float64) {
	for r, weight := range weights {
		sum += weight * poisson(actual[r], predicted[r])
	}
	return sum
}

// counts returns rows whose first few are all 0, and whose mean then drifts.
func counts(rng *rand.Rand) (actual, predicted, weights []float64) {
	for r := range 300 {
		actual = append(actual, float64(rng.IntN(1+r/20)))
		predicted = append(predicted, 0.1+float64(r)/40)
		weights = append(weights, 0.5+3*rng.Float64())
	}
	return actual, predicted, weights
}

// pooled adds the rows in runs of random length, and merges those in a random tree.
func pooled(rng *rand.Rand, loss Loss, actual, predicted, weights []float64) (e Errors) {
	if rng.IntN(4) == 0 || len(actual) < 10 {
		e.Add(loss, actual, predicted, weights)
		return e
	}
	cut := rng.IntN(len(actual) + 1)
	e.Merge(pooled(rng, loss, actual[cut:], predicted[cut:], weights[cut:]))
	e.Merge(pooled(rng, loss, actual[:cut], predicted[:cut], weights[:cut]))
	return e
}

func TestErrorsEqualPlainSumsInAnyGrouping(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	actual, predicted, weights := counts(rng)
	mean := func(term func(y, mu float64) float64) float64 {
		var sum, weight float64
		for r, w := range weights {
			sum += w * term(actual[r], predicted[r])
			weight += w
		}
		return sum / weight
	}
	centre := mean(func(y, _ float64) float64 { return y })
	explained := func(cost func(y, mu float64) float64) float64 {
		return 1 - mean(cost)/mean(func(y, _ float64) float64 { return cost(y, centre) })
	}
	square := func(y, mu float64) float64 { return (y - mu) * (y - mu) }
	absolute := func(y, mu float64) float64 { return math.Abs(y - mu) }
	for name, c := range map[string]struct {
		loss Loss
		cost func(y, mu float64) float64
	}{"squared": {Squared, square}, "Poisson": {deviance, poisson}} {
		want := []float64{300, math.Sqrt(mean(square)), mean(absolute), explained(square), math.Sqrt(mean(c.cost)), explained(c.cost)}
		for range 50 {
			e := pooled(rng, c.loss, actual, predicted, weights)
			score := e.Score()
			got := []float64{float64(score.Rows), score.RMSE, score.MAE, score.RSquared, e.RootMeanLoss(), e.Explained()}
			numtest.AllNear(t, name, got, want, 1e-12)
		}
	}
}

func TestErrorsNeitherOverflowNorUnderflow(t *testing.T) {
	for _, unit := range []float64{1e-300, 1, 1e300} {
		var e Errors
		e.Add(Squared, []float64{unit, 3 * unit}, []float64{2 * unit, 3 * unit}, nil)
		e.Add(Squared, []float64{5 * unit, 7 * unit}, []float64{5 * unit, 4 * unit}, nil)
		got := []float64{e.RMSE() / unit, e.MAE() / unit, e.RSquared(), e.Weight()}
		numtest.AllNear(t, fmt.Sprint("in units of ", unit), got, []float64{math.Sqrt(2.5), 1, 0.5, 4}, 1e-14)
	}
}

func TestAConstantResponseHasNothingToExplain(t *testing.T) {
	for _, loss := range []Loss{Squared, deviance} {
		var e Errors
		e.Add(loss, []float64{2, 2}, []float64{1, 3}, nil)
		if !math.IsNaN(e.Explained()) {
			t.Errorf("got %v", e.Explained())
		}
	}
}

func TestMomentsGiveTheErrorsOfTheirRows(t *testing.T) {
	data := numtest.Random(1, 100)
	d := rowstest.Job{Source: rowstest.Source(data), Formula: "y ~ x + g", Weights: "w"}.Sum(t)
	exact := rowstest.Model(d, data).Plain().LeastSquares()
	var want Errors
	want.Add(Squared, data.Numbers["y"], exact.X.Times(exact.Coefficients).Floats(), data.Numbers["w"])
	got := OfCombination(d.Moments.System(nil), d.Solve(nil).Stable)
	parts := func(e Errors) []float64 {
		return []float64{float64(e.Rows), e.Weight(), e.RMSE(), e.RSquared(), e.mean}
	}
	numtest.AllNear(t, "the errors", parts(got), parts(want), 1e-12)
}
