package glm

import (
	"context"
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/rows"
)

// fitTheta takes a Poisson fit to the negative binomial's. As MASS::glm.nb does, it finds θ and the coefficients in turn.
// Counts that spread no more than Poisson's leave θ infinite.
func (r *run) fitTheta(ctx context.Context) error {
	sums, err := r.sumTheta(ctx, math.Inf(1))
	if err != nil || !(sums.Excess > 1e-9*sums.Squares/(1+r.null.mean)) {
		return err
	}
	theta := sums.Squares / sums.Excess // by the moments
	for range family.MostSteps {
		if theta, err = r.bestTheta(ctx, theta); err != nil {
			return err
		}
		// So small a change in θ moves no row's variance.
		change := math.Abs(1/theta-1/r.family.Theta) * min(theta, 10*r.null.mean+10)
		r.family.Theta = theta
		if change < family.Tolerance {
			return nil
		}
		r.search = family.NewSearch(r.family.Link, r.search.At)
		r.search.Best = r.search.At
		if err := r.descend(ctx); err != nil {
			return err
		}
	}
	if !r.Final {
		return nil
	}
	return r.Fault("the fit did not converge: θ was still moving, at %.3g; use --family poisson with --se hc3", theta)
}

// bestTheta returns the θ of most likelihood at the present means, by Newton's steps in log θ that keep within a bracket.
func (r *run) bestTheta(ctx context.Context, theta float64) (float64, error) {
	const longest, most = 2, 1e12
	low, high := 0.0, math.Inf(1)
	for range family.MostSteps {
		sums, err := r.sumTheta(ctx, theta)
		if err != nil {
			return 0, err
		}
		r.thetaError = math.Sqrt(-1 / sums.Bend)
		if sums.Score > 0 {
			low = theta
		} else {
			high = theta
		}
		step := math.Copysign(longest, sums.Score)
		if bend := theta*sums.Bend + sums.Score; bend < 0 {
			step = min(max(-sums.Score/bend, -longest), longest)
		}
		theta *= math.Exp(step)
		if math.Abs(step) < 1e-6 || high < low*(1+1e-9) || theta > most {
			break
		}
		if theta <= low || theta >= high {
			theta = math.Sqrt(low * high)
		}
	}
	return theta, nil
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
