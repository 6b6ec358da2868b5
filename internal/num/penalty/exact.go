package penalty

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/fold"
)

// exact is what solves a problem in double-double.
type exact struct {
	*linear.Shifted
	stable  func() *linear.System // new sums of the same rows, before they were shifted
	threads int
}

// solveExactly returns the fit with no lasso.
func (p *problem) solveExactly(ctx context.Context, ridge float64) *Fit {
	if p.bounded != nil {
		d := newDescent(p)
		d.solve(ctx, Penalty{Ridge: ridge}, finalTolerance)
		return p.finishBounded(ctx, d.w, Penalty{Ridge: ridge})
	}
	if ridge > 0 {
		return p.newFit(p.moments.Ridge(ridge, p.moments.threads))
	}
	// With no penalty the stable columns serve, and they bear far higher powers than the shifted ones.
	solution := linear.Solve(p.moments.stable(), p.moments.threads)
	estimates := slices.Clone(solution.Estimates)
	for j, estimate := range estimates {
		if math.IsNaN(estimate) {
			estimates[j] = 0
		}
	}
	shifted := p.basis.FromEstimates(estimates).Hi
	coefficients := linear.Coefficients{Stable: solution.Stable, Estimates: estimates}.LeavingOut(p.Scaling, p.intercept)
	return &Fit{Coefficients: coefficients, Parameters: float64(solution.Rank), Converged: true, shifted: shifted}
}

// finishLasso takes standardised coefficients from near the optimum to the optimum itself.
func (p *problem) finishLasso(ctx context.Context, w []float64, penalty Penalty) *Fit {
	if p.bounded != nil {
		return p.finishBounded(ctx, w, penalty)
	}
	c := dd.NewVector(len(p.Scales) - 1)
	p.shifted(c.Hi, w)
	optimal := p.moments.Lasso(ctx, c, penalty.Ridge, penalty.Lasso, p.moments.threads)
	fit := p.newFit(c, 0)
	fit.Converged = optimal
	for j, value := range c.Hi {
		if value != 0 || j == 0 && p.intercept {
			fit.Parameters++
		}
	}
	return fit
}

// orNoLasso returns the better of a lasso fit that is not known to be optimal, and the
// exact fit with no lasso. The latter's own objective bounds the optimum from below.
func (p *problem) orNoLasso(ctx context.Context, data Data, train fold.Set, fit *Fit, penalty Penalty) *Fit {
	objective := func(f *Fit, lasso float64) float64 {
		return sseOf(data, train, f, p.weight)/2 + p.penaltyOf(f, Penalty{penalty.Ridge, lasso})
	}
	noLasso := p.solveExactly(ctx, penalty.Ridge)
	if objective(noLasso, penalty.Lasso) < objective(fit, penalty.Lasso) {
		fit = noLasso
	}
	spread := p.Scales[len(fit.shifted)] // of the response, for a fit that is perfect
	fit.Converged = objective(fit, penalty.Lasso) <= (1+1e-9)*objective(noLasso, 0)+1e-11*spread*spread*p.weight
	return fit
}
