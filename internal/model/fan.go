package model

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/lower"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
)

// fan is the Fitted of several quantiles of one design. Wherever one value is wanted, it is the central quantile.
//
// Their fits may cross, most often far from the training rows. So each row's predictions are sorted,
// which can only bring them nearer the true ones (Chernozhukov, Fernández-Val and Galichon).
type fan struct {
	fit.Fitted
	fit.OfQuantile
	members []*Model
}

func (f fan) NullVector() []float64 { return f.members[0].nullVector() }

// NewFan returns the model of several quantiles, given that of each in ascending order.
func NewFan(members []*Model) *Model {
	whole := *members[Central(members)]
	own, _ := whole.Fitted.(fit.OfQuantile)
	whole.Fitted = fan{whole.Fitted, own, members}
	return &whole
}

// Central returns the position of the quantile that is nearest the median.
func Central(members []*Model) (central int) {
	for k, m := range members {
		if math.Abs(m.Quantile()-0.5) < math.Abs(members[central].Quantile()-0.5)-1e-12 {
			central = k
		}
	}
	return central
}

// Fan returns the model of each quantile, or nil unless there are several.
func (m *Model) Fan() []*Model {
	own, _ := m.Fitted.(fan)
	return own.members
}

// Quantiles sets dst to each quantile's predictions for the rows last evaluated, which never cross. Its model is a fan.
func (e *Evaluator) Quantiles(dst [][]float64) [][]float64 {
	whole, members := e.Model, e.Model.Fan()
	dst = slices.Grow(dst[:0], len(members))[:len(members)]
	for k, member := range members {
		e.Model = member
		e.PredictAgain()
		dst[k] = append(dst[k][:0], e.Value...)
		for r := range dst[k] { // an insertion sort, which has nothing to do unless they cross
			for j := k; j > 0 && dst[j][r] < dst[j-1][r]; j-- {
				dst[j][r], dst[j-1][r] = dst[j-1][r], dst[j][r]
			}
		}
	}
	e.Model = whole
	copy(e.Value, dst[Central(members)])
	return dst
}

// ScoreEach is Score for each quantile of a fan, whose central one also counts the rows between the outermost two.
// Any other model has one score.
func (m *Model) ScoreEach(ctx context.Context, data *dataset.Dataset, job Scoring) ([]loss.Errors, []string, error) {
	members := m.Fan()
	if members == nil {
		errors, warnings, err := m.Score(ctx, data, job)
		return []loss.Errors{errors}, warnings, err
	}
	return m.scoreEach(ctx, data, job, len(members), func(e *Evaluator) scoring {
		var predicted [][]float64
		return func(totals []loss.Errors, v *design.Values) error {
			if err := e.Predict(v); err != nil {
				return err
			}
			predicted = e.Quantiles(predicted)
			actual, err := e.Quantity(v)
			if err != nil {
				return err
			}
			for k, member := range members {
				own, _ := member.Fitted.(fit.OfQuantile)
				totals[k].Add(member.Loss(), actual, predicted[k], e.rows.Weights)
				e.tally(&totals[k], own, actual, predicted[k])
			}
			between := &totals[Central(members)].Coverage
			between.Level = math.Round(1e9*(members[len(members)-1].Quantile()-members[0].Quantile())) / 1e9
			for r, y := range actual {
				between.Rows++
				if loss.AtMost(predicted[0][r], y) && loss.AtMost(y, predicted[len(members)-1][r]) {
					between.Covered++
				}
			}
			return nil
		}
	})
}

// fanProgram is Program for a fan.
func (m *Model) fanProgram() (*expr.Program, error) {
	var quantiles []expr.Quantile
	program, err := lower.Program(m.Layout, m.Extents, func(columns *lower.Columns) (*expr.Node, error) {
		var all []*expr.Node
		for _, member := range m.Fan() {
			fitted, err := member.lower(columns)
			if err != nil {
				return nil, err
			}
			all = append(all, fitted)
			quantiles = append(quantiles, expr.Quantile{Name: summary.QuantileName(member.Quantile()), Fit: m.Layout.Response.Lower(fitted)})
		}
		return expr.Apply(expr.Add, all...), nil // so that every one is checked
	})
	if err != nil {
		return nil, err
	}
	program.Result, program.Quantiles = nil, quantiles
	return program, nil
}
