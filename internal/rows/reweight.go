package rows

import (
	"context"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/fold"
)

// Reweigher is one thread's part in a reweighting pass.
type Reweigher struct {
	// Weigh returns a new weight for each row, in place of its own, and a framed working
	// response, or nil to keep the response. The block is in double-double, and read-only.
	Weigh func(Block) (weights, response []float64)
	// Commit, if set, is called after each piece of the rows, one call at a time.
	Commit func()
}

// Reweighted returns the moments of some folds under new weights. It is the
// step of iteratively reweighted least squares, and the meat of a sandwich.
//
// The new weights are summed as they are, so they count as framed: where the rows have
// weights, multiply by 2^WeightExponent for sums of squares in the units of the layout.
func (d *Data) Reweighted(ctx context.Context, train fold.Set, newReweigher func() Reweigher) (*linear.Moments, error) {
	unscaled := d.Layout.Clone()
	unscaled.WeightExponent = 0
	total := linear.NewMoments(unscaled, nil)
	return total, d.EachBlock(ctx, Pass{Folds: train}, design.FittingExtended, func() BlockWorker {
		return d.reweighing(newReweigher(), d.newSummer(total))
	})
}

// newSummer returns one thread's part in adding blocks to some moments.
func (d *Data) newSummer(total *linear.Moments) BlockWorker {
	own := linear.NewMoments(total.Design, d.Layout.Levels)
	merger := linear.NewMerger(own, total)
	adder := linear.Adder{NoLogs: d.Design.Response.Family != nil}
	adder.Defer(own)
	return BlockWorker{
		Take: func(b Block) error {
			adder.Add(own, b.Rows)
			return nil
		},
		Commit: func() error {
			adder.Flush(own)
			merger.Move()
			return nil
		},
	}
}
