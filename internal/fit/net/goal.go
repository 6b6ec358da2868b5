package net

import (
	"context"
	"math"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/neural"
	"github.com/regress/regress/internal/rows"
)

// goal is the part of one fit that depends on its loss.
type goal interface {
	// aim gives the options the loss. It returns what the net's output stands for.
	aim(ctx context.Context, e *estimator, store *batches.Store[float32], options *neural.Options) (linear.Feature, error)
	units() units
	// conclude gives a result its statistics, and whatever its intervals need.
	conclude(ctx context.Context, r *fit.Result, m *model, trained *neural.Trained, store *batches.Store[float32]) error
}

// units relate training to the user's terms.
type units struct {
	loss, rise float64 // take a sum of losses, and an importance, to the user's units
	penalty    float64 // takes the user's ridge to training's
}

// bySquares is the goal of a net that has no family.
type bySquares struct {
	*rows.Data
	fit.Job
	view rows.View
}

func (g bySquares) aim(context.Context, *estimator, *batches.Store[float32], *neural.Options) (linear.Feature, error) {
	return g.view.Response, nil
}

func (g bySquares) units() units {
	return units{loss: g.view.SquaredUnit(g.Layout), rise: g.view.Unit(g.Layout), penalty: g.view.Weight}
}

func (g bySquares) conclude(ctx context.Context, r *fit.Result, m *model, trained *neural.Trained, _ *batches.Store[float32]) (err error) {
	var residuals []float64
	if held, unit := trained.HeldOut, g.view.Unit(g.Layout); held != nil {
		r.Summary.Net.HeldOutRMSE = held.RMSE * unit
		if held.LineRMSE != 0 { // else the inputs were too many to fit one
			r.Summary.Net.LineRMSE = held.LineRMSE * unit
		}
		weighted := unit / math.Sqrt(g.view.Weight) // the residuals hold the roots of the view's weights
		for _, residual := range held.Residuals {
			residuals = append(residuals, residual*weighted)
		}
	}
	r.HeldOut = inference.NewHeldOut(residuals)
	r.Statistics, err = fit.Measure(ctx, g.Data, g.Train, m, 0)
	r.ResidualSD = math.NaN() // a net has no degrees of freedom to correct by
	return err
}
