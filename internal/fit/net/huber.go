package net

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/neural"
	"github.com/regress/regress/internal/outlier"
	"github.com/regress/regress/internal/rows"
)

// byHuber is the goal of a net under Huber's loss.
//
// A net can fit its own rows as closely as it likes, so their residuals tell
// nothing of the scale. That comes from the held-out rows of some quick nets.
type byHuber struct {
	bySquares
	// centre and spread are those of the response, and scale that of the residuals, as the view has them.
	centre, spread, scale float64
}

// newByHuber standardises the view's response by figures that outliers do not sway, unless it is to stay as it is.
func (e *estimator) newByHuber(ctx context.Context, data *rows.Data, job fit.Job, view *rows.View) (goal, error) {
	median, err := outlier.Constant(data, job.Train, 0).Median(ctx)
	if err != nil {
		return nil, err
	}
	gauge := new(outlier.MAD)
	gauge.Expect(0, math.Inf(1))
	mad, err := outlier.Constant(data, job.Train, median).Scale(ctx, gauge)
	if err != nil {
		return nil, err
	}
	system := data.Moments.System(job.Train)
	_, squares := system.Response()
	spread := math.Sqrt(squares / system.Weight.Hi)
	if mad > 0 { // a skewed response may well have a standard deviation a few times its MAD
		spread = min(spread, 3*mad/math.Sqrt(system.Weight.Hi/float64(system.Rows)))
	}
	if !e.NoScale {
		view.Response.Offset, view.Response.Scale = median, spread
	}
	g := &byHuber{bySquares: bySquares{data, job, *view}}
	g.centre, g.spread = (median-view.Response.Offset)/view.Response.Scale, spread/view.Response.Scale
	return g, nil
}

// aim trains pilots, each with the scale that the last has left, until that stops falling.
func (g *byHuber) aim(ctx context.Context, _ *estimator, store *batches.Store[float32], o *neural.Options) (linear.Feature, error) {
	const mostPilots, finest = 3, 1e-4 // float32 tells no smaller share of the spread
	typical := g.spread * math.Sqrt(store.MeanWeight())
	g.scale = typical / 4
	huber := &neural.Huber{Bend: outlier.Huber.Tuning * g.scale, Reach: 10*g.spread + math.Abs(g.centre)}
	o.Deviance = &neural.Deviance{Family: family.Family{Link: family.Identity}, Scale: 1, Factor: 1, Huber: huber}
	o.Deviance.Null = g.centre*g.centre + g.spread*g.spread/2
	for range mostPilots {
		pilot, err := neural.Pilot(ctx, store, *o)
		if err != nil || len(pilot.Y) == 0 {
			return g.view.Response, err
		}
		last := *huber
		g.scale = outlier.Measure(&outlier.MAD{Floor: finest * typical}, weightedResiduals(pilot), 0)
		huber.Bend = outlier.Huber.Tuning * g.scale
		huber.Reach = max(huber.Reach, 3*floats.Norm(pilot.Eta, math.Inf(1)))
		clear(pilot.Eta)
		o.Deviance.Null = huber.Mean(pilot)
		if huber.Bend > last.Bend/2 && huber.Reach < 2*last.Reach {
			break
		}
	}
	return g.view.Response, nil
}

func weightedResiduals(rows neural.Scored) []float64 {
	residuals := floats.SubTo(make([]float64, len(rows.Y)), rows.Y, rows.Eta)
	for i, weight := range rows.Weights {
		residuals[i] *= math.Sqrt(weight)
	}
	return residuals
}

func (g *byHuber) conclude(ctx context.Context, r *fit.Result, m *model, trained *neural.Trained, _ *batches.Store[float32]) (err error) {
	unit := g.view.Unit(g.Layout)
	weighted := unit / math.Sqrt(g.view.Weight) // the residuals hold the roots of the view's weights
	var residuals []float64
	if trained.HeldOut != nil {
		held := trained.HeldOutRows()
		residuals = weightedResiduals(held)
		r.Summary.Net.HeldOutRMSE = unit * floats.Norm(residuals, 2) / math.Sqrt(floats.Sum(held.Weights))
		floats.Scale(weighted, residuals)
	}
	r.HeldOut = inference.NewHeldOut(residuals)
	if r.Statistics, err = fit.Measure(ctx, g.Data, g.Train, m, 0); err != nil {
		return err
	}
	r.ResidualSD = math.NaN()
	if !g.Final {
		return nil
	}
	at := outlier.Scaled{Loss: outlier.Huber, Scale: g.scale * weighted / outlier.Unit(g.Layout)}
	_, err = outlier.Residuals{Data: g.Data, Train: g.Train, Predict: m.Predict}.Report(ctx, &r.Summary, fit.Huber, at)
	return err
}
