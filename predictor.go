package regress

import (
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/fields"
	"github.com/regress/regress/internal/model"
)

// Predictor predicts one row at a time, with no allocation. It is safe for concurrent use.
type Predictor struct{ row *model.Row }

// Predictor binds the model's inputs to the order in which rows will give
// them. With no names, that is the order of [Model.Inputs].
func (m *Model) Predictor(names ...string) (*Predictor, error) {
	return m.predictor(names, model.Job{})
}

// MeanPredictor is [Model.Predictor] for the mean of a transformed response, as [PredictOptions.Mean] gives it.
func (m *Model) MeanPredictor(names ...string) (*Predictor, error) {
	return m.predictor(names, model.Job{Mean: true})
}

func (m *Model) predictor(names []string, job model.Job) (_ *Predictor, err error) {
	defer publish(&err)
	if err := m.present(); err != nil {
		return nil, err
	}
	row, err := m.row(names, job)
	if err != nil {
		return nil, err
	}
	return &Predictor{row}, nil
}

// row binds the model's inputs to some names, or with none to their own order.
func (m *Model) row(names []string, job model.Job) (*model.Row, error) {
	if m.fanned() {
		return nil, fmt.Errorf("%w, one for each quantile; use Model.QuantilePredictor", ErrGrouped)
	}
	if len(names) == 0 {
		for _, in := range m.applier().Needs(model.Job{}) {
			if !slices.Contains(names, in.Label()) {
				names = append(names, in.Label())
			}
		}
	}
	if m.grouped() {
		return m.grouping.NewRow(names, job)
	}
	core, err := m.core.For(job)
	if err != nil {
		return nil, err
	}
	return core.NewRow(names, job.Interval)
}

// usable returns an error for the zero value.
func (p *Predictor) usable() error {
	if p == nil || p.row == nil {
		return zeroValue("Predictor", "Model.Predictor")
	}
	return nil
}

// Predict returns the prediction for a row: its numbers and then its levels,
// each in the order of the names. A time is given as [table.Days]. A missing
// value, NaN or "", gives NaN.
func (p *Predictor) Predict(numbers []float64, levels ...string) (float64, error) {
	if err := p.usable(); err != nil {
		return math.NaN(), err
	}
	value, err := p.row.Predict(numbers, levels)
	if err != nil {
		return value, fields.ForGo(err)
	}
	return value, nil
}
