package inference

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/rowstest"
)

// sandwich returns the roots of the diagonal of factor·B(Σ s·sᵀ)B, where B is (XᵀWX)⁻¹ and s is each score.
func sandwich(exact numtest.Fit, scores []numtest.Vector, factor float64) []float64 {
	variances := make([]float64, len(exact.Coefficients))
	for _, score := range scores {
		for j, shift := range exact.Inverse.Times(score).Floats() {
			variances[j] += factor * shift * shift
		}
	}
	for j := range variances {
		variances[j] = math.Sqrt(variances[j])
	}
	return variances
}

func denseHC3(exact numtest.Fit) []float64 {
	var scores []numtest.Vector
	for r, residual := range exact.Residuals(exact.Coefficients) {
		x, w := exact.X[r], exact.Weights[r]
		leverage := w.Mul(x.Dot(exact.Inverse.Times(x)))
		score := numtest.Zeros(len(x))
		score.AddScaled(x, w.Mul(residual).Div(numtest.Of(1).Sub(leverage)))
		scores = append(scores, score)
	}
	return sandwich(exact, scores, 1)
}

func TestHC3EqualsTheDenseSandwich(t *testing.T) {
	data := numtest.Random(1, 600)
	for _, weights := range []string{"", "w"} {
		d := rowstest.Job{Source: rowstest.Source(data), Formula: "y ~ x + x^2 + z*g", Weights: weights}.Sum(t)
		exact := rowstest.Model(d, data).Plain().LeastSquares()
		got, err := HC3(t.Context(), d, d.Solve(nil))
		numtest.Must(t, err)
		numtest.AllNear(t, "HC3", got.StdErrors, denseHC3(exact), 1e-11)
		if got.DF != 592 || got.Tested != 7 || got.Kind != "hc3" || got.Covariance == nil {
			t.Errorf("got %+v", got)
		}
		bare, err := BareHC3(t.Context(), d, d.Solve(nil))
		numtest.Must(t, err)
		numtest.AllNear(t, "bare HC3", bare.StdErrors, got.StdErrors, 0)
	}
}

// A long table's meat is summed in float64, and again if that leaves too few digits, as where the baseline has next to no noise.
func TestHC3OfRoughSumsKeepsItsDigits(t *testing.T) {
	for _, noise := range []float64{1, 1e-5} {
		data := numtest.Random(1, 600)
		baseline := slices.Min(data.Levels["g"])
		for r, level := range data.Levels["g"] {
			if level == baseline {
				data.Numbers["y"][r] = noise * data.Numbers["u"][r]
			}
		}
		if noise == 1 {
			data.Numbers["z"][7] = 1e3 // whose leverage is near 1
		}
		for _, weights := range []string{"", "w"} {
			d := rowstest.Job{Source: rowstest.Source(data), Formula: "y ~ z*g", Weights: weights}.Sum(t)
			s := d.Solve(nil)
			s.Rough = true
			got, err := HC3(t.Context(), d, s)
			numtest.Must(t, err)
			numtest.AllNear(t, "HC3", got.StdErrors, denseHC3(rowstest.Model(d, data).Plain().LeastSquares()), 1e-10)
		}
	}
}

// refined returns the solution after the second pass that a fit of such rows makes.
func refined(t *testing.T, d *rows.Data, data numtest.Table) *linear.Solution {
	t.Helper()
	s := d.Solve(nil)
	refiner := s.NewRefiner()
	rowstest.Model(d, data).EachBlock(t, design.FittingExtended, func(block *design.Rows, _ []*design.Dictionary) { refiner.Add(block) })
	s.Refine(refiner, 1)
	return s
}

func TestAnErrorThatRoundingSwampsIsWithheld(t *testing.T) {
	for distance, withheld := range map[float64]bool{1e6: false, 1e12: true} {
		data := numtest.Random(5, 1000)
		for r := 600; r < 1000; r++ {
			data.Numbers["x"][r] += distance
			data.Numbers["z"][r] += distance
		}
		// One wild row all but determines the slope of w, and so outweighs the others in the meat.
		clear(data.Numbers["w"])
		data.Numbers["w"][700], data.Numbers["w"][701] = 1, 1e-3
		data.Numbers["y"][700] = 1e6
		d := rowstest.Job{Source: rowstest.Source(data), Formula: "y ~ x + z + w"}.Sum(t)
		want := denseHC3(rowstest.Model(d, data).Plain().LeastSquares())
		got, err := HC3(t.Context(), d, refined(t, d, data))
		numtest.Must(t, err)
		if slices.ContainsFunc(got.StdErrors, math.IsNaN) != withheld || (got.Warnings != nil) != withheld {
			t.Errorf("at a distance of %g, got %v and %q", distance, got.StdErrors, got.Warnings)
		}
		for j, stdError := range got.StdErrors {
			if !math.IsNaN(stdError) {
				numtest.Near(t, "an error that is given", stdError, want[j], 1e-3)
			}
		}
	}
}

func TestHC3GivesALoneRowThePooledVariance(t *testing.T) {
	// The residuals are −1, −1, 2 and 0, so the pooled variance is 6/2. The first mean has the variance 6/(2/3)²/9.
	d := rowstest.Job{Source: rowstest.Text("y,g\n1,a\n1,a\n4,a\n9,b\n"), Formula: "y ~ g"}.Sum(t)
	got, err := HC3(t.Context(), d, d.Solve(nil))
	numtest.Must(t, err)
	numtest.AllNear(t, "HC3", got.StdErrors, []float64{math.Sqrt(1.5), math.Sqrt(1.5 + 3)}, 1e-14)
}

func clustered(t *testing.T, data numtest.Table, formula, cluster string) (*rows.Data, Errors) {
	t.Helper()
	job := rowstest.Job{Source: rowstest.Source(data), Formula: formula, Weights: "w", Request: clusteredBy(cluster)}
	d := job.Sum(t)
	got, err := clusteredErrors(t, d)
	numtest.Must(t, err)
	return d, got
}

func TestClusteredErrorsEqualTheDenseSandwich(t *testing.T) {
	data := numtest.Random(2, 600)
	for _, c := range []struct {
		formula, cluster string
		clusters         float64
		counted          float64 // the coefficients that are not nested in the clusters
		withheld         []string
		warnings         int
	}{
		{"y ~ x + z*g", "id", 70, 7, nil, 0},
		{"y ~ x + z", "h", 4, 3, nil, 1},
		{"y ~ x + z + h", "h", 4, 3, []string{"(Intercept)", "h[h01]", "h[h02]", "h[h03]"}, 2},
	} {
		d, got := clustered(t, data, c.formula, c.cluster)
		exact := rowstest.Model(d, data).Plain().LeastSquares()
		scores := map[string]numtest.Vector{}
		for r, residual := range exact.Residuals(exact.Coefficients) {
			cluster := data.Levels[c.cluster][r]
			if scores[cluster] == nil {
				scores[cluster] = numtest.Zeros(d.Layout.Width())
			}
			scores[cluster].AddScaled(exact.X[r], exact.Weights[r].Mul(residual))
		}
		factor := c.clusters / (c.clusters - 1) * 599 / (600 - c.counted)
		want := sandwich(exact, slices.Collect(maps.Values(scores)), factor)
		for j, name := range d.Layout.Names() {
			if !slices.Contains(c.withheld, name) {
				numtest.Near(t, c.formula+", "+name, got.StdErrors[j], want[j], 1e-10)
			} else if !math.IsNaN(got.StdErrors[j]) {
				t.Errorf("%s: %s has the error %v", c.formula, name, got.StdErrors[j])
			}
		}
		if got.DF != c.clusters-1 || len(got.Warnings) != c.warnings {
			t.Errorf("%s: got %v degrees of freedom, and the warnings %q", c.formula, got.DF, got.Warnings)
		}
	}
}

func TestWhatRestsOnOneClusterHasNoError(t *testing.T) {
	data := numtest.Random(3, 30_000) // several pieces, whose threads number the clusters differently
	data.Derive("treated", func(r int) float64 {
		if data.Levels["id"][r] == "id05" {
			return data.Numbers["u"][r]
		}
		return 0
	})
	for _, id := range data.Levels["id"] {
		first, last := "b", "a"
		if id == "id05" {
			first, last = "a", "z"
		} else if id > "id40" {
			first, last = "c", "b"
		}
		data.Levels["first"] = append(data.Levels["first"], first)
		data.Levels["last"] = append(data.Levels["last"], last)
	}
	text := rowstest.CSV(data, "y", "x", "treated", "first", "last", "id")
	for formula, want := range map[string][]string{
		"y ~ x + treated": {"treated"},
		"y ~ x + last":    {"last[z]"},
		"y ~ x + first":   {"(Intercept)", "first[b]", "first[c]"},
	} {
		d := rowstest.Job{Source: rowstest.Text(text), Formula: formula, Threads: 3, Request: clusteredBy("id")}.Sum(t)
		got, err := clusteredErrors(t, d)
		numtest.Must(t, err)
		var withheld []string
		for j, name := range d.Layout.Names() {
			if math.IsNaN(got.StdErrors[j]) {
				withheld = append(withheld, name)
			}
		}
		if !slices.Equal(withheld, want) {
			t.Errorf("%s: got no error for %q, want none for %q", formula, withheld, want)
		}
	}
}

func TestOneClusterIsRefused(t *testing.T) {
	job := rowstest.Job{Source: rowstest.Text("y,x,c\n1,1,a\n3,2,a\n2,4,a\n"), Formula: "y ~ x", Request: clusteredBy("c")}
	d := job.Sum(t)
	if _, err := clusteredErrors(t, d); err == nil || !strings.Contains(err.Error(), "only one value") {
		t.Errorf("got %v", err)
	}
}

func clusteredBy(column string) rows.Request {
	return rows.Request{Related: rows.Related{Clusters: []string{column}}}
}

func clusteredErrors(t *testing.T, d *rows.Data) (Errors, error) {
	return Regression{Data: d, Solution: d.Solve(nil)}.clustered(t.Context())
}
