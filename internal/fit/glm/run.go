package glm

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
)

// run is one fit, as it goes.
type run struct {
	*rows.Data
	fit.Job
	predictor predictor
	panel     *absorbed // the predictor, if it has absorbed effects
	share     predictor // of the rows that were rehearsed on, if any
	family    family.Family
	null      null
	search    *family.Search
	steps     int

	last       step      // from the best coefficients
	dependent  []bool    // by column: the others determine it, whatever the weights
	separating []float64 // see position, as for the suspects
	suspects   *suspects
	thetaError float64
}

func (r *run) fit(ctx context.Context) error {
	if err := r.begin(ctx); err != nil {
		return err
	}
	if err := r.descend(ctx); err != nil {
		return err
	}
	if r.null.search != nil {
		if err := r.fitNull(ctx); err != nil {
			return err
		}
	}
	if r.family.Name != family.NegBin {
		return nil
	}
	return r.fitTheta(ctx)
}

// startNull puts the null model at the mean response.
func (r *run) startNull() (err error) {
	mean, _ := r.Moments.System(r.Train).Response()
	r.null.mean, r.null.intercept, err = fit.NullStart(r.Data, r.Job, &r.family, mean)
	return err
}

// begin finds where the search starts. It fits the null model, unless that can share the passes of the steps.
func (r *run) begin(ctx context.Context) error {
	if err := r.startNull(); err != nil {
		return err
	}
	start, err := r.rehearse(ctx)
	if err != nil {
		return err
	}
	if start != nil {
		r.null.search = family.NewSearch(r.family.Link, []float64{r.null.intercept})
		r.search = family.NewSearch(r.family.Link, start)
		r.search.Tolerance *= 4 // it is the covariance that lags by a step, and its errors average out over so many rows
		return nil
	}
	if err := r.fitNull(ctx); err != nil {
		return err
	}
	return r.guess(ctx)
}

// guess takes a first step from means that lie near the responses.
func (r *run) guess(ctx context.Context) error {
	f := &r.family
	first, err := r.stepFrom(ctx, position{predictor: r.predictor, family: f, guess: &r.null, ceiling: math.Inf(1)})
	if err != nil {
		return err
	}
	if first.solution == nil {
		return fit.ErrNoStart(r.Data, &r.family)
	}
	r.search = family.NewSearch(f.Link, first.coefficients)
	if r.panel == nil || r.driftBelow() == 0 {
		return nil
	}
	if found, err := r.panel.sendToEnds(ctx, f, r.search.At); err != nil || !found {
		return err
	}
	return r.setAsideFading(ctx, r.search.At, make([]float64, len(r.search.At)))
}

// stepFrom makes the passes of a step. The first that there is tells which columns are dependent.
func (r *run) stepFrom(ctx context.Context, p position) (step, error) {
	r.steps++
	if r.null.search != nil {
		p.nullAt = &r.null.intercept
	}
	s, err := r.predictor.step(ctx, p)
	if err == nil && r.null.search != nil {
		err = r.followNull(ctx, s.null)
	}
	if r.dependent == nil && s.solution != nil {
		for _, estimate := range s.solution.Estimates {
			r.dependent = append(r.dependent, math.IsNaN(estimate))
		}
	}
	return s, err
}

// at returns the position of some coefficients.
func (r *run) at(coefficients []float64) position {
	return position{
		predictor: r.predictor, family: &r.family, coefficients: coefficients, ceiling: math.Inf(1),
		separating: r.separating, suspects: r.suspects,
	}
}

// counted returns the present position, on only the rows that the statistics count.
func (r *run) counted() position {
	p := r.at(r.search.At)
	if r.panel != nil && r.Train == nil {
		p.singletons = r.panel.kept.Singletons
	}
	return p
}

// descend takes Newton's steps until they vanish. The last is Fisher's, whose moments give the covariance.
func (r *run) descend(ctx context.Context) error {
	search, drift := r.search, math.Inf(1)
	observed := r.share != nil && !r.family.Canonical() && search.Best == nil // a rehearsal ends near enough for Newton
	for range family.MostSteps {
		p := r.at(search.At)
		p.observed, p.ceiling = observed, search.Ceiling()
		s, err := r.stepOrRestart(ctx, p)
		if err != nil {
			return err
		}
		if !search.Descends(s.deviance) {
			if search.Stuck() {
				break
			}
			continue
		}
		r.last = s
		drifting := s.decrement < min(drift, r.driftBelow())
		// Once a drift has proved to be no separation, it may end where the likelihood is flat to the last digit.
		settled := search.Advance(s.coefficients) || !drifting && s.decrement < 1e-12*r.driftBelow()
		drifting = drifting && search.Size > family.Near
		if settled && !observed || r.servesFold(observed, drifting) {
			return nil
		}
		if drifting {
			if err := r.separate(ctx); err != nil {
				return err
			}
			drift = s.decrement * r.patience()
		} else if err := r.correct(ctx, p); err != nil {
			return err
		}
		observed = !r.family.Canonical() && (search.Size > family.Near && !settled || !observed)
	}
	return r.failure()
}

// servesFold reports whether a fit that needs no covariance can end: on a short step of Newton's, or in a drift.
func (r *run) servesFold(observed, drifting bool) bool {
	if r.Final {
		return false
	}
	newton := observed || r.family.Canonical()
	return newton && r.search.Size < family.Near && r.family.Name != family.NegBin || drifting && r.suspects == nil
}

// stepOrRestart steps from a position, or from the null model if the first position is no fit place to start.
func (r *run) stepOrRestart(ctx context.Context, p position) (step, error) {
	s, err := r.stepFrom(ctx, p)
	if err == nil && r.search.Best == nil && !r.beatsNull(s.deviance) {
		return r.restart(ctx)
	}
	return s, err
}

// beatsNull reports whether the first coefficients are a fit place to start.
func (r *run) beatsNull(deviance float64) bool {
	return deviance < math.Inf(1) && !(deviance > 2*r.null.deviance && r.Layout.Intercept)
}

// restart moves the search to where every row has the null model's intercept, or as near as the columns come.
func (r *run) restart(ctx context.Context) (step, error) {
	stable, err := r.levelStart(ctx)
	if err != nil {
		return step{}, err
	}
	for j := range r.search.At {
		if j < len(stable) || math.Abs(r.search.At[j]) != far {
			r.search.At[j] = 0
		}
	}
	copy(r.search.At, stable)
	return r.stepFrom(ctx, r.at(r.search.At))
}

func (r *run) levelStart(ctx context.Context) ([]float64, error) {
	if r.Layout.Intercept {
		stable := make([]float64, r.Layout.Width())
		stable[0] = r.null.intercept
		return stable, nil
	}
	constant := slices.Repeat([]float64{r.null.intercept}, read.BlockRows)
	level := r.Working(func() rows.Reweigher {
		return rows.Reweigher{Weigh: func(b rows.Block) (weights, response []float64) { return b.Weights, constant[:b.N] }}
	})
	moments, err := level.SumBlocks(ctx, r.Train, design.FittingExtended)
	if err != nil {
		return nil, err
	}
	return linear.Solve(moments.System(r.Layout), r.Threads).Stable, nil
}

// failure says why the search has not converged. A fold makes do with its best coefficients.
func (r *run) failure() error {
	switch {
	case r.search.Best == nil:
		return fit.ErrNoStart(r.Data, &r.family)
	case !r.Final:
		r.search.At = r.search.Best
		return nil
	}
	return fit.ErrNoEnd(r.Data, &r.family, r.steps)
}
