package probe

import (
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/linear"
)

// Loss returns the SSE of a model with moments, as a function of its estimates, and the estimates that minimise it.
func Loss(m *model.Model) (sse func(estimates []float64) float64, least []float64) {
	system := m.Moments().System(m.Layout)
	basis := linear.NewBasis(m.Layout)
	sse = func(estimates []float64) float64 {
		stable := basis.FromShifted(basis.FromEstimates(estimates)).Stable
		return linear.Measure(m.Layout, system.Rows, system.Weight.Hi, system.SSE(stable), 0, 0).SSE
	}
	// Solve overwrites its system, and so gets one of its own.
	return sse, linear.Solve(m.Moments().System(m.Layout), 0).Estimates
}
