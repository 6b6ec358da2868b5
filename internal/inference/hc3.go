package inference

import (
	"context"
	"math"

	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
)

// HC3 returns the errors of MacKinnon and White, which allow each row its own variance.
func HC3(ctx context.Context, data *rows.Data, s *linear.Solution) (Errors, error) {
	errors, sandwich, err := hc3(ctx, data, s)
	if sandwich != nil {
		errors.complete(s, sandwich, math.MaxInt)
	}
	return errors, err
}

// BareHC3 is HC3 with only the standard errors.
func BareHC3(ctx context.Context, data *rows.Data, s *linear.Solution) (Errors, error) {
	errors, _, err := hc3(ctx, data, s)
	return errors, err
}

func hc3(ctx context.Context, data *rows.Data, s *linear.Solution) (Errors, *linear.Sandwich, error) {
	l := data.Layout
	statistics := s.Statistics()
	errors := Errors{DF: statistics.ResidualDF, Kind: "hc3"}
	if errors.DF == 0 {
		return errors, nil, nil
	}
	pooled := math.Ldexp(statistics.ResidualSD, l.TargetFrame().Exponent+l.WeightExponent)
	newResiduals := s.Residuals()
	// The meat is the moments again, with (score/(1 − leverage))² for the weights.
	meat, err := sumMeat(ctx, data, s, func() rows.Reweigher {
		residuals := newResiduals()
		return rows.Reweigher{Weigh: func(b rows.Block) (weights, _ []float64) {
			weights = scores(l, residuals.Of(b.Rows), b.Rows)
			for r, free := range residuals.OneMinusLeverage(b.Rows) {
				if free > 0 {
					weights[r] = (weights[r] / free) * (weights[r] / free)
				} else { // a lone row's residual is 0 whatever its variance, so it gets the pooled one
					weights[r] = pooled * pooled * b.Values.Weight(r)
				}
			}
			return weights, nil
		}}
	})
	if err != nil {
		return errors, nil, err
	}
	sandwich := s.Sandwich(meat, data.Threads)
	errors.takeFrom(s, sandwich)
	return errors, sandwich, nil
}
