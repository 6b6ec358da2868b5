package model

import (
	"context"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/groups"
)

// Predictor predicts every row of a table. It is a [Model] or a [Grouped].
type Predictor interface {
	Needs(Job) []design.Input
	Predict(ctx context.Context, data *dataset.Dataset, job Job, newSink func() Sink) (warnings []string, err error)
}

// columns returns those of a block that a job fills.
func (b *Block) columns(job Job) []*[]float64 {
	columns := []*[]float64{&b.Values}
	if job.Interval.Level > 0 {
		columns = append(columns, &b.Low, &b.High)
	}
	if job.Residuals {
		columns = append(columns, &b.Residuals)
	}
	b.Quantiles = slices.Grow(b.Quantiles[:0], len(job.Quantiles))[:len(job.Quantiles)]
	for k := range b.Quantiles {
		columns = append(columns, &b.Quantiles[k])
	}
	return columns
}

// Predict has each group predict its own rows. A second pass then hands the predictions over in the order of the table.
func (g *Grouped) Predict(ctx context.Context, data *dataset.Dataset, job Job, newSink func() Sink) ([]string, error) {
	results := groups.NewResults(len(new(Block).columns(job)))
	defer results.Close()
	placed := job
	placed.Extra = []read.Field{groups.Position}
	routing := Routing[struct{}]{SkipUnknown: job.SkipUnknown, Fate: "made no prediction for"}
	routing.Work = func(k int, own *dataset.Dataset) (struct{}, []string, error) {
		m := g.Members[k].Model
		warnings, err := m.Predict(ctx, own, placed, func() Sink { return keeper(results, job) })
		if refusal := m.CheckInterval(job.Interval); refusal != nil {
			warnings = append(warnings, "there are no limits, since --interval "+refusal.Error())
		}
		return struct{}{}, warnings, err
	}
	routing.Then = func(split *groups.Split) error {
		if err := results.Seal(); err != nil {
			return err
		}
		_, err := split.Run(ctx, job.Extra, func() dataset.Worker { return deliverer(results.NewReader(), job, newSink()) })
		return err
	}
	_, warnings, err := routing.Run(ctx, g, data)
	return warnings, err
}

// keeper returns a sink that keeps predictions under the positions that come with them.
func keeper(results *groups.Results, job Job) Sink {
	var err error
	return Sink{
		Take: func(b *Batch) {
			var columns [][]float64
			for _, column := range b.columns(job) {
				columns = append(columns, *column)
			}
			if err == nil {
				err = results.Put(b.Extra[0].Numbers, columns)
			}
		},
		Commit: func() error { return err },
	}
}

// deliverer returns a worker that gives a sink the predictions that were kept for its rows.
func deliverer(results *groups.Reader, job Job, sink Sink) dataset.Worker {
	var batch Batch
	columns := batch.columns(job)
	return dataset.Worker{Commit: sink.Commit, Take: func(v *design.Values) error {
		for _, column := range columns {
			*column = slices.Grow((*column)[:0], v.Block.Rows)[:v.Block.Rows]
		}
		for _, r := range v.Chosen {
			values, err := results.At(v.First + int64(r))
			if err != nil {
				return err
			}
			for j, column := range columns {
				(*column)[r] = values[j]
			}
		}
		batch.Extra = v.Block.Columns
		batch.keep(v.Chosen)
		sink.Take(&batch)
		return nil
	}}
}
