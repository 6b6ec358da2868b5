package regress

import (
	"context"
	"io"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/table"
)

// Interval is a kind of limits around a prediction.
type Interval string

// The intervals.
const (
	NoInterval         Interval = ""
	ConfidenceInterval Interval = "confidence" // covers the mean response
	PredictionInterval Interval = "prediction" // covers a new row's response, and follows the spread and skew of the residuals
	ClassicInterval    Interval = "classic"    // the same, but takes the noise to be even and symmetric, as the textbook does
)

// PredictOptions adjusts [Model.Predict], [Model.PredictBlocks] and [Model.PredictCSV].
type PredictOptions struct {
	Interval Interval
	// Level is the interval's coverage; 0 means 0.95.
	Level float64
	// Mean gives the mean of a transformed response, such as log(y), where the default is its median. Only means add up to totals.
	Mean bool
	// Residuals adds each row's actual response less its prediction. The table must have the response's columns.
	Residuals bool
	// SkipUnseen gives a row with an unknown level no prediction, where it would be an error.
	SkipUnseen bool
	// Threads limits the threads; 0 uses every processor.
	Threads int

	// SolveFor turns the model around, as in calibration. Each row gives the response, and any other predictors.
	// Its prediction and limits are then values of this column: NaN if there is no solution, or several.
	SolveFor string
	// Replicates says that each response to solve for is the mean of so many readings, which narrows a [PredictionInterval].
	Replicates int
	// Between, unless it is zero, keeps only the solutions from its first value to its second.
	Between [2]float64

	// Only leaves the input's columns out of the CSV.
	Only bool
	// Verbatim copies text that a spreadsheet would run as a formula, which otherwise gets a leading apostrophe.
	Verbatim bool
}

// Predictions has an entry for each row of a table, in order, in the
// response's own units. A row with a missing predictor has NaN.
type Predictions struct {
	Values []float64 `json:"predictions"`
	// Low and High are nil without an interval.
	Low  []float64 `json:"low"`
	High []float64 `json:"high"`
	// Residuals is nil unless they were asked for. A row that lacks the response has NaN.
	Residuals []float64 `json:"residuals"`
	// Quantiles holds the predictions of each of several [Model.Quantiles], under its name, such as "q0.9". They never cross.
	// Values then holds those of the one nearest the median.
	Quantiles map[string][]float64 `json:"quantiles,omitempty"`
	Estimand  Estimand             `json:"estimand"`
	Warnings  []string             `json:"warnings"`
}

// MarshalJSON writes NaN as null.
func (p Predictions) MarshalJSON() ([]byte, error) { return nulljson.Marshal(&p) }

// Predict predicts every row of a table, whose columns are matched by name.
func (m *Model) Predict(ctx context.Context, source table.Source, options PredictOptions) (_ *Predictions, err error) {
	defer publish(&err)
	data, job, err := m.start(ctx, source, options)
	if err != nil {
		return nil, err
	}
	defer data.Close()
	// Nothing has been handed over until the end, so the pass can start again if the reader changes its mind about a column.
	return dataset.Reread(ctx, data, func() (*Predictions, error) {
		var all PredictionBlock
		warnings, err := m.predictBlocks(ctx, data, job, func(block PredictionBlock) error {
			all.extend(block)
			return nil
		})
		if err != nil {
			return nil, err
		}
		if all.Values == nil {
			all.Values = []float64{} // which is [] in JSON, not null
		}
		return &Predictions{
			Values: all.Values, Low: all.Low, High: all.High, Residuals: all.Residuals,
			Quantiles: all.byName(job.Quantiles), Estimand: m.Estimand(options), Warnings: append([]string{}, warnings...),
		}, nil
	})
}

// PredictionBlock is the part of [Predictions] for some consecutive rows.
type PredictionBlock struct {
	// Low and High are nil without an interval, and Residuals unless they were asked for.
	Values, Low, High, Residuals []float64
	// Quantiles holds the predictions of each of the [Model.Quantiles], if there are several.
	Quantiles [][]float64
}

func (b *PredictionBlock) extend(more PredictionBlock) {
	b.Values = append(b.Values, more.Values...)
	b.Low = append(b.Low, more.Low...)
	b.High = append(b.High, more.High...)
	b.Residuals = append(b.Residuals, more.Residuals...)
	for k, column := range more.Quantiles {
		if k == len(b.Quantiles) {
			b.Quantiles = append(b.Quantiles, nil)
		}
		b.Quantiles[k] = append(b.Quantiles[k], column...)
	}
}

// clear empties the block, and keeps its memory.
func (b *PredictionBlock) clear() {
	*b = PredictionBlock{b.Values[:0], b.Low[:0], b.High[:0], b.Residuals[:0], b.Quantiles}
	for k := range b.Quantiles {
		b.Quantiles[k] = b.Quantiles[k][:0]
	}
}

// PredictBlocks predicts every row of a table in constant memory, and returns the warnings.
// It calls receive with one block at a time, in the order of the rows, and stops at the first error.
// A block's slices are used again once receive returns.
func (m *Model) PredictBlocks(
	ctx context.Context, source table.Source, options PredictOptions, receive func(PredictionBlock) error,
) (_ []string, err error) {
	defer publish(&err)
	data, job, err := m.startStream(ctx, source, options)
	if err != nil {
		return nil, err
	}
	defer data.Close()
	return m.predictBlocks(ctx, data, job, receive)
}

// predictBlocks has each thread gather the predictions of its piece of the table, and hand them over in its turn.
func (m *Model) predictBlocks(
	ctx context.Context, data *dataset.Dataset, job model.Job, receive func(PredictionBlock) error,
) ([]string, error) {
	return m.applier().Predict(ctx, data, job, func() model.Sink {
		var piece PredictionBlock
		return model.Sink{
			Take: func(batch *model.Batch) { piece.extend(PredictionBlock(batch.Block)) },
			Commit: func() error {
				if len(piece.Values) == 0 {
					return nil
				}
				err := receive(piece)
				piece.clear()
				return err
			},
		}
	})
}

// PredictCSV streams a table to w with its predictions added, as the columns
// "prediction" and, if asked for, "low", "high" and "residual". It returns the warnings.
// Several quantiles have a column each in place of "prediction", such as "q0.1" and "q0.9".
func (m *Model) PredictCSV(ctx context.Context, w io.Writer, source table.Source, options PredictOptions) (_ []string, err error) {
	defer publish(&err)
	data, job, err := m.startStream(ctx, source, options)
	if err != nil {
		return nil, err
	}
	defer data.Close()
	return model.CSV{Only: options.Only, Verbatim: options.Verbatim}.Write(ctx, w, m.applier(), data, job)
}

// startStream is start for a pass that cannot take back its output, and so must find every input beforehand.
func (m *Model) startStream(ctx context.Context, source table.Source, options PredictOptions) (*dataset.Dataset, model.Job, error) {
	data, job, err := m.start(ctx, source, options)
	if err != nil {
		return nil, job, err
	}
	if err := data.Require(ctx, m.applier().Needs(job)); err != nil {
		data.Close()
		return nil, job, err
	}
	return data, job, nil
}

// start checks the options, and opens the table.
func (m *Model) start(ctx context.Context, source table.Source, o PredictOptions) (_ *dataset.Dataset, job model.Job, err error) {
	job = model.Job{SkipUnknown: o.SkipUnseen, Mean: o.Mean, Residuals: o.Residuals}
	if err := m.present(); err != nil {
		return nil, job, err
	}
	if m.fanned() {
		job.Quantiles = m.Quantiles()
	}
	if job.Interval, err = m.interval(o.Interval, o.Level); err != nil {
		return nil, job, err
	}
	if o.Interval == NoInterval {
		if err := checkLevelOfNothing(o.Level, "none was asked for; add --interval"); err != nil {
			return nil, job, err
		}
	}
	if job.Solve, err = m.solving(o, job.Interval); err != nil {
		return nil, job, err
	}
	for _, own := range m.fits() {
		if _, err := own.core.For(job); err != nil {
			return nil, job, err
		}
	}
	data, err := open(ctx, source, o.Threads)
	return data, job, err
}
