package rows

import (
	"context"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/fold"
)

// Reweigher is one thread's part in a reweighting pass.
type Reweigher struct {
	// Weigh returns a new weight for each row, in place of its own, and a framed working
	// response, or nil to keep the response. The block is read-only.
	Weigh func(Block) (weights, response []float64)
	// Commit, if set, is called after each piece of the rows, one call at a time.
	Commit func()
}

// Reweighted returns the moments of some folds under new weights. It is the
// step of iteratively reweighted least squares, and the meat of a sandwich.
//
// The new weights are summed as they are, so they count as framed: where the rows have
// weights, multiply by 2^WeightExponent for sums of squares in the units of the layout.
func (d *Data) Reweighted(
	ctx context.Context, train fold.Set, purpose design.Purpose, newReweigher func() Reweigher,
) (*linear.Moments, error) {
	unscaled := d.Layout.Clone()
	unscaled.WeightExponent = 0
	total := linear.NewMoments(unscaled, nil)
	return total, d.EachBlock(ctx, Pass{Folds: train}, purpose, func() BlockWorker {
		return d.reweighing(newReweigher(), d.newSummer(total))
	})
}

// newSummer returns one thread's part in adding blocks to some moments: those of each block's Fold.
func (d *Data) newSummer(totals ...*linear.Moments) BlockWorker {
	adders := slices.Repeat([]linear.Adder{{NoLogs: d.reweigher != nil || d.Design.Response.Family != nil}}, len(totals))
	var own []*linear.Moments
	var mergers []*linear.Merger
	for k, total := range totals {
		own = append(own, linear.NewMoments(total.Design, d.Layout.Levels))
		mergers = append(mergers, linear.NewMerger(own[k], total))
		own[k].Deferral = linear.DeferRough
	}
	return BlockWorker{
		Take: func(b Block) error {
			adders[b.Fold].Add(own[b.Fold], b.Rows)
			return nil
		},
		Commit: func() error {
			for _, merger := range mergers {
				merger.Move()
			}
			return nil
		},
		Release: func() {
			for k, merger := range mergers {
				merger.Finish()
				adders[k].Release()
			}
		},
	}
}
