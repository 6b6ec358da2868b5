package model

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/table"
)

// Job describes a pass that predicts every row of a table.
type Job struct {
	Interval    Interval
	SkipUnknown bool
	// Extra fields are handed on with the predictions.
	Extra []read.Field
}

// Batch is the predictions for a block: NaN where a row has none.
type Batch struct {
	Extra []read.Column
	// Columns holds the values, then the low and high limits if there is an interval.
	Columns [][]float64
}

// fill sets the columns to what an evaluator has just predicted.
func (b *Batch) fill(e *Evaluator, v *design.Values) {
	b.Columns[0] = spread(b.Columns[0], e.Value, v)
	if len(b.Columns) > 1 {
		b.Columns[1] = spread(b.Columns[1], e.Low, v)
		b.Columns[2] = spread(b.Columns[2], e.High, v)
	}
}

// Sink is one thread's receiver of predictions. As with a read.Worker, commits come in order.
type Sink struct {
	Take   func(*Batch)
	Commit func() error
}

// Predict makes the pass, and returns its warnings.
func (m *Model) Predict(ctx context.Context, data *dataset.Dataset, job Job, newSink func() Sink) ([]string, error) {
	rules := m.Rules(m.Layout.PredictorInputs(), job.SkipUnknown)
	var total caveats
	shown := len(job.Extra)
	if column, found := m.weightColumn(data); found && job.Interval.NewRow {
		job.Extra = append(slices.Clip(job.Extra), read.Field{Column: column, Kind: table.Number})
	}
	pass := dataset.Pass{Rules: rules, Extra: job.Extra, Last: true, EveryRow: true}
	tally, err := data.Run(ctx, pass, func(*design.Filter) dataset.Worker {
		e, sink := m.NewEvaluator(rules.Inputs, job.Interval), newSink()
		batch := Batch{Columns: make([][]float64, job.Interval.Columns())}
		var own caveats
		return dataset.Worker{
			Take: func(v *design.Values) error {
				extra := v.Block.Columns[len(rules.Inputs):]
				if len(extra) > shown {
					if err := e.takeWeights(v, extra[shown].Numbers); err != nil {
						return err
					}
				}
				if err := e.Predict(v); err != nil {
					return err
				}
				batch.fill(e, v)
				batch.Extra = extra[:shown]
				sink.Take(&batch)
				own.count(e, v)
				return nil
			},
			Commit: func() error {
				total.take(&own)
				return sink.Commit()
			},
		}
	})
	if err != nil {
		return nil, err
	}
	return slices.Concat(data.Assumptions(), tally.Warnings("made no prediction for"), total.warnings(m, tally.Extents)), nil
}

// takeWeights sets the evaluator's weights from those of all the rows in a block.
func (e *Evaluator) takeWeights(v *design.Values, weights []float64) error {
	e.Weights = e.Weights[:0]
	for r, row := range v.Kept {
		if weights[row] < 0 {
			return e.Model.negativeWeight(v.Place(r), weights[row])
		}
		e.Weights = append(e.Weights, weights[row])
	}
	return nil
}

func (m *Model) negativeWeight(place table.Place, weight float64) error {
	problem := fmt.Sprintf("the weight %v is negative; weights must be 0 or more", weight)
	return &table.Error{Place: place, Column: m.Layout.Weights, Problem: problem, Cause: read.ErrBadCell}
}

// spread puts the values of the kept rows among all the rows of their block.
func spread(reuse, kept []float64, v *design.Values) []float64 {
	all := resized(reuse, v.Block.Rows)
	for r := range all {
		all[r] = math.NaN()
	}
	for r, row := range v.Kept {
		all[row] = kept[r]
	}
	return all
}
