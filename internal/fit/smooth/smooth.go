// Package smooth is additive models: smooth curves, surfaces and random intercepts, beside ordinary terms.
//
// Each is some columns under a penalty, whose weight REML chooses. In the right coordinates every
// penalty is diagonal, so all of them are one [reml.Problem], which needs only the moments.
package smooth

import (
	"context"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/reml"
	"github.com/regress/regress/internal/rows"
)

// Kind is a model with smooths or random intercepts.
var Kind = fit.Kind{
	Name: name, ChosenBy: []fit.Option{fit.Smooths}, Accepts: []fit.Option{fit.Family, fit.Link, fit.Trials},
	Because: "a smooth or a random intercept, whose penalty is chosen by REML; leave it out, or write spline(x, 6) or C(g) for the term",
	New:     newEstimator, Load: load,
}

const name = "additive"

// estimator is for least squares.
type estimator struct {
	level float64
	// near, if set, holds the log weights of a fit to most of the same rows. They are kept if settled, and else a start.
	near    []float64
	settled bool
}

func newEstimator(o fit.Options) (fit.Estimator, error) {
	e := &estimator{level: o.Level}
	switch {
	case o.Family != "":
		f, err := o.CheckFamily()
		return &generalised{estimator: e, family: f}, err
	case o.Link != "":
		return nil, fit.Refuse(fit.Link, "is for a family other than gaussian; add --family")
	case o.Trials != "":
		return nil, fit.Refuse(fit.Trials, "is for --family binomial")
	}
	return e, nil
}

func (e *estimator) Needs() rows.Needs { return rows.Needs{} }

func (e *estimator) Loss() loss.Loss { return loss.Squared }

func (e *estimator) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	q, err := equationsFor(data, job, 0)
	if err != nil {
		return nil, err
	}
	sums := q.sums
	s, err := q.choose(ctx, e.search(job), job.Final)
	if err != nil {
		return nil, fault(data, err)
	}
	m := s.model(fit.NewLinear(data, job, q.calm(s.stable())))
	sse := 0.0
	if !s.Perfect() {
		sse = sums.SSE(m.Stable)
	}
	result := s.result(m, linear.Measure(data.Layout, sums.Rows, sums.Weight.Hi, sse, sums.TotalSquares(), s.TotalEDF()))
	result.Summary.Solver.Name = "exact"
	if q.expensive() {
		result.Nearby = &estimator{level: e.level, near: s.LogWeights}
	}
	result.Settled = &estimator{level: e.level, near: s.LogWeights, settled: true}
	if !job.Final {
		return result, nil
	}
	m.Variance, m.DF = s.residualVariance(sse, result.ResidualDF)
	completeStatistics(&result.Statistics, sums)
	return result, s.report(ctx, data, result, m, e.level)
}

// equationsFor returns those of a job's rows under their own weights.
func equationsFor(data *rows.Data, job fit.Job, variance float64) (*equations, error) {
	var sums *linear.System
	if total := data.Moments.Total; job.Train == nil && data.Folds == nil && total != nil {
		sums = total.System(data.Layout) // the folds' own way would keep a second copy
	} else {
		sums = data.Moments.System(job.Train)
	}
	q, err := newEquations(sums, meansOf(sums), variance)
	if err == nil && job.Final {
		err = q.check()
	}
	if err != nil {
		return nil, data.Fault("%v", err)
	}
	return q, nil
}

// expensive reports whether a search takes long enough that the folds of a select should start from the fit of all the rows.
func (q *equations) expensive() bool { return len(q.coordinates) > 100 }

// search returns how a job chooses its weights.
func (e *estimator) search(job fit.Job) reml.Search {
	search := reml.Search{Start: e.near, Tolerance: reml.Rough, Stay: e.settled}
	if job.Final {
		search.Tolerance = reml.Exact
	}
	return search
}
