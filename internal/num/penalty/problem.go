// Package penalty fits ridge, lasso and elastic-net models, and chooses their
// penalties by cross-validation. It minimises
//
//	½ Σ weight·(y − ŷ)² + ½ ridge·‖w‖² + lasso·‖w‖₁
//
// over the coefficients w of the standardised columns, from moments or, where
// there are more columns than rows, from the rows themselves.
package penalty

import (
	"context"
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/fold"
)

// Penalty is the two weights of the objective.
type Penalty struct{ Ridge, Lasso float64 }

// framed returns the penalty for the framed response and weights; a power of −1 undoes that.
func (p Penalty) framed(l *design.Layout, power int) Penalty {
	return Penalty{math.Ldexp(p.Ridge, power*l.WeightExponent), math.Ldexp(p.Lasso, power*(l.WeightExponent+l.TargetFrame().Exponent))}
}

// Data is training rows in folds. It is safe for concurrent use.
type Data interface {
	// Rows returns the number of rows in some folds.
	Rows(fold.Set) int64
	// Measure returns the statistics of coefficients on some folds.
	Measure(fold.Set, *Fit) linear.Statistics

	layout() *design.Layout
	problem(train fold.Set) *problem
	// judge returns the framed SSE, on some folds, of coefficients of the shifted
	// columns, and the weight of those folds.
	judge(held fold.Set) (sse func(c []float64) float64, weight float64)
}

// problem is least squares on standardised columns: ½wᵀAw − bᵀw.
type problem struct {
	linear.Scaling
	basis     *linear.Basis
	intercept bool
	weight    float64
	live      []int       // the columns that have a scale, which are those of A
	diagonal  []float64   // of A
	inverses  []float64   // of the live scales, for moments
	newForm   func() form // is called at most once
	// A problem is made of one of these, which solves it in double-double.
	moments *exact
	rows    *rows
}

// form is a problem at its current w, which starts at 0.
type form interface {
	slope(j int) float64 // (b − Aw)ⱼ
	move(j int, by float64)
	// cost returns the operations that a slope and a move usually take.
	cost() int
	newFactor(diagonal []float64, ridge float64) factor
	// ridge returns a solver of (A + λI)w = b, which also gives the trace of A(A + λI)⁻¹.
	ridge() func(w []float64, penalty float64) (trace float64)
}

func newProblem(l *design.Layout, basis *linear.Basis, scaling linear.Scaling, weight float64) *problem {
	p := &problem{Scaling: scaling, basis: basis, intercept: l.Intercept, weight: weight}
	for j, scale := range scaling.Scales[:l.Width()] {
		if scale > 0 {
			p.live = append(p.live, j)
		}
	}
	return p
}

// shifted sets c to the coefficients of the shifted columns that equal w.
func (p *problem) shifted(c, w []float64) []float64 {
	intercept := p.Means[len(c)]
	for i, j := range p.live {
		if c[j] = 0; w[i] != 0 {
			c[j] = w[i] / p.Scales[j]
			intercept -= c[j] * p.Means[j]
		}
	}
	if p.intercept {
		c[0] = intercept
	}
	return c
}

// Fit is a penalised fit.
type Fit struct {
	linear.Coefficients
	// Parameters is the effective number of coefficients.
	Parameters float64
	// Converged is true if the optimality conditions hold.
	Converged bool

	shifted []float64
}

// slopes returns a number of parameters without the intercept.
func (p *problem) slopes(parameters float64) float64 {
	if p.intercept {
		return parameters - 1
	}
	return parameters
}

// Solve fits some folds under a penalty.
func Solve(ctx context.Context, data Data, train fold.Set, penalty Penalty) (*Fit, error) {
	p := data.problem(train)
	if penalty = penalty.framed(data.layout(), 1); penalty.Lasso == 0 {
		if p.moments != nil {
			return p.solveExactly(penalty.Ridge), ctx.Err()
		}
		w, trace, err := p.rows.exactRidge(penalty.Ridge)
		if err != nil {
			return nil, err
		}
		return p.fitOf(w, trace), ctx.Err()
	}
	d := newDescent(p)
	if p.moments != nil {
		d.mostSweeps = 500 // where sweeps crawl, the finish in double-double is quicker
	}
	// Starting from larger penalties is quicker than starting from 0.
	for lasso := d.ceiling / 2; lasso > penalty.Lasso && lasso > 1e-9*d.ceiling; lasso /= 2 {
		d.solve(ctx, Penalty{penalty.Ridge, lasso}, roughly)
	}
	converged := d.solve(ctx, penalty, exactly)
	if p.moments == nil {
		fit := p.fitOf(d.w, float64(len(d.support())))
		fit.Converged = converged && d.resolves(penalty.Lasso)
		return fit, ctx.Err()
	}
	fit := p.finishLasso(ctx, d.w, penalty)
	if !fit.Converged {
		fit = p.mend(data, train, fit, penalty)
	}
	return fit, ctx.Err()
}

// cost returns what a penalty adds to a fit's objective.
func (p *problem) cost(fit *Fit, penalty Penalty) (sum float64) {
	for _, j := range p.live {
		w := fit.shifted[j] * p.Scales[j]
		sum += penalty.Ridge*w*w/2 + penalty.Lasso*math.Abs(w)
	}
	return sum
}

// fitOf returns the fit with some standardised coefficients, and an effective number of them.
func (p *problem) fitOf(w []float64, parameters float64) *Fit {
	c := dd.NewVector(len(p.Scales) - 1)
	if p.shifted(c.Hi, w); p.intercept {
		parameters++
	}
	return p.newFit(c, parameters)
}

func (p *problem) newFit(c dd.Vector, parameters float64) *Fit {
	return &Fit{p.basis.FromShifted(c).LeavingOut(p.Scaling, p.intercept), parameters, true, c.Hi}
}
