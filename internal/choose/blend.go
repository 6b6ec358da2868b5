package choose

import (
	"cmp"
	"context"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit/average"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
)

// shares is how many equal parts the weights of a mix are made of. Finer weights would only follow the noise.
const shares = 6

// mix is a weighted mean of some entries, and its held-out errors by split.
type mix struct {
	shares []int
	errors []loss.Errors
}

// allShares returns every way to deal so many shares among some entries.
func allShares(left, entries int) (ways [][]int) {
	if entries == 1 {
		return [][]int{{left}}
	}
	for own := left; own >= 0; own-- {
		for _, rest := range allShares(left-own, entries-1) {
			ways = append(ways, append([]int{own}, rest...))
		}
	}
	return ways
}

// bestOf returns the mix with the least held-out error.
func bestOf(mixes []mix) mix {
	size := func(m mix) float64 { return least([]float64{pooled(m.errors).RootMeanLoss()}) }
	return slices.MinFunc(mixes, func(a, b mix) int { return cmp.Compare(size(a), size(b)) })
}

// gains reports whether some errors are below others on the same rows, both by a share of their size and beyond chance.
// The evidence is rows × the share of the loss that is saved, which one needless parameter would give as χ² on 1 degree of freedom.
func gains(better, worse *loss.Errors, leastGain, leastEvidence float64) bool {
	ratio := better.RootMeanLoss() / worse.RootMeanLoss()
	return ratio < 1-leastGain && float64(worse.Rows)*(1-ratio*ratio) > leastEvidence
}

// blender scores every mix of some entries, on the fitted scale of the base.
type blender struct {
	base    *rows.Data
	by      loss.Loss
	entries []*Entry
}

// score makes a pass over the held-out rows of some splits, which are the first of each entry's.
func (b blender) score(ctx context.Context, splits []fold.Split) ([]mix, error) {
	total := b.newMixes(len(splits))
	var pass rows.Pass
	for _, e := range b.entries {
		pass.Layouts = append(pass.Layouts, e.Trial.Layout)
	}
	err := b.base.Each(ctx, pass, func() dataset.Worker {
		w := &blendWorker{blender: b, mixes: b.newMixes(len(splits)), scorers: map[*design.Layout]*model.Evaluator{}}
		splitter := fold.NewSplitter(b.base.Folds)
		take := func(k int, v *design.Values) error {
			if split := slices.IndexFunc(splits, func(s fold.Split) bool { return s.Held.Has(k) }); split >= 0 {
				return w.add(split, v)
			}
			return nil
		}
		return dataset.Worker{
			Take:   func(v *design.Values) error { return splitter.Each(v, take) },
			Commit: func() error { return w.moveTo(total) },
		}
	})
	return total, err
}

func (b blender) newMixes(splits int) (mixes []mix) {
	for _, way := range allShares(shares, len(b.entries)) {
		mixes = append(mixes, mix{way, make([]loss.Errors, splits)})
	}
	return mixes
}

// blendWorker is one thread's part in that pass.
type blendWorker struct {
	blender
	mixes   []mix // since the last commit
	scorers map[*design.Layout]*model.Evaluator
}

// add scores the mixes on some held-out rows of a split.
func (w *blendWorker) add(split int, v *design.Values) error {
	var values [][]float64
	var scorer *model.Evaluator
	for _, e := range w.entries {
		m := e.Trial.Models[split]
		if w.scorers[m.Layout] == nil {
			w.scorers[m.Layout] = m.NewScorer(w.base.Rules.Inputs)
		}
		scorer = w.scorers[m.Layout]
		scorer.Model = m
		if err := scorer.Predict(v); err != nil {
			return err
		}
		own := scorer.Value
		if average.SameScale(e.Design, w.base.Design) {
			own = scorer.Fitted
		}
		values = append(values, slices.Clone(own))
	}
	actual, err := scorer.Quantity(v)
	if err != nil {
		return err
	}
	mixed := make([]float64, v.N)
	for _, m := range w.mixes {
		w.mix(mixed, m.shares, values)
		m.errors[split].Add(w.by, actual, mixed, scorer.Rows().Weights)
	}
	return nil
}

// mix sets dst to a weighted mean of fitted values, in the response's own units.
func (w *blendWorker) mix(dst []float64, own []int, values [][]float64) {
	clear(dst)
	for k, share := range own {
		if share > 0 {
			kernel.AddScaled(dst, values[k], float64(share)/shares)
		}
	}
	if response := &w.base.Design.Response; response.Transformed() || response.Family != nil {
		for r, fitted := range dst {
			dst[r] = response.Restore(fitted)
		}
	}
}

func (w *blendWorker) moveTo(total []mix) error {
	for i, m := range w.mixes {
		for split, errors := range m.errors {
			total[i].errors[split].Merge(errors)
		}
		clear(m.errors)
	}
	return nil
}
