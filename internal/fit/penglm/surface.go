package penglm

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
)

// surface is the deviance of some rows, as a function of the coefficients.
type surface struct {
	*rows.Data
	own penalty.Data // under the rows' own weights
	// held is the encoded rows of a wide table, or of a short one on a path, where it spares the passes. Otherwise it is nil.
	held *penalty.Wide
}

// point is where a pass puts the rows.
type point struct {
	family *family.Family
	stable []float64
	// level is added to every η, and to its working residual. It starts a model that has no intercept to hold it.
	level float64
}

// placer is one thread's working space for putting rows at a point.
type placer struct {
	point
	family.Block
	eta []float64
}

func (p point) newPlacer(rows int) *placer { return &placer{point: p, eta: make([]float64, rows)} }

// place sets the means from p.eta, and returns the deviance. That is NaN if a mean is outside the family's range.
func (p *placer) place(y, offsets, priors []float64) float64 {
	eta := p.eta[:len(y)]
	if p.level != 0 {
		kernel.Centre(eta, eta, 1, -p.level)
	}
	if !p.Set(p.family, eta, offsets) {
		return math.NaN()
	}
	return p.Deviance(p.family, y, priors)
}

func (p *placer) placeBlock(l *design.Layout, b rows.Block) float64 {
	l.Combine(p.eta[:b.N], b.Rows, p.stable)
	return p.place(b.Encoder.Target(), b.Encoder.Offsets(), b.Weights)
}

// work returns the weights and the residuals of Newton's step from the means.
func (p *placer) work(y, priors []float64) (weights, residuals []float64) {
	p.Work(y, priors)
	if !p.family.Canonical() {
		p.Observe()
	}
	if p.level != 0 {
		kernel.Centre(p.Residuals, p.Residuals, 1, -p.level)
	}
	return p.Weights, p.Residuals
}

// expansion is the deviance of some rows at a point, and the regression that stands for it nearby.
type expansion struct {
	at       []float64
	deviance float64
	penalty.Working
}

// byFold gives the expansion of any folds, at one point.
type byFold func(fold.Set) expansion

func (s surface) expand(ctx context.Context, p point, train fold.Set, precision design.Purpose) (e expansion, err error) {
	if s.Moments == nil {
		return s.sketch(ctx, p, train)
	}
	deviances := make([]float64, 1)
	moments, err := s.working(p, deviances).SumBlocks(ctx, train, precision)
	system := func() *linear.System { return moments.System(s.Layout) }
	return expansion{p.stable, deviances[0], penalty.WorkingSums{System: system, At: p.stable, Threads: s.Threads}}, err
}

// sketch is expand in float64, from the quickest copy of the rows.
func (s surface) sketch(ctx context.Context, p point, train fold.Set) (expansion, error) {
	if s.held == nil {
		return s.expand(ctx, p, train, design.Fitting)
	}
	w, priors, deviance := s.placeHeld(p, train)
	weights, residuals := w.work(s.held.Target(), priors)
	return expansion{p.stable, deviance, penalty.WorkingRows{Wide: s.held, Weights: weights, Residuals: residuals, At: p.stable}}, ctx.Err()
}

// expandFolds is expand for each fold apart, in one pass.
func (s surface) expandFolds(ctx context.Context, p point, train fold.Set) (byFold, error) {
	deviances := make([]float64, s.Folds.K)
	moments, err := s.working(p, deviances).SumFolds(ctx, train)
	return func(set fold.Set) expansion {
		e := expansion{at: p.stable}
		for k, deviance := range deviances {
			if set.Has(k) {
				e.deviance += deviance
			}
		}
		e.Working = penalty.WorkingSums{System: func() *linear.System { return moments.System(set) }, At: p.stable, Threads: 1}
		return e
	}, err
}

// working returns the rows as the regression at a point sees them. Their pass adds to the deviance of each block's fold.
func (s surface) working(p point, deviances []float64) *rows.Data {
	return s.Working(func() rows.Reweigher {
		w, own := p.newPlacer(read.BlockRows), make([]float64, len(deviances))
		return rows.Reweigher{
			Weigh: func(b rows.Block) (weights, response []float64) {
				own[b.Fold] += w.placeBlock(s.Layout, b)
				return w.work(b.Encoder.Target(), b.Weights)
			},
			Commit: func() {
				floats.Add(deviances, own)
				clear(own)
			},
		}
	})
}

// placeHeld puts all the held rows at a point. It returns the framed weights of some folds, and their deviance.
func (s surface) placeHeld(p point, set fold.Set) (w *placer, priors []float64, deviance float64) {
	wide := s.held
	priors, _ = wide.WeightsIn(set)
	w = p.newPlacer(len(priors))
	wide.Combine(w.eta, p.stable)
	return w, priors, math.Ldexp(w.place(wide.Target(), wide.Offsets, priors), -s.Layout.WeightExponent)
}

// heldOut returns the deviance of rows that a point was not fitted to, as cross-validation scores them.
func (s surface) heldOut(ctx context.Context, p point, held fold.Set) (float64, error) {
	if s.held != nil {
		w, priors, _ := s.placeHeld(p, held)
		return math.Ldexp(p.family.Loss(s.held.Target(), w.Means(), priors), -s.Layout.WeightExponent), ctx.Err()
	}
	sums, err := s.total(ctx, p, held, func(w *placer, b rows.Block, _ float64) totals {
		return totals{deviance: p.family.Loss(b.Encoder.Target(), w.Means(), b.Weights)}
	})
	return sums.deviance, err
}

// totals is what the statistics of a fit need of the rows.
type totals struct {
	deviance  float64
	saturated float64 // the log-likelihood of a perfect fit
	family.Misses
	theta family.ThetaSums
}

func (t *totals) add(other totals) {
	t.deviance += other.deviance
	t.saturated += other.saturated
	t.Squares += other.Squares
	t.Pearson += other.Pearson
	t.theta.Add(other.theta)
}

// measure returns the totals of some folds at a point, but for those of θ.
func (s surface) measure(ctx context.Context, p point, train fold.Set) (totals, error) {
	return s.total(ctx, p, train, func(w *placer, b rows.Block, deviance float64) totals {
		y := b.Encoder.Target()
		return totals{deviance: deviance, saturated: p.family.Saturated(y, b.Encoder.Trials(), b.Weights), Misses: w.Work(y, b.Weights)}
	})
}

// total adds up what a function makes of each block of some folds, once it is at a point.
func (s surface) total(
	ctx context.Context, p point, set fold.Set, of func(w *placer, b rows.Block, deviance float64) totals,
) (total totals, err error) {
	err = s.EachBlock(ctx, rows.Pass{Folds: set}, design.Fitting, func() rows.BlockWorker {
		w := p.newPlacer(read.BlockRows)
		var own totals
		return rows.BlockWorker{
			Take: func(b rows.Block) error {
				own.add(of(w, b, w.placeBlock(s.Layout, b)))
				return nil
			},
			Commit: func() error {
				total.add(own)
				own = totals{}
				return nil
			},
		}
	})
	return total, err
}
