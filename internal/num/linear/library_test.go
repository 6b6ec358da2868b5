package linear

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/regress/regress/internal/num/numtest"
)

// solvers returns three ways from a model's rows to its estimates: this package's, and
// gonum's on the plain columns, by QR and by the normal equations.
func solvers(b *testing.B, m numtest.Model) map[string]func() []float64 {
	plain := m.Plain()
	x := mat.NewDense(len(plain.X), m.Layout.Width(), nil)
	for r, row := range plain.X {
		x.SetRow(r, row.Floats())
	}
	y := mat.NewVecDense(len(plain.Y), plain.Y.Floats())
	// Gonum's errors warn of the condition number, which the count of digits shows too.
	return map[string]func() []float64{
		"own": func() []float64 { return Solve(system(b, m), 1).Estimates },
		"QR": func() []float64 {
			var qr mat.QR
			var estimates mat.VecDense
			qr.Factorize(x)
			_ = qr.SolveVecTo(&estimates, false, y)
			return estimates.RawVector().Data
		},
		"Cholesky": func() []float64 {
			var gram mat.SymDense
			var factor mat.Cholesky
			var right, estimates mat.VecDense
			gram.SymOuterK(1, x.T())
			right.MulVec(x.T(), y)
			if !factor.Factorize(&gram) {
				return make([]float64, m.Layout.Width())
			}
			_ = factor.SolveVecTo(&estimates, &right)
			return estimates.RawVector().Data
		},
	}
}

// BenchmarkLibrarySolve fits 5,000 rows, and reports the correct digits of the worst estimate.
func BenchmarkLibrarySolve(b *testing.B) {
	data := numtest.Random(1, 5000)
	many := "y ~ x"
	for j := range uint64(49) {
		name := fmt.Sprint("u", j)
		data.Numbers[name] = numtest.Random(100+j, data.Rows).Numbers["u"]
		many += " + " + name
	}
	for _, c := range []struct{ name, formula string }{{"degree5", "y ~ poly(x, 5)"}, {"degree10", "y ~ poly(x, 10)"}, {"columns50", many}} {
		m := numtest.NewModel(b, data, c.formula, "")
		want := m.Plain().LeastSquares().Coefficients.Floats()
		for name, solve := range solvers(b, m) {
			b.Run(c.name+"/"+name, func(b *testing.B) {
				var got []float64
				for b.Loop() {
					got = solve()
				}
				worst := 1e-16
				for j := range want {
					worst = max(worst, math.Abs(got[j]/want[j]-1))
				}
				b.ReportMetric(max(-math.Log10(worst), 0), "digits")
			})
		}
	}
}
