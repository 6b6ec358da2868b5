// Package model holds a fitted model, whatever its kind, and applies it to rows.
package model

import (
	"slices"

	"github.com/regress/regress/internal/calendar"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/smear"
	"github.com/regress/regress/internal/spread"
)

// Model is all that predictions need. Once handed to a user, it never changes.
type Model struct {
	Layout *design.Layout
	Fitted fit.Fitted
	// Extents holds the range of each predictor in the training rows.
	Extents design.Extents
	// HeldOut gives the intervals of a model that has no Theory.
	HeldOut *inference.HeldOut
	// Spread reshapes the prediction intervals. It is nil unless the residuals are uneven or skewed.
	Spread *spread.Spread
	// Optimism, unless 0, widens the prediction intervals of a model that won a selection.
	Optimism float64
	// Weight is the geometric mean of the training rows' weights. A new row that has none of its own is given it.
	Weight float64
	// Spacing is that of the training dates, for a model of a date alone.
	Spacing *calendar.Spacing
	// Forward is nil unless the model was chosen on the future, and is no forecast.
	Forward *Forward
	// Smear gives the mean of a curved response. It is nil for any other, and if no residuals were seen.
	Smear *smear.Smear

	// Resists says that it was fitted under a robust loss.
	Resists bool

	smeared bool // the predictions are the Smear's
}

// New returns the model of a final fit.
func New(data *rows.Data, result *fit.Result) *Model {
	m := &Model{Layout: data.Layout, Fitted: result.Fitted, HeldOut: result.HeldOut, Weight: 1}
	m.Extents = data.Tally.ExtentsOf(data.Layout.PredictorInputs())
	m.Spacing = spacingOf(data)
	if data.Rules.Weighted() {
		m.Weight = data.TypicalWeight()
	}
	return m
}

// Theory returns that of the fitted part, or nil if it has none.
func (m *Model) Theory() *inference.Theory {
	if inferential, ok := m.Fitted.(fit.Inferential); ok {
		return inferential.Theory()
	}
	return nil
}

// Parameters returns those of the fitted part, or nil if it has no covariance.
func (m *Model) Parameters() *linear.Parameters {
	if inferential, ok := m.Fitted.(fit.Inferential); ok {
		return inferential.Parameters()
	}
	return nil
}

// Gradient sets dst to the derivatives of the rows' framed fitted values by the Parameters, if there are any.
func (m *Model) Gradient(dst *linear.Gradient, rows *design.Rows) {
	if inferential, ok := m.Fitted.(fit.Inferential); ok {
		inferential.Gradient(dst, rows)
	}
}

// Moments returns those of the training rows, or nil if the model is no sum of columns that keeps them.
// Those of a family are no use for squared errors.
func (m *Model) Moments() *linear.Moments {
	if sum := fit.AsLinear(m.Fitted); sum != nil && m.Family() == nil {
		return sum.Moments
	}
	return nil
}

// Rules returns the rules for rows that have some of the design's inputs.
func (m *Model) Rules(inputs []design.Input, skipUnknown bool) design.Rules {
	l := m.Layout
	rules := design.Rules{Inputs: slices.Clip(inputs), FoldCase: l.FoldCase, SkipUnknown: skipUnknown, Spellings: l.Spellings, NA: l.NA}
	return rules.Following(l.Design).Knowing(l)
}

// optionalColumn finds a column in a table. The name may be "".
func optionalColumn(data *dataset.Dataset, name string) (column int, found bool) {
	if name == "" {
		return 0, false
	}
	column, err := data.Find(name)
	return column, err == nil
}

// PassWarnings returns what a pass over a table assumed of it, and which rows met the fate, when so many were used.
func (m *Model) PassWarnings(data *dataset.Dataset, tally *dataset.Tally, used int64, fate string) []string {
	return slices.Concat(data.Assumptions(), m.tallyWarnings(tally, fate), undeterminedWarning(fate, tally.Rows-used))
}
