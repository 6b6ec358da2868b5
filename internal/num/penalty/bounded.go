package penalty

import (
	"context"

	"github.com/regress/regress/internal/bounds"
	"github.com/regress/regress/internal/num/linear"
)

// bound gives a new descent the bounds of its slopes, and moves it within them. It knows nothing of a bound on the intercept.
func (d *descent) bound() {
	// With no lasso to set the tolerance, these keep a descent to what a path, or a finish in double-double, needs.
	d.mostSweeps, d.floor = 500, 1e-10
	d.limits = bounds.Open(len(d.live))
	for i, j := range d.live {
		d.limits.Low[i], d.limits.High[i] = d.bounded.Low[j]*d.Scales[j], d.bounded.High[j]*d.Scales[j]
		d.w[i] = d.limits.Clamp(i, 0)
		if d.w[i] != 0 {
			d.form.move(i, d.w[i])
		}
	}
}

// finishBounded takes standardised coefficients from near the optimum within the bounds to the optimum itself.
func (p *problem) finishBounded(ctx context.Context, w []float64, penalty Penalty) *Fit {
	start := p.shifted(make([]float64, len(p.Scales)-1), w)
	for i, j := range p.live {
		for _, bound := range []float64{p.bounded.Low[j], p.bounded.High[j]} {
			if w[i] == bound*p.Scales[j] { // which dividing by the scale may not undo
				start[j] = bound
			}
		}
	}
	dependent := penalty == Penalty{} && p.moments.deficient()
	o := p.bounded.Solve(ctx, start, penalty.Ridge, penalty.Lasso, dependent, p.moments.threads)
	return &Fit{Coefficients: o.Coefficients, Parameters: o.Parameters, Converged: o.Optimal, Bounded: o, shifted: o.Shifted}
}

// followExactly is follow for a bounded intercept. A descent cannot serve, since it centres the columns and so frees that.
func (p *problem) followExactly(ctx context.Context, path []Step, share float64, visit func(w []float64, slopes float64)) {
	w := make([]float64, len(p.live))
	for _, step := range path {
		fit := p.finishBounded(ctx, w, Penalty{step.Ridge, share * step.Lasso})
		for i, j := range p.live {
			w[i] = fit.shifted[j] * p.Scales[j]
		}
		visit(w, p.withoutIntercept(fit.Parameters))
	}
}

// deficient reports whether some columns depend on others. The stable ones tell that more surely than the shifted.
func (e *exact) deficient() bool {
	sums := e.stable()
	width := sums.Layout.Width()
	return sums.Rows < int64(width) || linear.Solve(sums, e.threads).Rank < width
}
