package train

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
)

// DefaultMemory is the most bytes of training rows that are kept in memory, and not in a temporary file.
const DefaultMemory = 256 << 20

// view is how an iterative fit sees the rows.
type view struct {
	columns  int
	fill     func(*model.Featurer, *design.Rows) kernel.Panel // returns the columns
	response linear.Feature
	weight   float64 // multiplies each row's
}

func featureView(features []linear.Feature, response linear.Feature, weight float64) view {
	fill := func(f *model.Featurer, rows *design.Rows) kernel.Panel { return f.Of(rows, features) }
	return view{len(features), fill, response, weight}
}

// eachTraining passes over the rows of some folds: those of the sample, if it has them all.
func (e *Experiment) eachTraining(ctx context.Context, l *design.Layout, train fold.Set, serial bool, newWorker func() dataset.Worker) error {
	filtered := func(*design.Filter) dataset.Worker {
		w, splitter := newWorker(), fold.NewSplitter(e.Folds)
		if train == nil {
			return w
		}
		var picked design.Values
		var rows []int32
		return dataset.Worker{Commit: w.Commit, Take: func(v *design.Values) error {
			rows = rows[:0]
			for r, k := range splitter.Folds(v) {
				if train[k] {
					rows = append(rows, int32(r))
				}
			}
			picked.Pick(v, rows)
			return w.Take(&picked)
		}}
	}
	if e.Sample == nil || !e.Sample.Complete() {
		e.passing.Lock()
		defer e.passing.Unlock()
		_, err := e.Run(ctx, dataset.Pass{Rules: e.Rules.Knowing(l), Serial: serial}, filtered)
		return err
	}
	w := filtered(nil)
	for v := range e.Sample.Blocks(e.Rules.Knowing(l)) {
		if err := w.Take(v); err != nil {
			return err
		}
	}
	return w.Commit()
}

// store copies the rows of some folds, as a view sees them, so that no epoch parses the table again.
func store[T kernel.Float](ctx context.Context, e *Experiment, c *Candidate, train fold.Set, v view) (*batches.Store[T], error) {
	rows := batches.New[T](v.columns, e.Rules.Weighted(), cmp.Or(e.Memory, DefaultMemory))
	rows.Expect(int(c.Rows(train)))
	// A piece of a table that grows this much is too large to hold until its turn. On one thread, every block has its turn at once.
	serial := v.columns > 16*len(e.Rules.Inputs)
	err := e.eachTraining(ctx, c.Layout, train, serial, func() dataset.Worker {
		encoder, featurer := c.Layout.NewEncoder(e.Rules.Inputs, design.Fitting), model.NewFeaturer(c.Layout)
		columns := make([][]float64, v.columns)
		var x, y, weights []float64
		var byRow [][]float64
		commit := func() error {
			defer func() { x, y, weights = x[:0], y[:0], weights[:0] }()
			return rows.Append(x, y, weights)
		}
		return dataset.Worker{
			Take: func(values *design.Values) error {
				encoded, err := encoder.Encode(values)
				if err != nil || values.N == 0 {
					return err
				}
				panel, from := v.fill(featurer, encoded), len(x)
				for j := range columns {
					columns[j] = panel.Column(j, values.N)
				}
				x, byRow = slices.Grow(x, values.N*v.columns)[:from+values.N*v.columns], byRow[:0]
				for r, z := range encoded.Response(c.Design) {
					byRow = append(byRow, x[from+r*v.columns:][:v.columns])
					y, weights = append(y, (z-v.response.Offset)/v.response.Scale), append(weights, v.weight*values.Weight(r))
				}
				if kernel.Transpose(byRow, columns); serial {
					return commit()
				}
				return nil
			},
			Commit: commit,
		}
	})
	if err != nil {
		return nil, errors.Join(err, rows.Close())
	}
	return rows, nil
}
