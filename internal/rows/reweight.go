package rows

import (
	"context"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/fold"
)

// Reweigher is one thread's part in a reweighting pass.
type Reweigher struct {
	// Weigh returns each row's new weight, in place of its own, and its working
	// response, framed. That is nil to keep the response. The block is in double-double.
	Weigh func(Block) (weights, response []float64)
	// Commit, if set, is called after each piece of the rows, one call at a time.
	Commit func()
}

// Reweighted returns the moments of some folds under new weights. It is the
// step of iteratively reweighted least squares, and the meat of a sandwich.
func (d *Data) Reweighted(ctx context.Context, train fold.Set, newReweigher func() Reweigher) (*linear.Moments, error) {
	unscaled := d.Layout.Clone()
	unscaled.WeightExponent = 0
	total := linear.NewMoments(unscaled, nil)
	return total, d.reweigh(ctx, train, newReweigher, func() BlockWorker {
		own := linear.NewMoments(unscaled, d.Layout.Levels)
		merger := linear.NewMerger(own, total)
		var adder linear.Adder
		return BlockWorker{
			Take: func(b Block) error {
				adder.Add(own, b.Rows)
				return nil
			},
			Commit: func() error {
				merger.Move()
				return nil
			},
		}
	})
}

// ReweightedTotals is Reweighted for Σ weight·column, within each level of an input.
func (d *Data) ReweightedTotals(ctx context.Context, by design.Input, newReweigher func() Reweigher) (*Totals, error) {
	input := d.Rules.Position(by)
	total := &Totals{levels: design.NewDictionary(), width: d.Layout.Width()}
	return total, d.reweigh(ctx, nil, newReweigher, func() BlockWorker {
		own := &Totals{width: total.width}
		return BlockWorker{
			Take: func(b Block) error {
				own.levels = b.Values.Dictionaries[input]
				own.add(d.Layout, b.Rows, b.Values.Levels[input])
				return nil
			},
			Commit: func() error {
				total.take(own)
				if total.Len() > design.MaxLevels {
					return d.PastLimit("the column %s has more than the limit of %s values; use a coarser one",
						read.Quote(by.Name), words.Whole(design.MaxLevels))
				}
				return nil
			},
		}
	})
}

// reweigh shows a summer each block, as a reweigher changes it.
func (d *Data) reweigh(ctx context.Context, train fold.Set, newReweigher func() Reweigher, newSummer func() BlockWorker) error {
	return d.EachBlock(ctx, Pass{Folds: train}, design.FittingExtended, func() BlockWorker {
		reweigher, summer := newReweigher(), newSummer()
		return BlockWorker{
			Take: func(b Block) error {
				weights, response := reweigher.Weigh(b)
				reweighted := *b.Rows
				reweighted.Weights = weights
				if response != nil {
					reweighted.SetResponse(d.Design, response)
				}
				b.Rows = &reweighted
				return summer.Take(b)
			},
			Commit: func() error {
				if reweigher.Commit != nil {
					reweigher.Commit()
				}
				return summer.Commit()
			},
		}
	})
}

// Totals holds the weighted sum of each column, for each level of an input.
type Totals struct {
	// Sums is by level, and nil for one with no rows.
	Sums [][]float64

	levels  *design.Dictionary
	width   int
	touched []int32 // the levels that have rows, in the order of their first
}

// Len returns the number of levels that have rows.
func (t *Totals) Len() int { return len(t.touched) }

func (t *Totals) of(level int32) []float64 {
	if missing := int(level) + 1 - len(t.Sums); missing > 0 {
		t.Sums = append(t.Sums, make([][]float64, missing)...)
	}
	if t.Sums[level] == nil {
		t.Sums[level] = make([]float64, t.width)
		t.touched = append(t.touched, level)
	}
	return t.Sums[level]
}

func (t *Totals) add(l *design.Layout, block *design.Rows, levels []int32) {
	for r, level := range levels {
		sums := t.of(level)
		for e := range l.Effects {
			if j := l.Column(e, block.Levels, r); j >= 0 {
				sums[j] += block.Weights[r] * block.Hi.Column(l.Effects[e].Column, block.N)[r]
			}
		}
	}
}

// take moves in the sums of a thread, which numbers the levels in its own way.
func (t *Totals) take(other *Totals) {
	for _, level := range other.touched {
		own := t.levels.Add(other.levels.Levels[level])
		kernel.AddScaled(t.of(own), other.Sums[level], 1)
		other.Sums[level] = nil
	}
	other.touched = other.touched[:0]
}
