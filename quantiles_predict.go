package regress

import (
	"errors"
	"slices"

	"github.com/regress/regress/internal/fields"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/summary"
)

// QuantilePredictor is a [Predictor] of all of a model's quantiles. It allocates nothing, and is safe for concurrent use.
type QuantilePredictor struct{ rows []*model.Row }

// QuantilePredictor is [Model.Predictor] for a model of one quantile or several.
func (m *Model) QuantilePredictor(names ...string) (_ *QuantilePredictor, err error) {
	defer publish(&err)
	if err := m.present(); err != nil {
		return nil, err
	}
	p := new(QuantilePredictor)
	for k := range m.Quantiles() {
		row, err := m.onlyQuantile(k).row(names, model.Job{})
		if err != nil {
			return nil, err
		}
		p.rows = append(p.rows, row)
	}
	if p.rows == nil {
		return nil, errors.New("the model has no quantiles; fit it with Spec.Quantiles, or use Model.Predictor")
	}
	return p, nil
}

// onlyQuantile returns the model of the quantile at a position, with any groups of [Spec.By].
func (m *Model) onlyQuantile(k int) *Model {
	if !m.grouped() {
		return m.parts()[k]
	}
	all, members := slices.Clone(m.grouping.groups), slices.Clone(m.grouping.Members)
	for g := range all {
		if all[g].Model != nil {
			all[g].Model = all[g].Model.parts()[k]
			members[g].Model = all[g].Model.core
		}
	}
	return &Model{summary: m.summary, grouping: &grouping{model.NewGrouped(m.grouping.Key, members), all}}
}

// Predict appends a row's prediction for each of the [Model.Quantiles] to dst. They never cross. The row is as in [Predictor.Predict].
func (p *QuantilePredictor) Predict(dst, numbers []float64, levels ...string) ([]float64, error) {
	if p == nil || p.rows == nil {
		return dst, zeroValue("QuantilePredictor", "Model.QuantilePredictor")
	}
	from := len(dst)
	for _, row := range p.rows {
		value, err := row.Predict(numbers, levels)
		if err != nil {
			return dst[:from], fields.ForGo(err)
		}
		dst = append(dst, value)
	}
	slices.Sort(dst[from:])
	return dst, nil
}

// byName returns the block's predictions of some quantiles, or nil if there are none.
func (b *PredictionBlock) byName(quantiles []float64) map[string][]float64 {
	if quantiles == nil {
		return nil
	}
	named := map[string][]float64{}
	for k, quantile := range quantiles {
		named[summary.QuantileName(quantile)] = []float64{}
		if k < len(b.Quantiles) {
			named[summary.QuantileName(quantile)] = b.Quantiles[k]
		}
	}
	return named
}
