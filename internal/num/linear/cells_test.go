package linear

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/num/numtest"
)

// ragged returns a table whose levels have from one row to six, so that many cannot fix all their slopes.
func ragged(seed uint64) numtest.Table {
	rng := rand.New(rand.NewPCG(seed, 7))
	var ids []string
	for id := range 70 {
		rows := 1 + rng.IntN(6)
		if id == 0 {
			rows = 1 + int(seed%3) // the baseline, whose want of rows costs the last level its slopes
		}
		for range rows {
			ids = append(ids, fmt.Sprintf("id%02d", id))
		}
	}
	data := numtest.Random(seed, len(ids))
	data.Levels["id"] = ids
	data.Derive("odd", func(r int) float64 { return float64(ids[r][3] % 2) })
	return data
}

// The solve in order is held to exact arithmetic elsewhere, and leaves out the columns that R does.
func TestCellsLeaveOutWhatASolveInOrderDoes(t *testing.T) {
	exchanges := 0
	for _, formula := range []string{
		"y ~ x*id", "y ~ poly(x, 2)*id + z", "y ~ id + id:x", "y ~ 0 + x*id", "y ~ odd + (x + z)*id", "y ~ x*id + odd:x + g",
	} {
		for seed := range uint64(9) {
			m := numtest.NewModel(t, ragged(seed), formula, "w")
			got, want := Solve(system(t, m), 1), Solve(system(t, m).InOrder(), 1)
			if got.exchanged != nil && got.elimination.depth() > 1 {
				exchanges++
			}
			t.Run(fmt.Sprint(formula, " ", seed), func(t *testing.T) { assertSameSolution(t, m, got, want) })
		}
	}
	if exchanges < 5 {
		t.Errorf("only %d solves exchanged a column of a cell", exchanges)
	}
}

func assertSameSolution(t *testing.T, m numtest.Model, got, want *Solution) {
	t.Helper()
	same := func(what string, got, want []float64) {
		t.Helper()
		for j, name := range m.Layout.Names() {
			if math.IsNaN(got[j]) != math.IsNaN(want[j]) || math.Abs(got[j]-want[j]) > 1e-11*(1+math.Abs(want[j])) {
				t.Fatalf("the %s of %s is %v, but should be %v", what, name, got[j], want[j])
			}
		}
	}
	same("estimate", got.Estimates, want.Estimates)
	same("error", got.StdErrors(), want.StdErrors())
	meat := system(t, m).Gram // which makes the sandwich the inverse
	same("sandwich's error", got.Sandwich(meat, 1).StdErrors(), want.StdErrorsAt(1))
	covariance := got.Covariance(1, 1)
	covariance.Couple(sumApart(t, m), m.Layout)
	dense := want.Covariance(1, 1)
	for j := 0; j < m.Layout.Width(); j += 9 {
		same("covariance", covariance.Times(Only(j)).Hi, dense.Times(Only(j)).Hi)
	}
	assertNull(t, m, got.NullVector())
}

// One level's x varies by a thousandth of the others', so its cubic is beyond the moments of its cell.
func TestACellThatNeedsRefiningIsSolvedInOrder(t *testing.T) {
	for _, c := range []struct {
		spread float64
		depth  int
	}{{1, 4}, {1e-3, 0}} {
		data := numtest.Random(3, 700)
		x := data.Numbers["x"]
		data.Derive("x", func(r int) float64 {
			if data.Levels["id"][r] == "id33" {
				return 56 + c.spread*(x[r]-50)/3
			}
			return x[r]
		})
		s := Solve(system(t, numtest.NewModel(t, data, "y ~ poly(x, 3)*id", "")), 1)
		if s.elimination.depth() != c.depth {
			t.Errorf("at a spread of %g it has %d layers, with an error bound of %g", c.spread, s.elimination.depth(), s.ErrorBound)
		}
	}
}
