package check

import (
	"context"
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/train"
)

// scores multiplies framed residuals by their rows' weights, scaled as in the moments.
func (s Subject) scores(residuals []float64, rows *design.Rows) []float64 {
	if rows.Weights != nil {
		kernel.Centre(residuals, residuals, math.Ldexp(1, s.Candidate.Layout.WeightExponent), 0)
		kernel.Multiply(residuals, residuals, rows.Weights)
	}
	return residuals
}

// hc3 makes the pass for the HC3 covariance.
func (s Subject) hc3(ctx context.Context) (*linear.Sandwich, error) {
	l, newResiduals := s.Candidate.Layout, s.Fit.Solution.Residuals()
	// The meat is the moments again, with (score/(1 − leverage))² for the weights.
	unscaled := l.Clone()
	unscaled.WeightExponent = 0
	meat, pooled := linear.NewMoments(unscaled, nil), math.Ldexp(s.Fit.ResidualSD, l.TargetFrame().Exponent+l.WeightExponent)
	_, err := s.Run(ctx, dataset.Pass{Rules: s.Rules.Knowing(l)}, func(*design.Filter) dataset.Worker {
		encoder, own := l.NewEncoder(s.Rules.Inputs, design.FittingExtended), linear.NewMoments(unscaled, l.Levels)
		link := linear.NewMerger(own, meat)
		var adder linear.Adder
		residuals := newResiduals()
		return dataset.Worker{
			Take: func(v *design.Values) error {
				rows, err := encoder.Encode(v)
				if err != nil {
					return err
				}
				weights := s.scores(residuals.Of(rows), rows)
				for r, free := range residuals.Free(rows) {
					if free > 0 {
						weights[r] = (weights[r] / free) * (weights[r] / free)
					} else { // a lone row's residual is 0 whatever its variance, so it gets the pooled one
						weights[r] = pooled * pooled * v.Weight(r)
					}
				}
				reweighted := *rows
				reweighted.Weights = weights
				adder.Add(own, &reweighted)
				return nil
			},
			Commit: func() error {
				link.Move()
				return nil
			},
		}
	})
	if err != nil {
		return nil, err
	}
	return s.Fit.Solution.Sandwich(meat.System(l).Gram, s.Threads), nil
}

// HC3 returns the inference of MacKinnon and White, which allows each row its own variance.
func (s Subject) HC3(ctx context.Context) (train.Inference, error) {
	inference := train.Inference{ResidualDF: s.Fit.ResidualDF, Kind: "hc3"}
	if s.Fit.ResidualDF == 0 {
		return inference, nil
	}
	sandwich, err := s.hc3(ctx)
	if err != nil {
		return inference, err
	}
	inference.StdErrors = sandwich.StdErrors()
	s.complete(&inference, sandwich)
	return inference, nil
}

// HC3Errors is HC3 with only the standard errors.
func (s Subject) HC3Errors(ctx context.Context) (train.Inference, error) {
	sandwich, err := s.hc3(ctx)
	if err != nil {
		return train.Inference{}, err
	}
	return train.Inference{StdErrors: sandwich.StdErrors(), ResidualDF: s.Fit.ResidualDF, Kind: "hc3"}, nil
}

// complete adds to standard errors the covariance for intervals, and the test of all the slopes that have an error.
func (s Subject) complete(inference *train.Inference, sandwich *linear.Sandwich) {
	var tested, unknown []int
	for j, stdError := range inference.StdErrors {
		switch {
		case math.IsNaN(s.Fit.Estimates[j]):
		case math.IsNaN(stdError):
			unknown = append(unknown, j)
		case j > 0 || !s.Candidate.Layout.Intercept:
			tested = append(tested, j)
		}
	}
	inference.Covariance = sandwich.Covariance(inference.ResidualDF, unknown)
	if float64(len(tested)) <= inference.ResidualDF || s.Cluster == "" { // the clusters' scores span no more
		inference.Wald, inference.Tested = sandwich.Wald(tested), len(tested)
	}
}
