// Package probe looks at a fitted model, for pictures: at its rows, through a
// sample that keeps the outliers, and at its predictions along one input.
package probe

import (
	"context"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
)

// Sampler samples rows, and describes how a model fits them.
type Sampler struct {
	Model *model.Model
	Rules design.Rules
	// Columns are the inputs to keep: the model's first.
	Columns []design.Input
	// Answered says that the rows hold the response. Theory, if set, gives their leverage.
	Answered bool
	Theory   *inference.Theory
}

// Read samples a table, in one parallel pass.
func (s Sampler) Read(ctx context.Context, data *dataset.Dataset) (*summary.Sample, error) {
	var pickers []*picker
	total := s.newTotals()
	tally, err := data.Run(ctx, dataset.Pass{Rules: s.Rules, Last: true}, func(*design.Filter) dataset.Worker {
		p := s.newPicker()
		pickers = append(pickers, p)
		return dataset.Worker{Take: p.take, Commit: func() error {
			total.take(&p.pooled)
			return nil
		}}
	})
	if err != nil {
		return nil, err
	}
	if tally.Rows == 0 {
		return nil, data.NoRows(tally)
	}
	for _, other := range pickers[1:] {
		for k := range other.podiums {
			pickers[0].podiums[k].merge(&other.podiums[k])
		}
	}
	sample := pickers[0].sample(tally.Rows)
	if s.Answered {
		sample.Score = new(total.errors.Score())
		sample.Rates = total.described()
	}
	sample.Warnings = tally.Warnings("did not draw")
	return sample, nil
}

// Resample samples a fit's own fair sample of so many rows.
func (s Sampler) Resample(own *design.Sample, rows int64) (*summary.Sample, error) {
	p := s.newPicker()
	for v := range own.Blocks(s.Rules) {
		if err := p.take(v); err != nil {
			return nil, err
		}
	}
	sample := p.sample(int64(own.Len()))
	sample.Rows = rows
	sample.Rates = p.pooled.described()
	return sample, nil
}

// totals is what a sample sums over all the rows.
type totals struct {
	errors loss.Errors
	rates  *rates // nil without a family
}

func (s Sampler) newTotals() totals {
	if !s.Answered || s.Model.Family() == nil {
		return totals{}
	}
	return totals{rates: newRates(s.Model)}
}

// take moves the other's sums into these.
func (t *totals) take(other *totals) {
	t.errors.Merge(other.errors)
	other.errors = loss.Errors{}
	if t.rates != nil {
		t.rates.take(other.rates)
	}
}

func (t *totals) described() *summary.Rates {
	if t.rates == nil {
		return nil
	}
	described := t.rates.described()
	described.ROC = t.errors.ROC()
	return described
}
