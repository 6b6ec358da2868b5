package linear

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/numtest"
)

// eachModel runs a test on models of every structure, with and without weights.
func eachModel(t *testing.T, test func(t *testing.T, m numtest.Model)) {
	t.Helper()
	for _, c := range []struct{ formula, weights string }{
		{"y ~ x", ""},
		{"y ~ poly(x, 5) + z", "w"},
		{"y ~ 0 + x + z", "w"},
		{"y ~ x*z + g*x + h", ""},
		{"y ~ z + id", ""},
		{"y ~ z + id + g + poly(x, 2)", "w"}, // a block with columns on both sides
		{"y ~ x*id + z", "w"},                // two layers, with a column between them
		{"y ~ id + id:x", ""},                // the baseline's slope stays outside
		{"y ~ x + z:id", ""},                 // slopes without their levels
	} {
		t.Run(c.formula, func(t *testing.T) { test(t, numtest.NewModel(t, numtest.Random(2, 530), c.formula, c.weights)) })
	}
}

func exactStdErrors(f numtest.Fit) (errors []float64) {
	variance := f.SSE / (float64(len(f.Y)) - f.Parameters)
	for j, row := range f.Inverse {
		errors = append(errors, math.Sqrt(variance*row[j].Float()))
	}
	return errors
}

func TestSolveAgreesWithExactArithmetic(t *testing.T) {
	eachModel(t, func(t *testing.T, m numtest.Model) {
		want := m.Plain().LeastSquares()
		sums := system(t, m)
		if hasBlock := sums.Gram.size() > 0; hasBlock != strings.Contains(m.Layout.Formula, "id") {
			t.Fatalf("the block is %v", sums.Gram.block)
		}
		for _, s := range []*Solution{Solve(sums.InOrder(), 1), Solve(sums, 1)} {
			numtest.AllNear(t, "estimates", s.Estimates, want.Coefficients.Floats(), 4e-16)
			numtest.AllNear(t, "standard errors", s.StdErrors(), exactStdErrors(want), 1e-14)
			numtest.Near(t, "SSE", s.Statistics().SSE, want.SSE, 4e-16)
			if s.Rank != m.Layout.Width() || s.NullVector() != nil || s.ErrorBound > 1e-16 {
				t.Errorf("rank %d of %d, with an error bound of %g", s.Rank, m.Layout.Width(), s.ErrorBound)
			}
		}
	})
}

func TestStatisticsFollowTheirDefinitions(t *testing.T) {
	data := numtest.Random(3, 100)
	m := numtest.NewModel(t, data, "y ~ x + z + g", "w")
	sse := m.Plain().LeastSquares().SSE
	total := numtest.NewModel(t, data, "y ~ 1", "w").Plain().LeastSquares().SSE
	const n, p = 100.0, 5.0
	var deviance float64
	for _, weight := range data.Numbers["w"] {
		deviance += math.Log(2*math.Pi*sse/n/weight) + 1
	}
	solution := Solve(system(t, m), 1)
	got := solution.Statistics()
	numtest.Near(t, "residual SD", got.ResidualSD, math.Sqrt(sse/(n-p)), 1e-14)
	numtest.Near(t, "R²", got.RSquared, 1-sse/total, 1e-14)
	numtest.Near(t, "adjusted R²", got.AdjRSquared, 1-sse/(n-p)/(total/(n-1)), 1e-14)
	numtest.Near(t, "F", got.F, (total-sse)/(p-1)/(sse/(n-p)), 1e-13)
	numtest.Near(t, "AIC", got.AIC, deviance+2*(p+1), 1e-13)
	numtest.Near(t, "BIC", got.BIC, deviance+math.Log(n)*(p+1), 1e-13)
	numtest.Near(t, "the SSE of given coefficients", system(t, m).Measure(solution.Stable, p).SSE, sse, 1e-14)
}

func TestErrorBoundCoversSumsInFloat64(t *testing.T) {
	for degree := 1; degree <= 8; degree++ {
		m := numtest.NewModel(t, numtest.Random(4, 300), fmt.Sprintf("y ~ poly(x, %d)", degree), "")
		s := Solve(sum(t, m, design.Fitting).System(m.Layout), 1)
		numtest.AllNear(t, m.Layout.Formula, s.Estimates, m.Plain().LeastSquares().Coefficients.Floats(), 10*s.ErrorBound)
		if s.ErrorBound > 1e-6 {
			t.Errorf("degree %d: the bound is %g", degree, s.ErrorBound)
		}
	}
}

func TestDependentColumnsAreLeftOut(t *testing.T) {
	data := numtest.Random(5, 300)
	x, z := data.Numbers["x"], data.Numbers["z"]
	data.Derive("both", func(r int) float64 { return x[r]/3 + z[r] }) // dependent but for its rounding
	data.Derive("constant", func(int) float64 { return 7 })
	data.Levels["same"] = data.Levels["g"]
	for _, c := range []struct {
		formula   string
		out       []string
		dependsOn []string // of the first that is left out
	}{
		{"y ~ x + z + both + u", []string{"both"}, []string{"x", "z"}},
		{"y ~ constant + x", []string{"constant"}, nil},
		{"y ~ x + z + both + both:w + w", []string{"both"}, []string{"x", "z"}}, // centring gives it a share in its product
		{"y ~ g + same", []string{"same[g01]", "same[g02]"}, []string{"g[g01]"}},
		{"y ~ z + id + odd", []string{"odd"}, oddLevels()},
		{"y ~ odd + z + id", []string{"odd"}, oddLevels()}, // the levels absorb it, though it comes first
	} {
		t.Run(c.formula, func(t *testing.T) {
			m := numtest.NewModel(t, data, c.formula, "w")
			names := m.Layout.Names()
			want := m.Plain(c.out...).LeastSquares().Coefficients.Floats()
			sums := system(t, m)
			for _, s := range []*Solution{Solve(sums.InOrder(), 1), Solve(sums, 1)} {
				var out, dependsOn []string
				for j, estimate := range s.Estimates {
					if math.IsNaN(estimate) {
						out = append(out, names[j])
					}
				}
				for _, j := range s.Dependence(slices.Index(names, c.out[0])) {
					dependsOn = append(dependsOn, names[j])
				}
				if !slices.Equal(out, c.out) || !slices.Equal(dependsOn, c.dependsOn) || s.Rank != len(want) {
					t.Fatalf("rank %d; left out %v, for %v", s.Rank, out, dependsOn)
				}
				numtest.AllNear(t, "the rest", slices.DeleteFunc(s.Estimates, math.IsNaN), want, 1e-14)
				assertNull(t, m, s.NullVector())
			}
		})
	}
}

func oddLevels() (names []string) {
	for id := 1; id < 70; id += 2 {
		names = append(names, fmt.Sprintf("id[id%02d]", id))
	}
	return names
}

func assertNull(t *testing.T, m numtest.Model, null []float64) {
	t.Helper()
	if !slices.ContainsFunc(null, func(x float64) bool { return math.Abs(x) > 0.1 }) {
		t.Fatalf("the null vector is %v", null)
	}
	vector := numtest.VectorOf(null)
	for r, row := range stableRows(t, m) {
		if value := vector.Dot(row).Float(); math.Abs(value) > 1e-13 {
			t.Fatalf("the null vector gives %g on row %d", value, r)
		}
	}
}

func TestNearlyDependentColumnIsKept(t *testing.T) {
	data := numtest.Random(6, 200)
	data.Derive("near", func(r int) float64 { return data.Numbers["z"][r] + 1e-11*data.Numbers["u"][r] })
	m := numtest.NewModel(t, data, "y ~ x + z + near", "w")
	want := m.Plain().LeastSquares()
	s := Solve(system(t, m), 1)
	numtest.AllNear(t, "estimates", s.Estimates, want.Coefficients.Floats(), 100*s.ErrorBound)
	if s.ErrorBound < 1e-12 {
		t.Fatalf("an error bound of %g leaves nothing to refine", s.ErrorBound)
	}

	refiner := s.NewRefiner()
	fork := refiner.Fork()
	m.EachBlock(t, design.FittingExtended, func(rows *design.Rows, _ []*design.Dictionary) { fork.Add(rows) })
	refiner.Take(fork)
	s.Refine(refiner, 1)
	numtest.AllNear(t, "refined estimates", s.Estimates, want.Coefficients.Floats(), 1e-13)
	numtest.AllNear(t, "refined standard errors", s.StdErrors(), exactStdErrors(want), 1e-13)
}

func TestLargeLaterRowsDoNotHideAColumnOfRoughOnes(t *testing.T) {
	data := numtest.Random(15, 200)
	z, u := data.Numbers["z"], data.Numbers["u"]
	isLater := func(r int) bool { return r >= 190 }
	data.Derive("near", func(r int) float64 { return z[r] + u[r] })
	m := numtest.NewModel(t, data, "y ~ z + near", "")
	for r := 190; r < 200; r++ { // so large that float64 sums of them could not tell the two columns apart
		z[r] *= 1e9
		data.Numbers["near"][r] = z[r]
	}
	rough := sum(t, m.Where(func(r int) bool { return !isLater(r) }), design.Fitting)
	saved := rough.With(sum(t, m.Where(isLater), design.FittingExtended)).Save(nil)
	all, err := saved.Load(m.Layout.Design, nil)
	numtest.Must(t, err)
	numtest.AllNear(t, "estimates", Solve(all.System(m.Layout), 1).Estimates, m.Plain().LeastSquares().Coefficients.Floats(), 1e-8)
}
func TestRankStopsAtTheRows(t *testing.T) {
	m := numtest.NewModel(t, numtest.Random(7, 3), "y ~ x + z + u + w", "")
	s := Solve(system(t, m), 1)
	numtest.AllNear(t, "estimates", s.Estimates[:3], m.Plain("u", "w").LeastSquares().Coefficients.Floats(), 1e-14)
	if got := s.Statistics(); s.Rank != 3 || got.SSE != 0 || !math.IsNaN(got.ResidualSD) {
		t.Errorf("rank %d, with %+v", s.Rank, got)
	}
}

// The matrix is large enough to be eliminated in batches, and on threads.
func TestSolveSymmetricRecoversAKnownSolution(t *testing.T) {
	const n = 260
	rng := rand.New(rand.NewPCG(1, 2))
	a := dd.NewMatrix(n, n)
	b, want := make([]float64, n), make([]float64, n)
	for i := range n {
		want[i] = float64(1 + rng.IntN(9))
		a.Row(i).Hi[i] = 3 * n
		b[i] += 3 * n * want[i]
		for j := range i {
			element := float64(rng.IntN(7) - 3)
			a.Row(i).Hi[j] = element
			b[i] += element * want[j]
			b[j] += element * want[i]
		}
	}
	one, _ := SolveSymmetric(a, b, 1)
	many, _ := SolveSymmetric(a, b, 4)
	if !slices.Equal(one.Hi, want) || !slices.Equal(many.Hi, want) || !slices.Equal(one.Lo, many.Lo) {
		t.Errorf("got %v on one thread and %v on four, want %v", one.Hi, many.Hi, want)
	}
}
