package glm

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/base/words"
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
	family family.Family
	null   null
	search *family.Search
	// precision is that of the sums. They start in float64, where a step mends what the last one rounded.
	precision design.Purpose
	passes    int

	last       step      // from the best coefficients
	dependent  []bool    // by column: the others determine it, whatever the weights
	separating []float64 // see position
	thetaError float64
}

// step is the regression of the working residuals at some coefficients.
type step struct {
	totals
	moments  *linear.Moments
	solution *linear.Solution
	// decrement is the fall in the deviance that it promises.
	decrement float64
}

// roughEnough is the most relative error that sums in float64 may leave in a covariance.
const roughEnough = 1e-9

func (r *run) fit(ctx context.Context) error {
	r.precision = design.Fitting
	if !r.Moments.System(r.Train).Rough && r.SampleIsAll() {
		r.precision = design.FittingExtended
	}
	if err := r.begin(ctx); err != nil {
		return err
	}
	if err := r.descend(ctx); err != nil || r.family.Name != family.NegBin {
		return err
	}
	return r.fitTheta(ctx)
}

// begin fits the null model, and takes a first step from means that lie near the responses.
func (r *run) begin(ctx context.Context) error {
	l, f := r.Layout, &r.family
	mean, _ := r.Moments.System(r.Train).Response()
	if f.AtEnd(mean) && r.Final {
		return r.errOneOutcome(mean)
	}
	if f.AtEnd(mean) { // a fold may be so by chance
		mean = math.Abs(mean - 0.5/float64(r.Rows(r.Train)))
	}
	r.null = null{mean: mean, intercept: f.Link.Of(mean)}
	if l.Offset >= 0 {
		r.null.intercept -= l.Arguments[l.Offset].Centre
	}
	if err := r.fitNull(ctx); err != nil {
		return err
	}
	first, err := r.stepFrom(ctx, position{family: f, guess: &r.null})
	if err != nil {
		return err
	}
	if first.solution == nil {
		return r.errNoStart()
	}
	for _, estimate := range first.solution.Estimates {
		r.dependent = append(r.dependent, math.IsNaN(estimate))
	}
	r.search = family.NewSearch(f.Link, first.solution.Stable)
	return nil
}

// safeStart returns the coefficients that give every row the null model's intercept, or as near as the columns come.
func (r *run) safeStart(ctx context.Context) ([]float64, error) {
	constant := make([]float64, read.BlockRows)
	floats.AddConst(r.null.intercept, constant)
	level := r.Working(func() rows.Reweigher {
		return rows.Reweigher{Weigh: func(b rows.Block) (weights, response []float64) { return b.Weights, constant[:b.N] }}
	})
	moments, err := level.SumBlocks(ctx, r.Train, design.FittingExtended)
	if err != nil {
		return nil, err
	}
	return linear.Solve(moments.System(r.Layout), r.Threads).Stable, nil
}

// stepFrom makes a pass, and solves for the step. There is none from outside the family's range.
func (r *run) stepFrom(ctx context.Context, p position) (s step, err error) {
	r.passes++
	if s.moments, err = p.working(r.Data, &s.totals).SumBlocks(ctx, r.Train, r.precision); err != nil {
		return s, err
	}
	system := s.moments.System(r.Layout)
	if !(s.deviance < math.Inf(1)) {
		return s, nil
	}
	s.solution = linear.Solve(system, r.Threads)
	if r.precision == design.Fitting && s.solution.ErrorBound > roughEnough {
		r.precision = design.FittingExtended
		return r.stepFrom(ctx, p)
	}
	s.decrement = math.Ldexp(s.moments.System(r.Layout).Explained(s.solution.Stable), -r.Layout.WeightExponent)
	return s, nil
}

// at returns the position of some coefficients.
func (r *run) at(stable []float64) position {
	return position{family: &r.family, stable: stable, separating: r.separating}
}

// descend takes Newton's steps until they vanish. The last is Fisher's, whose moments give the covariance.
func (r *run) descend(ctx context.Context) error {
	search, drift := r.search, r.driftBelow()
	observed := false
	for range family.MostSteps {
		p := r.at(search.At)
		p.observed = observed
		s, err := r.stepFrom(ctx, p)
		if err != nil {
			return err
		}
		if search.Best == nil && !r.beatsNull(s.deviance) {
			if s, err = r.restart(ctx); err != nil {
				return err
			}
		}
		if !search.Descends(s.deviance) {
			if search.Stuck() {
				break
			}
			continue
		}
		r.last = s
		settled := search.Advance(s.solution.Stable)
		drifting := s.decrement < drift && search.Size > family.Near
		if settled && !observed || drifting && !r.Final {
			return nil
		}
		if drifting {
			if err := r.separate(ctx); err != nil {
				return err
			}
			drift *= 1e-3
		}
		observed = !r.family.Canonical() && (search.Size > family.Near || !observed)
	}
	return r.failure()
}

// beatsNull reports whether the first coefficients are a fit place to start.
func (r *run) beatsNull(deviance float64) bool {
	return deviance < math.Inf(1) && !(deviance > 2*r.null.deviance && r.Layout.Intercept)
}

// restart moves the search to the safe start, and returns the step from there.
func (r *run) restart(ctx context.Context) (s step, err error) {
	if r.search.At, err = r.safeStart(ctx); err != nil {
		return s, err
	}
	return r.stepFrom(ctx, r.at(r.search.At))
}

// failure says why the search has not converged. A fold makes do with its best coefficients.
func (r *run) failure() error {
	f := &r.family
	switch {
	case r.search.Best == nil:
		return r.errNoStart()
	case !r.Final:
		r.search.At = r.search.Best
		return nil
	case !r.keepsRange():
		return r.Fault("the fit did not converge: with the %s link, the best fit takes some rows' means to the end of the %s family's range; "+
			"leave out --link, for one that keeps them within it", f.Link.Name, f.Name)
	}
	return r.Fault("the fit did not converge in %d passes over the rows, as when a few rows lie very far from the rest; "+
		"rescale or drop the most extreme values, or use fewer terms", r.passes)
}

// keepsRange reports whether every η gives a mean within the family's range.
func (r *run) keepsRange() bool {
	return r.family.Link.HasTails() && (r.family.Name != family.Binomial || r.family.Link != family.Log)
}

func (r *run) errNoStart() error {
	if !r.keepsRange() {
		return r.Fault("the fit did not converge: with the %s link, no start was found that keeps every mean within the %s family's range; "+
			"add an intercept, or leave out --link", r.family.Link.Name, r.family.Name)
	}
	return r.Fault("the fit did not converge: its means overflow from the start; rescale the response, or check that an offset is a logarithm")
}

func (r *run) errOneOutcome(mean float64) error {
	outcome := words.Number(mean, 1)
	switch l := r.Layout; {
	case l.Outcomes != nil:
		outcome = read.Quote(l.Outcomes[int(mean)])
	case l.Trials != "" && mean == 1:
		outcome = "all of " + read.Quote(l.Trials)
	}
	return r.Fault("the response %s is %s on every usable row, so there is nothing to fit", read.Quote(r.Layout.Target().Label), outcome)
}
