package penalty

import (
	"context"
	"math"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/fold"
)

// Fit is a penalised fit.
type Fit struct {
	linear.Coefficients
	// Parameters is the effective number of coefficients.
	Parameters float64
	// Converged is true if the optimality conditions hold.
	Converged bool

	// Bounded is set if the coefficients had bounds.
	Bounded *linear.Optimum

	shifted []float64
}

// Solve fits some folds under a penalty.
func Solve(ctx context.Context, data Data, train fold.Set, penalty Penalty) (*Fit, error) {
	p := data.problem(train)
	penalty = penalty.framed(data.layout())
	if penalty.Lasso == 0 {
		return p.solveRidge(ctx, penalty.Ridge)
	}
	d := p.newStart()
	// Starting from larger penalties is quicker than starting from 0.
	for lasso := d.ceiling / 2; lasso > penalty.Lasso && lasso > 1e-9*d.ceiling; lasso /= 2 {
		d.solve(ctx, Penalty{penalty.Ridge, lasso}, pathTolerance)
	}
	converged := d.solve(ctx, penalty, finalTolerance)
	if p.moments == nil {
		fit := p.fitOf(d.w, float64(len(d.support())))
		fit.Converged = converged && d.resolves(penalty.Lasso)
		return fit, ctx.Err()
	}
	fit := p.finishLasso(ctx, d.w, penalty)
	if !fit.Converged {
		fit = p.orNoLasso(ctx, data, train, fit, penalty)
	}
	return fit, ctx.Err()
}

// solveRidge returns the fit with no lasso.
func (p *problem) solveRidge(ctx context.Context, ridge float64) (*Fit, error) {
	if p.moments != nil {
		return p.solveExactly(ctx, ridge), ctx.Err()
	}
	w, trace, err := p.rows.exactRidge(ridge)
	if err != nil {
		return nil, err
	}
	return p.fitOf(w, trace), ctx.Err()
}

// newStart returns a descent that, if the problem has moments, need only start their finish in double-double.
func (p *problem) newStart() *descent {
	d := newDescent(p)
	if p.moments != nil {
		d.mostSweeps = 500 // where sweeps crawl, that finish is quicker
	}
	return d
}

// penaltyOf returns what a penalty adds to a fit's objective.
func (p *problem) penaltyOf(fit *Fit, penalty Penalty) (sum float64) {
	for _, j := range p.live {
		w := fit.shifted[j] * p.Scales[j]
		sum += penalty.Ridge*w*w/2 + penalty.Lasso*math.Abs(w)
	}
	return sum
}

// fitOf returns the fit with some standardised coefficients, and an effective number of them.
func (p *problem) fitOf(w []float64, parameters float64) *Fit {
	c := dd.NewVector(len(p.Scales) - 1)
	p.shifted(c.Hi, w)
	if p.intercept {
		parameters++
	}
	return p.newFit(c, parameters)
}

func (p *problem) newFit(c dd.Vector, parameters float64) *Fit {
	coefficients := p.basis.FromShifted(c).LeavingOut(p.Scaling, p.intercept)
	return &Fit{Coefficients: coefficients, Parameters: parameters, Converged: true, shifted: c.Hi}
}
