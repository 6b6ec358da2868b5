package robust

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/fittest"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/table"
)

var registry = fit.Registry{Ridge, Kind}

// contaminated is a plane, in which so many rows of each ten are wrong. Every other one of those is far out in x.
func contaminated(rows, bad int) fittest.Table {
	data := fittest.Random(rows, fittest.Plane)
	for r := range rows {
		switch {
		case r%10 >= bad:
		case r%2 == 0:
			data["y"][r] += 12
		default:
			data["x"][r] += 9
		}
	}
	return data
}

func weightedResiduals(data fittest.Table, b []float64) (residuals []float64) {
	for r, y := range data["y"] {
		residuals = append(residuals, math.Sqrt(data["w"][r])*(y-b[0]-b[1]*data["x"][r]-b[2]*data["z"][r]))
	}
	return residuals
}

// reweigh is the textbook's iteration, from some coefficients. It returns where that ends, and the scale there.
func reweigh(
	t *testing.T, data fittest.Table, b []float64, scaleOf func([]float64) float64, weight func(u float64) float64,
) ([]float64, float64) {
	for {
		residuals := weightedResiduals(data, b)
		scale := scaleOf(residuals)
		data["kept"] = nil
		for r, residual := range residuals {
			data["kept"] = append(data["kept"], data["w"][r]*weight(residual/scale))
		}
		next := data.Regress(t, "kept", 0).Coefficients
		if math.Abs(next[0]-b[0])+math.Abs(next[1]-b[1])+math.Abs(next[2]-b[2]) < 1e-10 {
			return next, scale
		}
		b = next
	}
}

func mad(residuals []float64) float64 {
	sizes := make([]float64, len(residuals))
	for r, residual := range residuals {
		sizes[r] = math.Abs(residual)
	}
	slices.Sort(sizes)
	return (sizes[(len(sizes)-1)/2] + sizes[len(sizes)/2]) / 2 / 0.6745
}

func bisquare(tuning float64) func(float64) float64 {
	return func(u float64) float64 { return math.Pow(max(1-u*u/tuning/tuning, 0), 2) }
}

func mScale(residuals []float64) float64 {
	low, high := 0.1, 10.0
	for range 40 {
		scale, total := (low+high)/2, 0.0
		for _, residual := range residuals {
			inside := max(1-residual*residual/(1.54764*scale*1.54764*scale), 0)
			total += 1 - inside*inside*inside
		}
		if total > float64(len(residuals)-3)/2 {
			low = scale
		} else {
			high = scale
		}
	}
	return low
}

// The lengths lie on both sides of the subsets' rows, the search's, the data's own sample and Huber's rehearsal.
func TestFitsAreTheTextbooksAtEveryLength(t *testing.T) {
	for _, rows := range []int{60, 900, 5000, 140_000} {
		if testing.Short() && rows > 1000 {
			continue
		}
		data := contaminated(rows, 2)
		setup, source := fittest.Setup{Weights: "w"}, data.Source()
		huber := setup.Fit(t, source, registry, fit.Options{Loss: fit.Huber})
		want, scale := reweigh(t, data, huber.Estimates(), mad, func(u float64) float64 { return min(1, 1.345/math.Abs(u)) })
		numtest.AllNear(t, "Huber's estimates", huber.Estimates(), want, 1e-8)
		numtest.Near(t, "Huber's scale", huber.Result.Summary.Robust.Scale, scale, 1e-8)
		if rows > 5000 {
			continue
		}
		mm := setup.Fit(t, source, registry, fit.Options{Loss: fit.MM})
		initial, scale := reweigh(t, data, []float64{3, 2, -1}, mScale, bisquare(1.54764))
		want, _ = reweigh(t, data, initial, func([]float64) float64 { return scale }, bisquare(4.685061))
		numtest.AllNear(t, "the MM-estimates", mm.Estimates(), want, 1e-8)
		numtest.Near(t, "their scale", mm.Result.Summary.Robust.Scale, scale, 1e-8)
	}
}

func TestMMHoldsWithTwoRowsInFiveWrong(t *testing.T) {
	data := fittest.Random(3000, func(x, z, noise float64) float64 { return fittest.Plane(x, z, noise/10) })
	for r := range 1200 { // a tight cluster of high leverage, at the head of the table
		data["x"][r], data["y"][r] = 8+data["x"][r]/10, -20
	}
	run := fittest.Setup{}.Fit(t, data.Source(), registry, fit.Options{Loss: fit.MM})
	numtest.AllNear(t, "the estimates", run.Estimates(), []float64{3, 2, -1}, 0.01)
	if got := run.Result.Summary.Robust.Outliers; got.Count < 1200 || got.Count > 1205 || len(got.Rows) != 1000 {
		t.Errorf("%d rows lost their weight, and %d are listed", got.Count, len(got.Rows))
	}
}

// A random sample would lack the rare levels, and a subset through a level's first row would keep that outlier.
func TestMMFindsEveryRareLevel(t *testing.T) {
	for _, levels := range []int{8, 70} {
		if testing.Short() && levels > 8 {
			continue
		}
		const rows = 20_000
		data := contaminated(rows, 1)
		names := slices.Repeat([]string{"common"}, rows)
		random := rand.New(rand.NewPCG(3, 4))
		for level := range levels {
			for r := 10 * (1 + 7*level); r < 10*(1+7*level)+5; r++ { // the first of the five is an outlier already
				names[r] = fmt.Sprintf("rare%02d", level)
				data["y"][r] = 3 + 2*data["x"][r] - data["z"][r] + 100 + random.NormFloat64()/10
			}
			data["y"][10*(1+7*level)] += 1000
		}
		setup := fittest.Setup{Formula: "y ~ x + z + g"}
		for _, options := range []fit.Options{{Loss: fit.MM}, {Loss: fit.Huber, StdErrors: "hc1"}, {Loss: fit.Huber}} {
			run := setup.Fit(t, data.Source(table.Strings("g", names)), registry, options)
			numtest.AllNear(t, options.Loss, run.Estimates()[3:], slices.Repeat([]float64{100}, levels), 0.01)
			for _, c := range run.Result.Summary.Coefficients {
				if !(c.StdError > 0 && c.StdError < 1) {
					t.Errorf("%s, %d levels: the error of %s is %v", options.Loss, levels, c.Term, c.StdError)
				}
			}
		}
	}
}

func TestADependentColumnChangesNothing(t *testing.T) {
	data := contaminated(200, 2)
	for _, loss := range []string{fit.Huber, fit.MM} {
		want := fittest.Setup{}.Fit(t, data.Source(), registry, fit.Options{Loss: loss}).Result.Summary.Coefficients
		setup := fittest.Setup{Formula: "y ~ x + I(2*x + 1) + z"}
		got := setup.Fit(t, data.Source(), registry, fit.Options{Loss: loss}).Result.Summary.Coefficients
		if !math.IsNaN(got[2].Estimate) {
			t.Errorf("%s: the dependent column has the estimate %v", loss, got[2].Estimate)
		}
		for j, c := range slices.Delete(got, 2, 3) {
			numtest.AllNear(t, loss, []float64{c.Estimate, c.StdError}, []float64{want[j].Estimate, want[j].StdError}, 1e-6)
		}
	}
}

func TestAChosenRidgeIsNotSwayedByOutliers(t *testing.T) {
	data := fittest.Random(200, fittest.Plane)
	data["y"][7] = 1e5
	run := fittest.Setup{}.Fit(t, data.Source(), registry, fit.Options{Loss: fit.Huber, Ridge: fit.Auto})
	numtest.AllNear(t, "the estimates", run.Estimates(), []float64{3, 2, -1}, 0.15)
}

func TestContract(t *testing.T) {
	data := contaminated(100, 2)
	for _, o := range []fit.Options{{Loss: fit.Huber}, {Loss: fit.MM}, {Loss: fit.Huber, Ridge: fit.Fixed(2)}} {
		fittest.Setup{Weights: "w"}.Fit(t, data.Source(), registry, o).CheckContract(t, registry.For(o), data, `{"loss": "other"}`)
	}
}
