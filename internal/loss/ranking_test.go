package loss

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/num/numtest"
)

func TestAUCIsTheAreaUnderTheCurveOnBothSidesOfTheBound(t *testing.T) {
	for _, c := range []struct {
		rows            int
		grid, tolerance float64
	}{{2000, 20, 1e-12}, {2000, 1e15, 1e-12}, {3 * mostRanks, 1e15, 1e-6}} {
		rng := rand.New(rand.NewPCG(1, 2))
		var total Errors
		var predicted, weights []float64
		var events []bool
		for range c.rows / 500 {
			actual := make([]float64, 500)
			for r := range actual {
				p := math.Round(c.grid*rng.Float64()) / c.grid
				actual[r] = math.Floor(p + rng.Float64())
				predicted, weights = append(predicted, p), append(weights, 1+rng.Float64())
				events = append(events, actual[r] == 1)
			}
			var own Errors
			own.Add(Squared, actual, predicted[len(predicted)-500:], weights[len(weights)-500:])
			own.Rank(actual, predicted[len(predicted)-500:], weights[len(weights)-500:])
			total.Merge(own)
		}
		stat.SortWeightedLabeled(predicted, events, weights)
		hits, alarms, _ := stat.ROC(nil, predicted, events, weights)
		numtest.Near(t, "the AUC", total.AUC(), integrate.Trapezoidal(alarms, hits), c.tolerance)
	}
}
