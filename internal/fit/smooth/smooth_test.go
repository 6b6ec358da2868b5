package smooth

import (
	"math"
	"runtime"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/fittest"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/numtest"
)

// The sums keep a category of 64 levels or more as a diagonal, and the search does so for the largest random intercept.
func TestTheCovarianceIsTheInverseOfThePenalisedSums(t *testing.T) {
	for _, groups := range []int{20, 70} {
		data := fittest.Random(400, fittest.Plane)
		for r := range data["y"] {
			data["g"], data["h"] = append(data["g"], float64(r%groups)), append(data["h"], float64(r%3))
			data["y"][r] += math.Sin(float64(r%groups)) + float64(r%3)
		}
		setup := fittest.Setup{Formula: "y ~ x + (1 | h) + (1 | g)", Weights: "w"}
		run := setup.Fit(t, data.Source(), fit.Registry{Kind}, fit.Options{Smooths: true})
		m, l := run.Result.Fitted.(*model), run.Data.Layout
		sums, width := run.Data.Moments.System(nil), l.Width()
		precision := mat.NewDense(width, width, nil)
		precision.Apply(func(i, j int, _ float64) float64 { return sums.At(i, j) / m.Variance }, precision)
		for k, s := range l.Smooths {
			sd := run.Result.Summary.Smooths[k].SD * l.TargetFrame().Scale()
			for j := l.Starts[s.From]; j < l.Starts[s.To]; j++ {
				precision.Set(j, j, precision.At(j, j)+1/(sd*sd))
			}
		}
		var want mat.Dense
		numtest.Must(t, want.Inverse(precision))
		for j := range width {
			got := m.Parameters().Covariance.Times(linear.Only(j)).Hi
			if !mat.EqualApprox(mat.NewVecDense(width, got), want.ColView(j), 1e-12) {
				t.Fatalf("with %d groups, column %d of the covariance is %v", groups, j, got)
			}
		}
	}
}

func TestFaultyParametersAreRefused(t *testing.T) {
	source := fittest.Random(100, fittest.Plane).Source()
	run := fittest.Setup{Formula: "y ~ z + s(x)"}.Fit(t, source, fit.Registry{Kind}, fit.Options{Smooths: true})
	_, saved, err := run.Result.Save()
	numtest.Must(t, err)
	for sound, faulty := range map[string]string{`"means":[`: `"means":[0,`, `"variance":`: `"variance":-`, `"moments":`: `"lost":`} {
		if _, err := load(run.Data.Layout, []byte(strings.Replace(string(saved), sound, faulty, 1))); err == nil {
			t.Errorf("parameters with %s were loaded", faulty)
		}
	}
}

func TestALevelForEachRowCostsTheCovarianceNothing(t *testing.T) {
	const rows, mostBytes = 2000, 8 * 2000 * 2000 // one dense matrix
	data := fittest.Random(rows, fittest.Plane)
	for r := range data["y"] {
		data["id"], data["g"] = append(data["id"], float64(r)), append(data["g"], float64(r%7))
		data["y"][r] += math.Sin(float64(r % 7))
	}
	fitted := func(formula string) *model {
		return fittest.Setup{Formula: formula}.Fit(t, data.Source(), fit.Registry{Kind}, fit.Options{Smooths: true}).Result.Fitted.(*model)
	}
	for _, formula := range []string{"y ~ z + s(x)", "y ~ x + (1 | g)"} {
		without, with := fitted(formula), fitted(formula+" + (1 | id)")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		covariance := with.Parameters().Covariance
		runtime.ReadMemStats(&after)
		if bytes := after.TotalAlloc - before.TotalAlloc; bytes > mostBytes {
			t.Errorf("%s: the covariance took %d bytes", formula, bytes)
		}
		width := without.Layout.Width()
		for j := range width {
			want := mat.NewVecDense(with.Layout.Width(), nil)
			copy(want.RawVector().Data, without.Parameters().Covariance.Times(linear.Only(j)).Hi)
			if got := covariance.Times(linear.Only(j)).Hi; !mat.EqualApprox(mat.NewVecDense(len(got), got), want, 1e-8) {
				t.Fatalf("%s: column %d of the covariance starts %v", formula, j, got[:width])
			}
		}
		if got := covariance.StdError(linear.Only(width)); !(got < 1e-30) {
			t.Errorf("%s: a level has the error %v", formula, got)
		}
	}
}

func TestFarTooManyCurvesAreRefusedAtOnce(t *testing.T) {
	for extra, refused := range []bool{false, true} {
		curves := []*term{{coordinates: make([]coordinate, 2*linear.MaxColumns)}, {coordinates: make([]coordinate, extra)}}
		if err := checkCurves(curves); (err != nil) != refused {
			t.Errorf("%d past the limit gave the error %v", extra, err)
		}
	}
}
