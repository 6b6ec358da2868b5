package penglm

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/rows"
)

// run is one fit to some folds, as it goes.
type run struct {
	surface
	fit.Job
	family   family.Family
	standard *penalty.Standard
	penalty  penalty.Penalty

	// The weight and the squares about the mean response are framed.
	weight, mean, squares float64
	// oneOutcome marks a fold whose responses are all at one end of the range, so that no intercept is best.
	oneOutcome bool
	intercept  float64 // that roughly gives the mean

	*penalty.Fit     // the present coefficients; nil before the start
	steps        int // taken so far
}

func newRun(s surface, job fit.Job, f family.Family) (r *run, err error) {
	r = &run{surface: s, Job: job, family: f, standard: penalty.NewStandard(s.own, job.Train)}
	r.weight, r.mean, r.squares = s.own.Response(job.Train)
	r.oneOutcome = f.AtEnd(r.mean)
	r.mean, r.intercept, err = fit.NullStart(s.Data, job, &f, r.mean)
	return r, err
}

func (r *run) at(stable []float64) point { return point{family: &r.family, stable: stable} }

// foldsNear reports whether the rows are so many that their folds may try a step from the sums of them all.
func (r *run) foldsNear() bool {
	return r.held == nil && r.Folds != nil && family.FoldsNear(r.Rows(r.Train), r.Layout.Width(), r.Folds.K)
}

// fit finds the coefficients, from any that it has, and then any θ.
func (r *run) fit(ctx context.Context) error {
	if err := r.descend(ctx); err != nil || r.family.Name != family.NegBin {
		return err
	}
	return r.fitTheta(ctx)
}

// begin gives every row the mean, as nearly as the columns can.
func (r *run) begin(ctx context.Context) error {
	r.Fit = &penalty.Fit{Parameters: 1}
	r.Stable = make([]float64, r.Layout.Width())
	if r.Layout.Intercept {
		r.Stable[0] = r.intercept
	}
	if r.Layout.Intercept || r.oneOutcome || r.family.Link == family.Logit {
		return nil
	}
	level := r.at(r.Stable)
	level.level = r.intercept
	e, err := r.expand(ctx, level, r.Train, design.Fitting)
	if err != nil || math.IsNaN(e.deviance) {
		return err
	}
	r.Fit, err = r.standard.Step(ctx, e, r.penalty)
	return err
}

// method is a way to take Newton's steps.
type method struct {
	expand func(stable []float64, taken int) (expansion, error)
	step   func(context.Context, penalty.Working, penalty.Penalty) (*penalty.Fit, error)
	// near reports whether the last step, from an expansion, was short enough to end on.
	near func(e expansion, size float64) bool
}

// exactly is the method that finds all the digits.
func (r *run) exactly(ctx context.Context) method {
	return method{
		expand: func(stable []float64, taken int) (expansion, error) {
			return r.expand(ctx, r.at(stable), r.Train, r.precision(taken))
		},
		step: r.standard.Step,
		near: func(_ expansion, size float64) bool { return !r.Final && size < family.Near },
	}
}

// descend finds the coefficients, from any that it has.
func (r *run) descend(ctx context.Context) error {
	if r.Fit == nil {
		if err := r.begin(ctx); err != nil {
			return err
		}
	}
	return r.newton(ctx, r.exactly(ctx), family.NewSearch(r.family.Link, r.Stable))
}

// newton takes steps until they vanish. A fold that does not get there makes do with its best coefficients.
func (r *run) newton(ctx context.Context, m method, search *family.Search) error {
	if r.oneOutcome {
		return nil
	}
	for taken := range family.MostSteps {
		r.steps++
		e, err := m.expand(search.At, taken)
		if err != nil {
			return err
		}
		if !search.Descends(e.deviance + r.standard.Cost(r.penalty, search.At)) {
			if search.Stuck() {
				break
			}
			continue
		}
		if r.Fit, err = m.step(ctx, e, r.penalty); err != nil {
			return err
		}
		if search.Advance(difference(r.Stable, search.Best)) || m.near(e, search.Size) {
			return nil
		}
	}
	switch {
	case search.Best == nil:
		return fit.ErrNoStart(r.Data, &r.family)
	case r.Final && r.family.KeepsRange():
		return r.Fault("the fit did not converge in %d steps, as when the penalty is too small to hold separated rows; "+
			"raise --ridge or --lasso", r.steps)
	case r.Final:
		return fit.ErrNoEnd(r.Data, &r.family, r.steps)
	}
	r.Fit = &penalty.Fit{Parameters: r.Parameters}
	r.Stable = search.Best
	return nil
}

func difference(a, b []float64) []float64 { return floats.SubTo(make([]float64, len(a)), a, b) }

// precision returns that of the sums after so many steps. A step mends what the last one rounded, so float64 nearly always serves.
func (r *run) precision(taken int) design.Purpose {
	if r.Final && r.SampleIsAll() || taken > 25 {
		return design.FittingExtended
	}
	return design.Fitting
}

// fitTheta takes the fit to the negative binomial's. The penalty is on the coefficients alone.
func (r *run) fitTheta(ctx context.Context) error {
	search := family.ThetaSearch{
		Rough: r.Train != nil,
		Sum: func(theta float64) (family.ThetaSums, error) {
			sums, err := r.total(ctx, r.at(r.Stable), r.Train, func(w *placer, b rows.Block, _ float64) totals {
				return totals{theta: w.Theta(theta, b.Encoder.Target(), b.Weights)}
			})
			return sums.theta, err
		},
		Refit: func() error { return r.descend(ctx) },
	}
	settled, err := search.Fit(&r.family, r.mean)
	if err != nil || settled || !r.Final {
		return err
	}
	return fit.ErrThetaMoving(r.Data, &r.family)
}

// null returns the run of the intercept and the offsets alone, at its end.
func (r *run) null(ctx context.Context) (*run, error) {
	null := *r
	null.standard, null.Final = r.standard.Null(), false
	if err := null.begin(ctx); err != nil || !r.Layout.Intercept || r.Layout.Offset < 0 {
		return &null, err
	}
	return &null, null.descend(ctx)
}
