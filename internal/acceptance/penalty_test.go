package acceptance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

type penalisedAnswer struct {
	File, Formula string
	Ridge, Lasso  float64
	NoScale       bool `json:"no_scale"`
	Estimates     []float64
}

func TestPenaltiesAgreeWithPeers(t *testing.T) {
	glmnet := readJSON[struct{ Penalised []penalisedAnswer }](t, "testdata/r/flexible.json").Penalised
	for _, peer := range append(glmnet, readJSON[[]penalisedAnswer](t, "testdata/sklearn/penalised.json")...) {
		spec := regress.Spec{Formula: peer.Formula, Ridge: regress.Lambda(peer.Ridge), Lasso: regress.Lambda(peer.Lasso), NoScale: peer.NoScale}
		m := fitSpec(t, table.File(reference(t, "real/"+peer.File)), spec)
		near(t, fmt.Sprint(peer.File, peer.Ridge, peer.Lasso), 1e-7, m.Coefficients(), peer.Estimates...)
		if c := m.Summary().Coefficients[1]; !math.IsNaN(c.P) || !math.IsNaN(c.StdError) {
			t.Errorf("a penalised fit has p = %v", c.P)
		}
	}
}

func TestKnownPenalties(t *testing.T) {
	const csv = "x,y\n-1,98\n0,100\n1,102"
	for _, c := range []struct {
		spec regress.Spec
		want []float64
	}{
		{regress.Spec{Ridge: regress.Lambda(2), NoScale: true}, values(100, 1)},
		{regress.Spec{Ridge: regress.Lambda(3)}, values(100, 1)}, // standardised, Σx² is 3
		{regress.Spec{Lasso: regress.Lambda(1), NoScale: true}, values(100, 1.5)},
		{regress.Spec{Lasso: regress.Lambda(5), NoScale: true}, values(100, 0)},
		{regress.Spec{Formula: "y ~ 0 + x", Ridge: regress.Lambda(2), Lasso: regress.Lambda(1), NoScale: true}, values(0.75)},
	} {
		near(t, "coefficients", 1e-14, fitSpec(t, text(csv), c.spec).Coefficients(), c.want...)
	}
	constant := fitSpec(t, text("x,c,y\n-1,.1,98\n0,.1,100\n1,.1,102"), regress.Spec{Ridge: regress.Lambda(3)})
	near(t, "with a constant", 1e-14, constant.Coefficients(), 100, 1, nan)
}

func TestLessonRidge(t *testing.T) {
	test := table.File(reference(t, "lesson/dose_test.csv"))
	spec := regress.Spec{Formula: "y ~ poly(x, 12)", Ridge: regress.Lambda(0.00007), NoScale: true, Test: test}
	s := fitSpec(t, table.File(reference(t, "lesson/dose_train.csv")), spec).Summary()
	near(t, "J and test RMSE", 1e-9, values(s.SSE/2, s.Test.RMSE), 0.1511198945, 0.4008897913)
}

// sparse returns correlated columns in unlike units, of which the first three matter.
func sparse(n, p int, seed uint64) (x [][]float64, y []float64) {
	rng := rand.New(rand.NewPCG(seed, 7))
	for range n {
		row := make([]float64, p)
		common := rng.NormFloat64()
		response := rng.NormFloat64() / 2
		for j := range row {
			z := rng.NormFloat64() + common/2
			row[j] = z*float64(1+j%5) + float64(j)
			if j < 3 {
				response += 2 * z
			}
		}
		x = append(x, row)
		y = append(y, response)
	}
	return x, y
}

func rowsOf(x [][]float64, y []float64) table.Source {
	return table.Rows(x, nil, table.Numbers("y", y))
}

// TestOptimalityConditions checks the definition itself, for tall tables and for wide ones.
func TestOptimalityConditions(t *testing.T) {
	for _, shape := range [][2]int{{300, 20}, {30, 90}, {60, 700}} {
		x, y := sparse(shape[0], shape[1], 1)
		for _, penalty := range [][2]regress.Penalty{
			{{}, regress.Lambda(0.5)}, {regress.Lambda(4), {}}, {regress.Lambda(2), regress.Lambda(3)},
			{{}, regress.Auto()}, {regress.Auto(), {}}, {regress.Auto(), regress.Auto()}, {regress.Auto(), regress.Lambda(1)},
		} {
			if testing.Short() && shape[1] > 20 && penalty[0] == regress.Auto() {
				continue
			}
			m := fitSpec(t, rowsOf(x, y), regress.Spec{Formula: "y ~ .", Ridge: penalty[0], Lasso: penalty[1]})
			s := m.Summary()
			residuals := must(m.Predict(t.Context(), rowsOf(x, y), regress.PredictOptions{}))(t).Values
			for i := range residuals {
				residuals[i] = y[i] - residuals[i]
			}
			near(t, fmt.Sprint(shape, s.Ridge, s.Lasso, " mean residual"), 1e-9, values(stat.Mean(residuals, nil)), 0)
			near(t, "SSE", 1e-6, values(1+s.SSE), 1+stat.PopVariance(residuals, nil)*float64(len(y)))
			for j, c := range s.Coefficients[1:] {
				column := make([]float64, len(x))
				for i := range x {
					column[i] = x[i][j]
				}
				sd := stat.PopStdDev(column, nil)
				slope := stat.Covariance(column, residuals, nil)*float64(len(x)-1)/sd - s.Ridge*c.Estimate*sd
				miss := math.Abs(slope) - s.Lasso
				if c.Estimate != 0 {
					miss = math.Abs(slope - math.Copysign(s.Lasso, c.Estimate))
				}
				if miss > 1e-7 {
					t.Fatalf("%v, ridge %v, lasso %v: %s misses its condition by %g", shape, s.Ridge, s.Lasso, c.Term, miss)
				}
			}
		}
	}
}

func TestWideLassoFindsTheFewThatMatter(t *testing.T) {
	p := 20_000
	if testing.Short() {
		p = 2000
	}
	x, y := sparse(200, p, 2)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	m := fitSpec(t, rowsOf(x, y), regress.Spec{Formula: "y ~ .", Lasso: regress.Auto()})
	runtime.ReadMemStats(&after)
	if after.Sys-before.Sys > 1<<30 { // the square of the columns would take 3 GB
		t.Errorf("it took %d MB", (after.Sys-before.Sys)>>20)
	}
	near(t, "the three", 0.15, m.Coefficients()[1:4], 2, 1, 2.0/3)
	path := m.History().Path
	if m.Summary().Rank > 100 || !slices.Contains(path.Values, m.Summary().Lasso) || len(path.Terms[0].Standardised) != len(path.Values) {
		t.Errorf("%d coefficients are not 0, at a penalty of %v", m.Summary().Rank, m.Summary().Lasso)
	}
}

// coverage returns the share of new rows that a spec's 90% prediction intervals cover, over many tables.
func coverage(t *testing.T, spec regress.Spec, tables, rows int) float64 {
	t.Helper()
	var covered, all float64
	for seed := range tables {
		x, y := sparse(rows+200, 6, uint64(seed))
		for i := range y {
			y[i] += math.Exp(x[(i*7+3)%len(y)][0]) // skewed noise, which normal theory would misjudge
		}
		m := fitSpec(t, rowsOf(x[:rows], y[:rows]), spec)
		p := must(m.Predict(t.Context(), table.Rows(x[rows:], nil), regress.PredictOptions{Interval: regress.PredictionInterval, Level: 0.9}))(t)
		for i, actual := range y[rows:] {
			all++
			if p.Low[i] <= actual && actual <= p.High[i] {
				covered++
			}
		}
	}
	return covered / all
}

func TestPenalisedIntervalsCover(t *testing.T) {
	near(t, "coverage", 0.03, values(coverage(t, regress.Spec{Ridge: regress.Auto()}, 40, 80)), 0.9)
	ridge := fitSpec(t, text(base), regress.Spec{Ridge: regress.Lambda(1)})
	_, err := ridge.Predict(t.Context(), text(base), regress.PredictOptions{Interval: regress.ConfidenceInterval})
	fails(t, err, "PredictionInterval")
}

func TestAutoPenaltyOnOneFold(t *testing.T) {
	x, y := sparse(400, 6, 3)
	for _, spec := range []regress.Spec{
		{Folds: 2, Ridge: regress.Auto()}, {Folds: 2, Lasso: regress.Auto()}, {Folds: 2, Ridge: regress.Auto(), Lasso: regress.Auto()},
		{TimeOrdered: true, Ridge: regress.Auto()}, {TimeOrdered: true, Lasso: regress.Auto()},
	} {
		near(t, "the noise", 0.12, values(fitSpec(t, rowsOf(x, y), spec).Summary().CV.RMSE), 0.5)
	}
	x, y = sparse(120, 250, 3)
	if cv := fitSpec(t, rowsOf(x, y), regress.Spec{Folds: 2, Lasso: regress.Auto()}).Summary().CV; !(cv.RSquared > 0.9) {
		t.Errorf("a wide table has a held-out R² of %v", cv.RSquared)
	}
}

func TestPenaltiesOnThePowersOfAYear(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	csv := csvOf("x,y", 400, func(int) []float64 {
		u := 2*rng.Float64() - 1
		return values(2005+15*u, math.Cos(5*math.Acos(u))+rng.NormFloat64()/10) // a polynomial of degree 5
	})
	const formula = "y ~ poly(x, 5)"
	specs := []regress.Spec{{Ridge: regress.Auto(), Folds: 5}, {Lasso: regress.Auto(), Folds: 5}, {Ridge: regress.Auto(), Folds: 2}}
	for _, spec := range specs {
		spec.Formula = formula
		near(t, "the noise", 0.1, values(fitSpec(t, text(csv), spec).Summary().CV.RMSE), 0.1)
	}
	m := fitSpec(t, text(csv), regress.Spec{Formula: formula, Lasso: regress.Lambda(1e-12)})
	near(t, "a tiny lasso", 0.1, values(m.Summary().RMSE), 0.1)
	if !fitSpec(t, text(base), regress.Spec{Lasso: regress.Lambda(1e-14)}).Summary().Solver.Converged {
		t.Error("a tiny lasso on a line did not converge")
	}
}

// The levels of a large category have their own arithmetic, and must act as columns of 0 and 1 do.
func TestLassoOnManyLevels(t *testing.T) {
	const n, levels = 3000, 90
	rng := rand.New(rand.NewPCG(3, 3))
	for _, commonest := range []float64{0, 0.9} {
		x := make([][]float64, n)
		y := make([]float64, n)
		g := make([]string, n)
		weight := make([]float64, n)
		for i := range n {
			level := i % levels
			if i >= levels && rng.Float64() < commonest {
				level = 7
			}
			x[i] = make([]float64, levels+1)
			g[i] = fmt.Sprintf("g%02d", level)
			weight[i] = 1 + rng.Float64()
			x[i][level] = 1
			x[i][0] = float64(level%3) + rng.NormFloat64()
			x[i][levels] = 100 + rng.NormFloat64()
			y[i] = x[i][0] + x[i][levels] + float64(level%5) + rng.NormFloat64()
		}
		source := table.Rows(x, nil, table.Numbers("y", y), table.Strings("g", g), table.Numbers("w", weight))
		for _, spec := range []regress.Spec{
			{Lasso: regress.Lambda(30)}, {Lasso: regress.Lambda(0.01), Weights: "w"}, {Lasso: regress.Auto()},
			{Lasso: regress.Lambda(3), Ridge: regress.Lambda(20), NoScale: true},
		} {
			spec.Formula = "y ~ . - g - w"
			want := fitSpec(t, source, spec).Coefficients()
			spec.Formula = "y ~ x1 + x91 + g"
			m := fitSpec(t, source, spec)
			near(t, "coefficients", 1e-7, m.Coefficients(), slices.Concat(want[:2], want[levels+1:], want[2:levels+1])...)
			if !m.Summary().Solver.Converged {
				t.Error("the lasso did not converge")
			}
		}
	}
}
