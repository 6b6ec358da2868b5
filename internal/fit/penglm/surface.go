package penglm

import (
	"context"
	"math"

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

// expand returns the deviance of some folds at a point, and the regression that stands for it nearby.
func (s surface) expand(ctx context.Context, p point, train fold.Set, precision design.Purpose) (float64, penalty.Working, error) {
	if wide, ok := s.own.(*penalty.Wide); ok {
		priors, _ := wide.WeightsIn(train)
		w := p.newPlacer(len(priors))
		wide.Combine(w.eta, p.stable)
		deviance := math.Ldexp(w.place(wide.Target(), wide.Offsets, priors), -s.Layout.WeightExponent)
		weights, residuals := w.work(wide.Target(), priors)
		return deviance, penalty.WorkingRows{Wide: wide, Weights: weights, Residuals: residuals, At: p.stable}, ctx.Err()
	}
	var deviance float64
	working := s.Working(func() rows.Reweigher {
		w, own := p.newPlacer(read.BlockRows), 0.0
		return rows.Reweigher{
			Weigh: func(b rows.Block) (weights, response []float64) {
				own += w.placeBlock(s.Layout, b)
				return w.work(b.Encoder.Target(), b.Weights)
			},
			Commit: func() {
				deviance += own
				own = 0
			},
		}
	})
	moments, err := working.SumBlocks(ctx, train, precision)
	system := func() *linear.System { return moments.System(s.Layout) }
	return deviance, penalty.WorkingSums{System: system, At: p.stable, Threads: s.Threads}, err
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

// measure returns the totals of some folds at a point. Given a θ that is not 0, it sums only for that.
func (s surface) measure(ctx context.Context, p point, train fold.Set, theta float64) (total totals, err error) {
	err = s.EachBlock(ctx, rows.Pass{Folds: train}, design.Fitting, func() rows.BlockWorker {
		w := p.newPlacer(read.BlockRows)
		var own totals
		return rows.BlockWorker{
			Take: func(b rows.Block) error {
				y, deviance := b.Encoder.Target(), w.placeBlock(s.Layout, b)
				if theta != 0 {
					own.theta.Add(w.Theta(theta, y, b.Weights))
					return nil
				}
				own.add(totals{deviance: deviance, saturated: p.family.Saturated(y, b.Encoder.Trials(), b.Weights), Misses: w.Work(y, b.Weights)})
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
