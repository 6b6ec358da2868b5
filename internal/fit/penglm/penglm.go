// Package penglm is generalised linear models under a ridge, a lasso or both. It minimises
//
//	½ deviance + ½ ridge·‖w‖² + lasso·‖w‖₁
//
// over the coefficients w of the standardised columns, by Newton's steps that each solve a penalised regression.
package penglm

import (
	"context"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/penalised"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/rows"
)

// Kind is a family's fit under a penalty.
var Kind = fit.Kind{
	Name: name, ChosenBy: []fit.Option{fit.Ridge, fit.Lasso}, Under: fit.Family, Accepts: []fit.Option{fit.Link, fit.Trials},
	Because: "a penalty under a family; leave out one or the other",
	New:     newEstimator, Load: load,
}

const name = "penalised generalised linear"

type estimator struct {
	family  *family.Family
	search  penalty.Search
	noScale bool
	level   float64
	wide    *rows.Penalised
}

func newEstimator(o fit.Options) (_ fit.Estimator, err error) {
	e := &estimator{search: penalised.SearchOf(o), noScale: o.NoScale, level: o.Level, wide: new(rows.Penalised)}
	e.family, err = o.CheckFamily()
	return e, err
}

// Needs asks for folds only to choose a penalty, since the family gives the prediction intervals.
func (e *estimator) Needs() rows.Needs {
	needs := rows.Needs{Reweights: rows.ManyPasses, RowsIfWide: true, Because: string(fit.Family)}
	if e.search.Searches() {
		needs.Folds = rows.ForTuning
	}
	if e.search.AutoLasso || e.search.Lasso > 0 {
		needs.Dense, needs.Because = true, string(fit.Lasso)
	}
	return needs
}

// Loss is the family's deviance. That of a negative binomial is Poisson's, which needs no θ.
func (e *estimator) Loss() loss.Loss { return e.family.Loss }

func (e *estimator) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	s, err := e.surface(data)
	if err != nil {
		return nil, err
	}
	r, err := newRun(s, job, *e.family)
	if err != nil {
		return nil, err
	}
	r.penalty = e.search.Penalty
	if !e.search.Searches() {
		if err := r.fit(ctx); err != nil {
			return nil, err
		}
		return e.result(ctx, r)
	}
	chosen, err := r.choose(ctx, e.search)
	if err != nil {
		return nil, err
	}
	result, err := e.result(ctx, r)
	if err != nil {
		return nil, err
	}
	settled := *e
	settled.search = penalty.Search{Penalty: r.penalty}
	result.Settled, result.Restraint = &settled, "Fewer terms may do better."
	result.Summary.Chosen = e.search.Chosen()
	if job.Final {
		result.History.Path = chosen.describe(r, e.search)
	}
	return result, nil
}

// mostHeld bounds the columns of a short table that is held for a path. Past it they are mostly levels, which moments sum quicker.
const mostHeld = 500

func (e *estimator) surface(data *rows.Data) (s surface, err error) {
	s.Data = data
	if s.own, err = e.wide.Of(data, !e.noScale, nil); err != nil {
		return s, err
	}
	if data.Moments == nil || e.search.Searches() && data.SampleIsAll() && data.Layout.Width() <= mostHeld {
		s.held, err = e.wide.Held(data, !e.noScale)
	}
	return s, err
}
