package glm

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
)

// A pass over pieces is dear, so each round takes a step in the coefficients, in θ and in the null model at once.

// Rounds is the part of [fit.Iterative] that is the same with a penalty as without.
type Rounds struct {
	Family *family.Family
	// Fisher asks that the last step be Fisher's, whose moments give the covariance.
	Fisher bool
	// Job, if set, is of rows that are all at hand, whose sums may be in float64. Otherwise it is the final fit of some pieces.
	Job *fit.Job
}

func (g Rounds) job() fit.Job { return *cmp.Or(g.Job, &fit.Job{Final: true}) }

// Stepper is the rest, for one round.
type Stepper interface {
	// Cost is what a penalty adds to the deviance of some coefficients. A Step may change the penalty.
	Cost(at []float64) float64
	// Step returns the move from them that a working regression asks for. It reports
	// whether that would gain less than some deviance, and so may be a drift to infinity.
	Step(ctx context.Context, at []float64, working *linear.Moments, least float64) (step []float64, idle bool, err error)
	// Conclude returns the final fit, after the last Step.
	Conclude(ctx context.Context, end End) (*fit.Result, error)
}

// End is where the rounds have ended. The totals are final: their null model has converged, and they are of R's likelihood.
type End struct {
	fit.Totals
	Family family.Family
	// From is where the last step started, and To is where it ended.
	From, To []float64
	Steps    int
}

// Begin implements fit.Iterative.
func (g Rounds) Begin(data *rows.Data) (*fit.Iteration, error) {
	r := &run{Data: data, Job: g.job(), family: *g.Family}
	err := r.startNull()
	return &fit.Iteration{Null: family.NewSearch(g.Family.Link, []float64{r.null.intercept}).Save(), Mean: r.null.mean}, err
}

// split returns the family at a point of the search, and the coefficients there.
func (g Rounds) split(at []float64, l *design.Layout) (family.Family, []float64) {
	f := *g.Family
	if len(at) > l.Width() {
		f.Theta = math.Exp(at[l.Width()])
	}
	return f, at[:l.Width()]
}

// Sum implements fit.Iterative.
func (g Rounds) Sum(ctx context.Context, piece *rows.Data, it *fit.Iteration) (_ *linear.Moments, sum fit.Totals, err error) {
	r := &run{Data: piece, family: *g.Family, predictor: newColumns(piece, nil), null: null{mean: it.Mean, intercept: it.Null.At[0]}}
	p := r.at(nil)
	p.observed = it.Observed
	if it.Search == nil {
		p.guess = &r.null
	} else {
		r.family, p.coefficients = g.split(it.Search.At, piece.Layout)
	}
	intercept := r.null.intercept
	if !piece.Layout.Intercept {
		intercept = 0
	}
	working := piece.Working(func() rows.Reweigher {
		var own fit.Totals
		w, n := p.newWeigher(), newNullSummer(&r.family, intercept, nil)
		return rows.Reweigher{
			Weigh: func(b rows.Block) (weights, response []float64) {
				y := b.Encoder.Target()
				n.add(b.Encoder, b.Weights)
				weights, response = w.weigh(b)
				if r.family.Name == family.NegBin {
					own.Theta.Add(w.Theta(r.family.Theta, y, b.Weights))
				}
				if b.Weights == nil {
					own.Response += floats.Sum(y)
				} else {
					own.Response += kernel.Dot(y, b.Weights)
				}
				return weights, response
			},
			Commit: func() {
				sum.Add(own)
				sum.Add(fit.Totals{
					Deviance: w.deviance, Squares: w.Squares, Pearson: w.Pearson, Saturated: n.own.saturated, Weight: n.own.weight,
					NullDeviance: n.own.deviance, NullScore: n.own.score, NullInformation: n.own.information,
				})
				own = fit.Totals{}
				w.totals, *n.own = totals{}, nullTotals{}
			},
		}
	})
	precision := design.FittingExtended
	if g.Job != nil {
		precision = design.Fitting
	}
	moments, err := working.SumBlocks(ctx, g.job().Train, precision)
	return moments, sum, err
}
