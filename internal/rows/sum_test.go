package rows_test

import (
	"math"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/internal/rows/rowstest"
)

// formula is the model whose stable columns denseProducts writes out.
const formula = "y ~ x + z + g"

// denseProducts returns Σ weight·v·vᵀ, where v is a row's stable columns and its framed response.
func denseProducts(l *design.Layout, data numtest.Table, weight, y func(row int) float64) numtest.Matrix {
	framed := func(f design.Frame, x float64) numtest.Real {
		return numtest.Of(x).Sub(numtest.Of(f.Centre)).Mul(numtest.Of(f.Scale()))
	}
	var matrix numtest.Matrix
	var weights numtest.Vector
	for r := range data.Rows {
		row := numtest.Vector{numtest.Of(1)}
		row = append(row, framed(l.Arguments[0].Frame, data.Numbers["x"][r]), framed(l.Arguments[1].Frame, data.Numbers["z"][r]))
		for _, level := range []string{"g01", "g02"} {
			indicator := 0.0
			if data.Levels["g"][r] == level {
				indicator = 1
			}
			row = append(row, numtest.Of(indicator))
		}
		matrix = append(matrix, append(row, framed(l.TargetFrame(), y(r))))
		weights = append(weights, numtest.Of(weight(r)))
	}
	return matrix.Gram(weights)
}

// expectProducts compares each sum with the exact one, relative to the norms of its two columns.
func expectProducts(t *testing.T, got *linear.System, want numtest.Matrix, tolerance float64) {
	t.Helper()
	for i := range want {
		for j := range i + 1 {
			sum := got.Gram.Row(i).At(j)
			miss := numtest.Of(sum.Hi).Add(numtest.Of(sum.Lo)).Sub(want[i][j]).Float()
			if !(math.Abs(miss) <= tolerance*math.Sqrt(want[i][i].Mul(want[j][j]).Float())) {
				t.Errorf("product %d, %d: got %v, which is off by %g", i, j, sum.Hi, miss)
			}
		}
	}
}

func column(data numtest.Table, name string) func(row int) float64 {
	return func(r int) float64 { return data.Numbers[name][r] }
}

// sumAsLong sums a short table as a long one would be summed.
func sumAsLong(t *testing.T, job rowstest.Job, tolerance float64) *rows.Data {
	t.Helper()
	training, err := job.Survey(t)
	numtest.Must(t, err)
	training.PretendLength(1 << 30)
	all, err := training.Sum(t.Context(), training.Demands, tolerance)
	numtest.Must(t, err)
	return all[0]
}

func TestSumGivesTheDenseProducts(t *testing.T) {
	data := numtest.Random(4, 1300)
	job := rowstest.Job{Source: rowstest.Source(data), Formula: formula, Weights: "w", Needs: rows.Needs{Solves: true}}
	for name, c := range map[string]struct {
		summed    *rows.Data
		rough     bool
		tolerance float64
	}{
		"a small job is extended":  {job.Sum(t), false, 1e-22},
		"a large one is rough":     {sumAsLong(t, job, rows.TenDigits), true, 1e-14},
		"unless that is too rough": {sumAsLong(t, job, 1e-20), false, 1e-22},
	} {
		t.Run(name, func(t *testing.T) {
			l := c.summed.Layout
			if c.summed.Moments.Total.Rough != c.rough || c.summed.Rows(nil) != 1300 {
				t.Errorf("got %d rows, and rough is %t", c.summed.Rows(nil), c.summed.Moments.Total.Rough)
			}
			weight := func(r int) float64 { return math.Ldexp(data.Numbers["w"][r], l.WeightExponent) }
			expectProducts(t, c.summed.Moments.System(nil), denseProducts(l, data, weight, column(data, "y")), c.tolerance)
		})
	}
}

func TestEachSplitSolvesItsOwnRows(t *testing.T) {
	data := numtest.Random(5, 200)
	job := rowstest.Job{Source: rowstest.Source(data), Formula: formula, Weights: "w"}
	job.Request.Folding = rows.Folding{Validate: true, Column: "h"}
	summed := job.Sum(t)
	for k, held := range []string{"h00", "h01", "h02", "h03"} {
		rest := rowstest.Model(summed, data).Where(func(r int) bool { return data.Levels["h"][r] != held })
		got := summed.Solve(summed.Splits(4)[k].Train).Estimates
		numtest.AllNear(t, "without "+held, got, rest.Plain().LeastSquares().Coefficients.Floats(), 1e-13)
	}

	singly, err := summed.Singly(t.Context(), []int64{3, 77})
	numtest.Must(t, err)
	rest := rowstest.Model(summed, data).Where(func(r int) bool { return r != 77 })
	got := singly.Solve(fold.Set{true, false, true}).Estimates
	numtest.AllNear(t, "without one row", got, rest.Plain().LeastSquares().Coefficients.Floats(), 1e-13)
}

func TestNestedDesignsShareTheirSums(t *testing.T) {
	data := numtest.Random(6, 200)
	opened := rowstest.Open(t, rowstest.Source(data), 1)
	var demands []rows.Demand
	for _, text := range []string{"y ~ x", formula, "y ~ z + g", "y ~ u"} {
		demands = append(demands, rows.Demand{Design: rowstest.Design(t, opened, text, ""), Needs: rows.Needs{Solves: true}})
	}
	training, err := rows.Survey(t.Context(), opened, rows.Request{Demands: demands})
	numtest.Must(t, err)
	all, err := training.Sum(t.Context(), demands, rows.TenDigits)
	numtest.Must(t, err)
	for i, wantOwn := range []bool{false, true, false, true} {
		d := all[i]
		if own := d.Moments.Total != nil; own != wantOwn {
			t.Errorf("%s: it is %t that it was summed by itself", d.Design.Formula, own)
		}
		want := rowstest.Model(d, data).Plain().LeastSquares().Coefficients.Floats()
		numtest.AllNear(t, d.Design.Formula, d.Solve(nil).Estimates, want, 1e-13)
	}
}

func TestSumFramesAgainWhenTheFirstRowsMislead(t *testing.T) {
	data := numtest.Random(7, 1200)
	for r := range read.BlockRows {
		data.Numbers["z"][r] *= 1e-200
	}
	summed := rowstest.Job{Source: rowstest.Source(data), Formula: "y ~ z"}.Sum(t)
	want := rowstest.Model(summed, data).Plain().LeastSquares().Coefficients.Floats()
	numtest.AllNear(t, "the estimates", summed.Solve(nil).Estimates, want, 1e-13)
}
