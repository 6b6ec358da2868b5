package smooth

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/glm"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
)

// generalised is the estimator under a family. Each pass sums a working regression, and REML chooses its weights
// afresh, as in mgcv's bam. Those are the rounds of a fit in pieces too, so one machine and a cluster share them.
type generalised struct {
	*estimator
	family *family.Family
	// from, if set, holds the stable coefficients of a fit to most of the same rows, and then any log θ.
	from []float64
}

func (g *generalised) Needs() rows.Needs {
	return rows.Needs{Reweights: rows.ManyPasses, Because: string(fit.Family)}
}

// Loss is the family's deviance. That of a negative binomial is Poisson's, which needs no θ.
func (g *generalised) Loss() loss.Loss { return g.family.Loss }

func (g *generalised) rounds(job *fit.Job) glm.Rounds {
	return glm.Rounds{Family: g.family, Fisher: true, Job: job}
}

func (g *generalised) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	rounds := g.rounds(&job)
	it, err := rounds.Begin(data)
	if err != nil {
		return nil, err
	}
	if g.from != nil {
		it.Search, it.Steps = new(family.NewSearch(g.family.Link, slices.Clone(g.from)).Save()), 2
		it.LogWeights, it.Frozen = g.near, g.settled
	}
	s, err := g.newStepper(data, job)
	if err != nil {
		return nil, err
	}
	for {
		working, totals, err := rounds.Sum(ctx, data, fisherUntilFrozen(it))
		if err != nil {
			return nil, err
		}
		next, result, err := s.advance(ctx, rounds, it, working, totals)
		stuck := err != nil && s.solution != nil && ctx.Err() == nil
		if !job.Final && result == nil && (stuck || it.Search != nil && s.servesFold()) { // a fold makes do with its best
			return s.foldResult(next), ctx.Err()
		}
		if result != nil || err != nil {
			return result, err
		}
		it = next
	}
}

// fisherUntilFrozen keeps Newton's weights from REML, since only Fisher's make the working residuals Pearson's.
func fisherUntilFrozen(it *fit.Iteration) *fit.Iteration {
	own := *it
	own.Observed = it.Observed && it.Frozen
	return &own
}

// Begin, Sum and Advance make the estimator a fit.Iterative.
func (g *generalised) Begin(data *rows.Data) (*fit.Iteration, error) {
	return g.rounds(nil).Begin(data)
}

func (g *generalised) Sum(ctx context.Context, piece *rows.Data, it *fit.Iteration) (*linear.Moments, fit.Totals, error) {
	return g.rounds(&fit.Job{Final: true}).Sum(ctx, piece, fisherUntilFrozen(it))
}

func (g *generalised) Advance(
	ctx context.Context, data *rows.Data, it *fit.Iteration, working *linear.Moments, totals fit.Totals,
) (*fit.Iteration, *fit.Result, error) {
	s, err := g.newStepper(data, fit.Job{Final: true})
	if err != nil {
		return nil, nil, err
	}
	if it.Search != nil && len(it.LogWeights) != s.plain.Size() {
		return nil, nil, data.Fault("the plan's round does not fit its smooths; start again from the first")
	}
	return s.advance(ctx, g.rounds(nil), it, working, totals)
}

// knownVariance returns the framed variance of the working response, or 0 if REML is to find it.
func (g *generalised) knownVariance(data *rows.Data) float64 {
	if !g.family.FixedDispersion() {
		return 0
	}
	return math.Ldexp(1, data.Layout.WeightExponent)
}

// startingAt returns the estimator that starts from a fit.
func (g *generalised) startingAt(from, logWeights []float64, settled bool) *generalised {
	return &generalised{&estimator{level: g.level, near: logWeights, settled: settled}, g.family, from}
}
