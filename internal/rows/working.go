package rows

import (
	"context"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/fold"
)

// Working returns the same rows as a step of reweighted least squares sees them: each of their blocks has new
// weights, in the units of the rows' own, and a working response.
// So whatever is written for least squares, as a sandwich is, serves the step.
func (d *Data) Working(newReweigher func() Reweigher) *Data {
	working := *d
	working.source, working.reweigher = d, newReweigher
	return &working
}

// reweighing returns a worker that changes each block, and hands it to another.
func (d *Data) reweighing(reweigher Reweigher, w BlockWorker) BlockWorker {
	var rows design.Rows
	var values design.Values
	return BlockWorker{
		Take: func(b Block) error {
			weights, response := reweigher.Weigh(b)
			rows, values = *b.Rows, *b.Values
			rows.Weights, values.Weights = weights, weights
			if response != nil {
				rows.SetResponse(d.Design, response)
			}
			b.Rows, b.Values = &rows, &values
			return w.Take(b)
		},
		Commit: func() error {
			if reweigher.Commit != nil {
				reweigher.Commit()
			}
			if w.Commit == nil {
				return nil
			}
			return w.Commit()
		},
		Release: w.Release,
	}
}

// SumBlocks returns the moments of some folds, by a pass over their blocks. Those of Working rows have no LogWeights.
func (d *Data) SumBlocks(ctx context.Context, train fold.Set, purpose design.Purpose) (*linear.Moments, error) {
	total := linear.NewMoments(d.Design, nil)
	return total, d.EachBlock(ctx, Pass{Folds: train}, purpose, func() BlockWorker { return d.newSummer(total) })
}

// SumFolds is SumBlocks in float64, with each fold kept apart.
func (d *Data) SumFolds(ctx context.Context, train fold.Set) (*linear.Folded, error) {
	totals := make([]*linear.Moments, d.Folds.K)
	for k := range totals {
		totals[k] = linear.NewMoments(d.Design, nil)
	}
	err := d.EachBlock(ctx, Pass{Folds: train, ByFold: true}, design.Fitting, func() BlockWorker { return d.newSummer(totals...) })
	if err != nil {
		return nil, err
	}
	return linear.NewFolded(d.Design, totals)
}

// Weighty returns a view of a flat view, without the rows that have no weight.
func (d *Data) Weighty() *Data {
	return d.Through(d.Layout, func() Step {
		var picker Picker
		var kept []int32
		return func(b Block) Block {
			kept = kept[:0]
			for r, weight := range b.Weights {
				if weight > 0 {
					kept = append(kept, int32(r))
				}
			}
			return picker.Pick(d.Layout, b, kept)
		}
	})
}
