package glm

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
)

// rehearse fits a share of a long table's rows. From there, all the rows take about three steps.
// It returns nil if the share does not determine every coefficient, as when a level is rare.
func (r *run) rehearse(ctx context.Context) (start []float64, err error) {
	const every, mostSteps, near = 16, 8, 0.05
	thinned := r.Thinned(every)
	if thinned == nil || r.panel != nil {
		return nil, nil
	}
	own := &run{Data: thinned, Job: r.Job, predictor: newColumns(thinned, r.Train), family: r.family, null: r.null}
	if own.fitNull(ctx) != nil || own.guess(ctx) != nil || own.fullRank() < r.Solve(r.Train).Rank {
		return nil, ctx.Err()
	}
	for range mostSteps {
		p := own.at(own.search.At)
		p.observed = !r.family.Canonical()
		s, err := own.stepFrom(ctx, p)
		if err != nil || !own.search.Descends(s.deviance) {
			return nil, err
		}
		if own.search.Advance(s.coefficients) || own.search.Size < near {
			if r.Layout.Offset >= 0 { // otherwise the mean gives it
				r.null.intercept = own.null.intercept
			}
			r.share = own.predictor
			return own.search.At, nil
		}
	}
	return nil, nil
}

// correct adds to the Newton step that was just taken from a position what its curvature leaves out.
// That is of the order of the step's square, and the share gives it to a few percent, which saves a pass over all the rows.
func (r *run) correct(ctx context.Context, from position) error {
	const (
		mostRounds = 3
		// A larger share of the step says that these rows are unlike the rest, or that the step is too long for a series.
		mostShare = 0.25
		// A correction is off by about the step's size, as a share. From this on, that is more than the rows' own error.
		long = 0.03
	)
	newton := from.observed || r.family.Canonical()
	if r.share == nil || !newton || r.separating != nil || r.search.Size < family.Near {
		return nil
	}
	plain, doubt := r.search.At, 1.0
	for round := 0; round < mostRounds && doubt > long; round++ {
		correction, err := r.correction(ctx, from, r.search.At)
		if err != nil || !(floats.Norm(correction, 2) < mostShare*floats.Distance(plain, from.coefficients, 2)) {
			return err
		}
		r.search.At = floats.AddTo(correction, correction, plain)
		doubt *= r.search.Size
	}
	return nil
}

// correction estimates it at some coefficients. Where they move a row by Δη, Newton's model has its score fall from w·r
// to w·(r − Δη). What the true score has beyond that, over w, is a working response whose regression is the correction.
func (r *run) correction(ctx context.Context, from position, coefficients []float64) ([]float64, error) {
	from.predictor = r.share
	to := from
	to.coefficients = coefficients
	excess := r.share.all().Working(func() rows.Reweigher {
		before, after := from.newWeigher(), to.newWeigher()
		return rows.Reweigher{Weigh: func(b rows.Block) (weights, response []float64) { return excessScore(before, after, b) }}
	})
	moments, err := excess.SumBlocks(ctx, r.Train, design.Fitting)
	if err != nil {
		return nil, err
	}
	return linear.Solve(moments.System(r.Layout), r.Threads).Stable, nil
}

// excessScore returns the weights before a step, and w′·r′/w − (r − Δη), where the primes are after it.
func excessScore(before, after *weigher, b rows.Block) (weights, response []float64) {
	weights, residuals := before.weigh(b)
	laterWeights, response := after.weigh(b)
	for r, weight := range weights {
		response[r] *= laterWeights[r] / max(weight, math.SmallestNonzeroFloat64)
	}
	kernel.Subtract(response, response, residuals)
	kernel.Add(response, response, after.eta[:b.N])
	kernel.Subtract(response, response, before.eta[:b.N])
	return weights, response
}
