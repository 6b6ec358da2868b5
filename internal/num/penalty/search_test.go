package penalty

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows/fold"
)

func splits() []fold.Split { return fold.ByRemainder(folds, false).Splits(nil, folds) }

func weightOf(p numtest.Plain) (sum float64) {
	for _, weight := range p.Weights.Floats() {
		sum += weight
	}
	return sum
}

// crossValidated returns the held-out RMSE of the coefficients that fit gives for each set of training folds.
func (e example) crossValidated(fit func(train fold.Set) numtest.Vector) float64 {
	var squares float64
	for _, split := range splits() {
		held := rowsIn(e.Model, split.Held).Plain()
		squares += held.Squares(held.Residuals(fit(split.Train)))
	}
	return math.Sqrt(squares / weightOf(e.Plain()))
}

// bestStep checks that a path falls, and that its lowest error was chosen.
func bestStep(t *testing.T, choice Choice) Step {
	t.Helper()
	falling := func(a, b Step) int { return cmp.Compare(b.Ridge+b.Lasso, a.Ridge+a.Lasso) }
	best := slices.MinFunc(choice.Path, func(a, b Step) int { return cmp.Compare(a.RMSE, b.RMSE) })
	if !slices.IsSortedFunc(choice.Path, falling) || choice.Penalty != best.Penalty {
		t.Errorf("chose %+v from %+v", choice.Penalty, choice.Path)
	}
	return best
}

func TestRidgePathIsCrossValidated(t *testing.T) {
	eachForm(t, func(t *testing.T, e example) {
		choice, err := Search{AutoRidge: true, Threads: 2}.Choose(t.Context(), e.data, nil, splits())
		numtest.Must(t, err)
		for _, step := range []Step{choice.Path[20], bestStep(t, choice)} {
			want := e.crossValidated(func(train fold.Set) numtest.Vector {
				plain := rowsIn(e.Model, train).Plain()
				return plain.Ridge(step.Ridge, e.scales(plain)).Coefficients
			})
			numtest.Near(t, "RMSE", step.RMSE, want, 1e-6)
		}
	})
}

func TestLassoPathIsCrossValidated(t *testing.T) {
	eachForm(t, func(t *testing.T, e example) {
		choice, err := Search{AutoLasso: true, Threads: 2}.Choose(t.Context(), e.data, nil, splits())
		numtest.Must(t, err)
		numtest.Near(t, "the first penalty", choice.Path[0].Lasso, e.lassoCeiling(), 1e-10)
		for _, step := range []Step{choice.Path[20], bestStep(t, choice)} {
			want := e.crossValidated(func(train fold.Set) numtest.Vector {
				share := weightOf(rowsIn(e.Model, train).Plain()) / weightOf(e.Plain())
				fit, err := Solve(t.Context(), e.data, train, Penalty{Lasso: share * step.Lasso})
				numtest.Must(t, err)
				return numtest.VectorOf(fit.Estimates)
			})
			numtest.Near(t, "RMSE", step.RMSE, want, 5e-3) // a path is solved only well enough to rank its steps
		}
	})
}

func TestWithNoSplitsTheCriterionIsGCV(t *testing.T) {
	eachForm(t, func(t *testing.T, e example) {
		train := fold.Set{true, true, false}
		choice, err := Search{AutoRidge: true}.Choose(t.Context(), e.data, train, nil)
		numtest.Must(t, err)
		best := bestStep(t, choice)
		plain := rowsIn(e.Model, train).Plain()
		fit := plain.Ridge(best.Ridge, e.scales(plain))
		n := float64(len(plain.Y))
		numtest.Near(t, "RMSE", best.RMSE, math.Sqrt(fit.SSE/weightOf(plain))*n/(n-1-1.4*(fit.Parameters-1)), 1e-6)

		if _, err := (Search{AutoRidge: true}).Choose(t.Context(), e.data, nil, nil); err == nil {
			t.Error("all the rows, with no splits, gave a choice")
		}
	})
}

// With so many levels, a path solves each penalty by elimination, and does not reduce the matrix.
func TestRidgePathOnManyLevels(t *testing.T) {
	table := numtest.Random(7, 480)
	for r := range table.Rows {
		table.Levels["id"][r] = fmt.Sprint("id", r%240)
	}
	m := numtest.NewModel(t, table, "y ~ z + id", "")
	p := momentsOf(t, m, true).problem(nil)
	w := make([]float64, len(p.live))
	slopes := p.ridge()(w, 40)
	plain := m.Plain()
	want := plain.Ridge(40, plain.SDs())
	numtest.AllNear(t, "estimates", p.fitOf(w, slopes).Estimates, want.Coefficients.Floats(), 1e-11)
	numtest.Near(t, "slopes", slopes, want.Parameters-1, 1e-12)
}

func TestSearchPrefersNoPenaltyWhereAPathCannotReachIt(t *testing.T) {
	table := numtest.Random(8, 90)
	z, u := table.Numbers["z"], table.Numbers["u"]
	table.Derive("year", func(r int) float64 { return 2000 + z[r] })
	table.Derive("y", func(r int) float64 { return math.Pow(z[r], 4) + u[r]/100 })
	m := numtest.NewModel(t, table, "y ~ poly(year, 4)", "")
	choice, err := Search{AutoRidge: true}.Choose(t.Context(), momentsOf(t, m, true), nil, splits())
	if err != nil || choice.Penalty != (Penalty{}) {
		t.Errorf("chose %+v, %v", choice.Penalty, err)
	}
}

func TestTraceFollowsTheLargestCoefficients(t *testing.T) {
	m := numtest.NewModel(t, numtest.Random(9, 100), "y ~ u + z + x", "w")
	path := []Step{{Penalty: Penalty{Ridge: 500}}, {Penalty: Penalty{Ridge: 5}}}
	columns, traces := Trace(t.Context(), momentsOf(t, m, true), path, 2)
	if !slices.Equal(columns, []int{3, 2}) {
		t.Fatalf("got the columns %v, want those of x and z", columns)
	}
	plain := m.Plain()
	sds := plain.SDs()
	for k, step := range path {
		want := plain.Ridge(step.Ridge, sds).Coefficients.Floats()
		for i, j := range columns {
			numtest.Near(t, "standardised coefficient", traces[i][k], want[j]*sds[j], 1e-12)
		}
	}
}
