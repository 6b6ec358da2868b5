package glm

import (
	"context"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/rows"
)

// fitTheta takes a Poisson fit to the negative binomial's.
func (r *run) fitTheta(ctx context.Context) error {
	search := family.ThetaSearch{
		Rough: r.Train != nil,
		Sum:   func(theta float64) (family.ThetaSums, error) { return r.sumTheta(ctx, theta) },
		Refit: func() error {
			r.search = family.NewSearch(r.family.Link, r.search.At)
			r.search.Best = r.search.At
			return r.descend(ctx)
		},
	}
	settled, err := search.Fit(&r.family, r.null.mean)
	r.thetaError = search.StdError
	if err != nil || settled || !r.Final {
		return err
	}
	return fit.ErrThetaMoving(r.Data, &r.family)
}

func (r *run) sumTheta(ctx context.Context, theta float64) (total family.ThetaSums, err error) {
	err = r.predictor.all().EachBlock(ctx, rows.Pass{Folds: r.Train}, design.Fitting, func() rows.BlockWorker {
		w := r.counted().newWeigher()
		var own family.ThetaSums
		return rows.BlockWorker{
			Take: func(b rows.Block) error {
				_, priors, _ := w.place(b)
				own.Add(w.Theta(theta, b.Encoder.Target(), priors))
				return nil
			},
			Commit: func() error {
				total.Add(own)
				own = family.ThetaSums{}
				return nil
			},
		}
	})
	return total, err
}
