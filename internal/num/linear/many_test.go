package linear

import (
	"math"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/numtest"
)

// sumMany deals a model's rows to so many groups in turn, and returns their moments and a solver.
func sumMany(t *testing.T, m numtest.Model, groups int) *ManySolver {
	t.Helper()
	d, err := design.New(m.Layout.Recipe) // with no frames
	numtest.Must(t, err)
	m.Layout, err = d.Settle(nil)
	numtest.Must(t, err)
	many := NewMany(d)
	many.Grow(groups)
	var records Records
	row := 0
	m.EachBlock(t, design.Fitting, func(rows *design.Rows, _ []*design.Dictionary) {
		ids := make([]int32, rows.N)
		for r := range ids {
			ids[r] = int32((row + r) % groups)
		}
		row += rows.N
		records.Clear()
		many.Append(&records, rows)
		many.Add(ids, &records)
	})
	return many.NewSolver(m.Layout)
}

func TestManyGroupsAreSolvedToTenDigits(t *testing.T) {
	data := numtest.Random(5, 1290)
	data.Derive("far", func(r int) float64 { return 1e7 + data.Numbers["x"][r] })
	for _, c := range []struct{ formula, weights string }{
		{"y ~ 1", ""}, {"y ~ x + z + u", ""}, {"y ~ 0 + z + u", "w"}, {"y ~ far + z", "w"}, {"y ~ z * u + poly(z, 2)", "w"},
	} {
		for _, groups := range []int{1, 10, 11} { // of many runs, of just over one, and of less
			m := numtest.NewModel(t, data, c.formula, c.weights)
			solver := sumMany(t, m, groups)
			for g := range groups {
				if !solver.Solve(int32(g), 2e-11) {
					t.Fatalf("%s: group %d of %d is in doubt", c.formula, g, groups)
				}
				own := m.Where(func(row int) bool { return row%groups == g })
				want := own.Plain().LeastSquares()
				numtest.AllNear(t, c.formula, solver.Estimates, want.Coefficients.Floats(), 1e-11)
				numtest.Near(t, "SSE", solver.Statistics.SSE, want.SSE, 1e-11)
				for j, got := range solver.StdErrors {
					numtest.Near(t, "error", got, math.Sqrt(want.SSE/solver.DF*want.Inverse[j][j].Float()), 1e-11)
				}
			}
		}
	}
}

func TestManyLeavesWhatIsInDoubt(t *testing.T) {
	data := numtest.Random(5, 60)
	x, z := data.Numbers["x"], data.Numbers["z"]
	for name, value := range map[string]func(r int) float64{
		"constant":  func(int) float64 { return 0.1 },
		"dependent": func(r int) float64 { return x[r] / 3 },
		"nearly":    func(r int) float64 { return x[r] + z[r]/1e3 },
		"rounding":  func(r int) float64 { return 1e15 + z[r] },
		"huge":      func(r int) float64 { return 1e160 * z[r] },
		"tiny":      func(r int) float64 { return 1e-160 * z[r] },
		"perfect":   func(r int) float64 { return data.Numbers["y"][r] - x[r] },
	} {
		data.Derive("v", value)
		if sumMany(t, numtest.NewModel(t, data, "y ~ x + v", ""), 1).Solve(0, 2e-11) {
			t.Errorf("a %s column was solved", name)
		}
	}
	if sumMany(t, numtest.NewModel(t, data, "y ~ x + z", ""), 20).Solve(0, 2e-11) {
		t.Error("a group with no row to spare was solved")
	}
}
