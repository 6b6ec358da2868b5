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
	// Mean asks for means where the model would give medians.
	Mean      bool
	Residuals bool
	Solve     Solve
	// Quantiles lists those of a fan.
	Quantiles []float64
	// Extra fields are handed on with the predictions.
	Extra []read.Field
}

// Block is the predictions for some consecutive rows: NaN where a row has none. What the job does not ask for is nil.
type Block struct {
	Values, Low, High, Residuals []float64
	// Quantiles holds those of a fan, in order. The Values are then the central one's.
	Quantiles [][]float64
}

// Batch is a Block, and the job's extra fields.
type Batch struct {
	Block
	Extra []read.Column

	picked []read.Column
	sorted [][]float64 // the quantiles of the kept rows
}

// keep leaves only some rows of the batch, which are in order.
func (b *Batch) keep(rows []int32) {
	if len(rows) == len(b.Values) {
		return
	}
	for _, column := range []*[]float64{&b.Values, &b.Low, &b.High, &b.Residuals} {
		if *column != nil {
			*column = design.Gather(*column, *column, rows)
		}
	}
	for k, column := range b.Quantiles {
		b.Quantiles[k] = design.Gather(column, column, rows)
	}
	b.picked = slices.Grow(b.picked[:0], len(b.Extra))[:len(b.Extra)]
	for i, column := range b.Extra {
		b.picked[i].Joined = column.Joined
		if len(column.Cells) > 0 {
			b.picked[i].Cells = design.Gather(b.picked[i].Cells, column.Cells, rows)
		} else {
			b.picked[i].Numbers = design.Gather(b.picked[i].Numbers, column.Numbers, rows)
		}
	}
	b.Extra = b.picked
}

// fill sets the batch to what an evaluator has just predicted.
func (b *Batch) fill(e *Evaluator, v *design.Values) {
	if e.Model.Fan() != nil {
		b.sorted = e.Quantiles(b.sorted)
		b.Quantiles = slices.Grow(b.Quantiles[:0], len(b.sorted))[:len(b.sorted)]
		for k, column := range b.sorted {
			b.Quantiles[k] = scatter(b.Quantiles[k], column, v)
		}
	}
	b.Values = scatter(b.Values, e.Value, v)
	if e.limits.Level > 0 {
		b.Low = scatter(b.Low, e.Low, v)
		b.High = scatter(b.High, e.High, v)
	}
}

// Sink is one thread's receiver of predictions. As with a read.Worker, commits come in order.
type Sink struct {
	Take   func(*Batch)
	Commit func() error
}

// Predict makes the pass, and returns its warnings.
func (m *Model) Predict(ctx context.Context, data *dataset.Dataset, job Job, newSink func() Sink) ([]string, error) {
	m, err := m.For(job)
	if err != nil {
		return nil, err
	}
	if job.Solve.For != "" {
		return m.solve(ctx, data, job, newSink)
	}
	rules := m.Rules(m.Layout.PredictorInputs(), job.SkipUnknown)
	var total caveats
	shown := len(job.Extra)
	if job.Residuals {
		response, err := m.responseFields(data)
		if err != nil {
			return nil, err
		}
		job.Extra = slices.Concat(job.Extra, response)
	}
	weights := len(job.Extra) // where they are, if the table has any
	if column, found := optionalColumn(data, m.weightName()); found && job.Interval.NewRow {
		job.Extra = append(slices.Clip(job.Extra), read.Field{Column: column, Kind: table.Number})
	}
	pass := dataset.Pass{Rules: rules, Extra: job.Extra, Last: true, EveryRow: true}
	var evaluators []*Evaluator
	tally, err := data.Run(ctx, pass, func(*design.Filter) dataset.Worker {
		e, sink := m.NewEvaluator(rules.Inputs, job.Interval), newSink()
		evaluators = append(evaluators, e)
		subtractor := m.newSubtractor()
		var batch Batch
		var own caveats
		return dataset.Worker{
			Take: func(v *design.Values) error {
				extra := v.Block.Columns[len(rules.Inputs):]
				if len(extra) > weights {
					if err := e.takeWeights(v, extra[weights].Numbers); err != nil {
						return err
					}
				}
				if err := e.Predict(v); err != nil {
					return err
				}
				withheld, err := e.withhold(v, job.SkipUnknown)
				if err != nil {
					return err
				}
				own.withheld += withheld
				batch.fill(e, v)
				if job.Residuals {
					batch.Residuals = subtractor.residuals(extra[shown:], batch.Values)
				}
				batch.Extra = extra[:shown]
				batch.keep(v.Chosen)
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
	for _, e := range evaluators {
		e.Release()
	}
	if err != nil {
		return nil, err
	}
	if tally.Losses.Unmet > 0 && tally.Losses.Unmet == tally.Seen() {
		return nil, data.NoRows(tally)
	}
	return slices.Concat(data.Assumptions(), m.tallyWarnings(tally, "made no prediction for"), total.warnings(m, tally.Extents)), nil
}

// takeWeights sets the evaluator's weights from those of all the rows in a block.
func (e *Evaluator) takeWeights(v *design.Values, weights []float64) error {
	e.Weights = e.Weights[:0]
	for r, row := range v.Kept {
		weight, err := e.Model.weightOf(v, r, weights[row])
		if err != nil {
			return err
		}
		e.Weights = append(e.Weights, weight)
	}
	return nil
}

func (m *Model) negativeWeight(place table.Place, weight float64) error {
	problem := fmt.Sprintf("the weight %v is negative; weights must be 0 or more", weight)
	return &table.Error{Place: place, Column: m.weightName(), Problem: problem, Cause: read.ErrBadCell}
}

// scatter puts the values of the kept rows among all the rows of their block.
func scatter(reuse, kept []float64, v *design.Values) []float64 {
	all := resized(reuse, v.Block.Rows)
	for r := range all {
		all[r] = math.NaN()
	}
	for r, row := range v.Kept {
		all[row] = kept[r]
	}
	return all
}
