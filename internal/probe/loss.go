package probe

import (
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/linear"
)

// Loss returns the SSE of a model with moments, as a function of its estimates, and the estimates that minimise it.
func Loss(m *model.Model) (sse func(estimates []float64) float64, least []float64) {
	system, basis := m.Moments().System(m.Layout), linear.NewBasis(m.Layout)
	return func(estimates []float64) float64 {
		stable := basis.FromShifted(basis.FromEstimates(estimates)).Stable
		return linear.Measure(m.Layout, system.Rows, system.Weight.Hi, system.SSE(stable), 0, 0).SSE
	}, linear.Solve(m.Moments().System(m.Layout), 0).Estimates // which consumes its system
}

// Spreads returns the standard deviation of each column of a model with moments, in the user's units.
func Spreads(m *model.Model) []float64 {
	shifted := m.Moments().System(m.Layout).Shift(true)
	spreads := make([]float64, m.Layout.Width())
	for j := range spreads {
		spreads[j] = shifted.Scales[j] / shifted.Basis.Unit(j)
	}
	return spreads
}
