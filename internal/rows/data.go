package rows

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/rows/fold"
)

// Data is the training rows as one design sees them: what an estimator is given to fit.
type Data struct {
	*Training
	Design *design.Design
	Needs  Needs
	Layout *design.Layout
	// Moments is nil if the rows are held in place of them. The survey's sample then has them all.
	Moments *linear.Folded
	// Whole is the data of the design's Whole, if it has one.
	Whole *Data

	source  *Data // that a view is of
	newStep func() Step

	solved    *linear.Solution // of all the rows, if that is known already
	foldRows  []int64          // of rows that are held
	reweigher func() Reweigher // nil unless these are Working rows
}

// Widest returns the Whole data, or the data itself if its design has no instruments.
func (d *Data) Widest() *Data { return cmp.Or(d.Whole, d) }

// hold settles the layout of a wide table, whose rows stay in the survey's sample, and counts its folds' rows.
func (d *Data) hold() (err error) {
	if d.Layout, err = d.Survey.Layout(d.Design); err != nil {
		return d.Locate(err)
	}
	if cells := int64(d.Layout.Width()) * d.Survey.Rows; cells > penalty.MaxWideCells {
		return d.PastLimit("the model has %d columns for %d rows, which is past the limit of %d values for a wide table; "+
			"use fewer terms or levels",
			d.Layout.Width(), d.Survey.Rows, penalty.MaxWideCells)
	}
	d.foldRows = make([]int64, d.Folds.Count())
	splitter := fold.NewSplitter(d.Folds)
	for v := range d.Survey.Sample.Blocks(d.Rules) {
		for _, k := range splitter.Folds(v) {
			d.foldRows[k]++
		}
	}
	return nil
}

// Rows returns the number of rows in some folds.
func (d *Data) Rows(set fold.Set) (count int64) {
	if d.Moments != nil {
		return d.Moments.Rows(set)
	}
	for k, own := range d.foldRows {
		if set.Has(k) {
			count += own
		}
	}
	return count
}

// Splits returns the ways to hold out the folds, at most so many, that leave rows on both sides.
func (d *Data) Splits(most int) []fold.Split {
	empty := func(s fold.Split) bool { return d.Rows(s.Train) == 0 || d.Rows(s.Held) == 0 }
	return slices.DeleteFunc(d.Folds.Splits(nil, most), empty)
}

// Solve returns the least-squares solution on some folds.
func (d *Data) Solve(train fold.Set) *linear.Solution {
	if train == nil && d.solved != nil {
		return d.solved
	}
	return linear.Solve(d.Moments.System(train), d.Threads)
}

// Singly returns the same rows, summed again with a fold for each of the rows at some positions, and a last one for the rest.
func (d *Data) Singly(ctx context.Context, positions []int64) (*Data, error) {
	singly := *d.Training
	singly.Folds = fold.Singly(positions)
	singly.cache = nil // it is for the original to close
	all, err := singly.Sum(ctx, []Demand{{d.Design.Clone(), Needs{Solves: true}}}, TenDigits)
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

// TypicalWeight returns the geometric mean of the rows' weights, or of the survey's if the design has no moments of its own.
func (d *Data) TypicalWeight() float64 {
	if !d.Rules.Weighted() {
		return 1
	}
	if d.Moments != nil && d.Moments.Total != nil {
		return d.Moments.Total.TypicalWeight()
	}
	return stat.GeometricMean(d.Survey.Sample.Weights(), nil)
}
