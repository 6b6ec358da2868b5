package glm

import (
	"context"
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/rows"
)

// These serve a kind of model that finds a family's linear predictor in its own way.

// Null is the model of the intercept and the offsets alone. Its sums are in the units of the rows' own weights.
type Null struct{ Intercept, Deviance, Information, Weight float64 }

// FitNull fits it to a job's rows.
func FitNull(ctx context.Context, data *rows.Data, job fit.Job, f family.Family) (Null, error) {
	r := &run{Data: data, Job: job, family: f}
	if err := r.startNull(); err != nil {
		return Null{}, err
	}
	if err := r.fitNull(ctx); err != nil {
		return Null{}, err
	}
	if math.IsNaN(r.null.deviance) {
		return Null{}, fit.ErrNoStart(data, &f)
	}
	return Null{r.null.intercept, r.null.deviance, r.null.information, r.null.weight}, nil
}

// outside is the predictor of a model that has been fitted already.
type outside struct {
	*columns
	model fit.Fitted
}

func (o outside) combine(dst []float64, b rows.Block, _ []float64) { o.model.Predict(dst, b.Rows) }

// Measure gives a result the statistics of its Fitted, which has no degrees of freedom. The null model is that of the same family.
func Measure(ctx context.Context, data *rows.Data, job fit.Job, f family.Family, n Null, result *fit.Result) error {
	r := &run{Data: data, Job: job, family: f, predictor: outside{newColumns(data, job.Train), result.Fitted}, thetaError: math.NaN()}
	pass := r.at(nil).working(&r.last.totals)
	err := pass.EachBlock(ctx, rows.Pass{Folds: job.Train}, design.Fitting, func() rows.BlockWorker {
		return rows.BlockWorker{Take: func(rows.Block) error { return nil }}
	})
	if err != nil {
		return err
	}
	result.Statistics = r.statistics(0)
	if !job.Final {
		return nil
	}
	if !(r.last.deviance < math.Inf(1)) {
		return r.Fault("the fit did not converge: some rows' means overflow; rescale or drop the most extreme values")
	}
	r.null.intercept = n.Intercept
	if r.null.nullTotals, err = r.sumNull(ctx, n.Intercept); err != nil {
		return err
	}
	if err := r.describe(ctx, result, &f, 0); err != nil {
		return err
	}
	result.Summary.Family.ResidualDF = 0
	result.AIC, result.BIC = math.NaN(), math.NaN()
	result.F, result.FP = math.NaN(), math.NaN()
	return nil
}
