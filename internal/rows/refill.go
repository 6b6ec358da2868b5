package rows

import (
	"context"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
)

// Refills reports whether each split of a cross-validation needs fills of its own.
//
// Each costs a pass. A select has dozens of candidates, so on a long table its splits share the medians of all the rows.
func (d *Data) Refills() bool {
	if d.Design.Gaps == nil || !d.Validate || d.Table == nil {
		return false
	}
	width := int64(d.Layout.Width())
	return !d.Census || d.Tally.Seen() <= dataset.SmallTable && d.Tally.Rows*width*width <= smallJob
}

// Refilled returns the same rows, summed again with their gaps filled by the medians of some folds.
func (d *Data) Refilled(ctx context.Context, train fold.Set) (*Data, error) {
	var marked []bool
	splitter := fold.NewSplitter(d.Folds)
	for v := range d.Survey.Sample.Blocks(d.Rules) {
		for _, k := range splitter.Folds(v) {
			marked = append(marked, train.Has(int(k)))
		}
	}
	own := d.Design.Clone()
	if err := design.NewLearner(d.Survey.Sample, d.Survey.Extents).LearnFills(own, marked); err != nil {
		return nil, err
	}
	d.reading.Lock()
	defer d.reading.Unlock()
	refilled := *d.Training // it shares any cache, which holds the rows unfilled
	all, err := refilled.Sum(ctx, []Demand{{own, d.Needs}}, TenDigits)
	if err != nil {
		return nil, err
	}
	return all[0], nil
}
