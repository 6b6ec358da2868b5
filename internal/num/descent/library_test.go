package descent

import (
	"context"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/optimize"
)

// bowl is a sum of squares whose minimum is at 1, 1, …, and whose curvatures span a ratio.
// As in a regression, the minimum is not 0, so rounding hides the last of the fall.
type bowl struct {
	curvatures  []float64
	evaluations int
}

func newBowl(size int, ratio float64) *bowl {
	o := &bowl{}
	for i := range size {
		o.curvatures = append(o.curvatures, math.Pow(ratio, float64(i)/float64(size-1)))
	}
	return o
}

func (o *bowl) total(_ context.Context, gradient, w []float64) (sse float64, err error) {
	o.evaluations++
	sse = 1
	for i, curvature := range o.curvatures {
		gradient[i] = curvature * (w[i] - 1)
		sse += gradient[i] * (w[i] - 1)
	}
	return sse, nil
}

// report counts the evaluations of a run, and the correct digits of its worst parameter.
func (o *bowl) report(b *testing.B, w []float64) {
	worst := 1e-16
	for _, value := range w {
		worst = max(worst, math.Abs(value-1))
	}
	b.ReportMetric(-math.Log10(worst), "digits")
	b.ReportMetric(float64(o.evaluations)/float64(b.N), "evaluations")
}

// BenchmarkLibraryLBFGS gives both optimisers the same memory, and the same tolerance on the gradient.
func BenchmarkLibraryLBFGS(b *testing.B) {
	const size = 100
	for _, ratio := range []float64{1e2, 1e4} {
		b.Run(fmt.Sprint(ratio, "/own"), func(b *testing.B) {
			o := newBowl(size, ratio)
			w := make([]float64, size)
			for b.Loop() {
				clear(w)
				if _, err := Minimise(b.Context(), FromTotal(o.total, 1, 1, Penalty[float64]{}), w, Options{Method: LBFGS}); err != nil {
					b.Fatal(err)
				}
			}
			o.report(b, w)
		})
		b.Run(fmt.Sprint(ratio, "/optimize"), func(b *testing.B) {
			o := newBowl(size, ratio)
			gradient := make([]float64, size)
			problem := optimize.Problem{
				Func: func(w []float64) float64 {
					sse, _ := o.total(b.Context(), gradient, w)
					return sse / 2
				},
				Grad: func(dst, _ []float64) { copy(dst, gradient) }, // its line search asks for both at each point
			}
			settings := &optimize.Settings{GradientThreshold: math.Sqrt(1e-13 / size), Converger: optimize.NeverTerminate{}}
			var result *optimize.Result
			var failed float64
			for b.Loop() {
				var err error
				if result, err = optimize.Minimize(problem, make([]float64, size), settings, &optimize.LBFGS{Store: LBFGSMemory}); err != nil {
					failed = 1
				}
			}
			o.report(b, result.X)
			b.ReportMetric(failed, "failed")
		})
	}
}
