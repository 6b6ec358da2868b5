package fit

import (
	"context"
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
)

// Measure returns the statistics of a model with so many parameters, by a pass over its training rows.
// The estimator's Needs must ask for Reweights or Batches, and not for RowsIfWide.
// A [Linear] needs no pass, since the moments give its statistics.
func Measure(ctx context.Context, data *rows.Data, train fold.Set, f Fitted, parameters float64) (linear.Statistics, error) {
	l := data.Layout
	var sse float64 // framed
	err := data.EachBlock(ctx, rows.Pass{Folds: train}, design.Fitting, func() rows.BlockWorker {
		var own float64
		fitted := make([]float64, read.BlockRows)
		return rows.BlockWorker{
			Take: func(b rows.Block) error {
				f.Predict(fitted[:b.N], b.Rows)
				for r, y := range b.Response(l.Design) {
					own += b.Values.Weight(r) * (y - fitted[r]) * (y - fitted[r])
				}
				return nil
			},
			Commit: func() error {
				sse += own
				own = 0
				return nil
			},
		}
	})
	if err != nil {
		return linear.Statistics{}, err
	}
	system := data.Moments.System(train)
	_, total := system.Response()
	return linear.Measure(l, system.Rows, system.Weight.Hi, math.Ldexp(sse, l.WeightExponent), total, parameters), nil
}
