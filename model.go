package regress

import (
	"slices"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// Model is a fitted model. It never changes, holds no training rows, and is
// safe for concurrent use.
type Model struct {
	fitted  *model.Model
	summary summary.Fit
	history summary.History
}

// usable returns an error for the zero value.
func (m *Model) usable() error {
	if m == nil || m.fitted == nil {
		return zeroValue("Model", "Fit or Load")
	}
	return nil
}

// Summary returns the coefficients and the statistics of the fit.
func (m *Model) Summary() summary.Fit { return nulljson.Clone(m.summary) }

// History returns how the model came to be chosen and fitted.
func (m *Model) History() summary.History { return nulljson.Clone(m.history) }

// Coefficients returns the estimates, in the order of the summary: the
// intercept first. A column that was left out as dependent has NaN.
func (m *Model) Coefficients() []float64 {
	estimates := make([]float64, len(m.summary.Coefficients))
	for j, c := range m.summary.Coefficients {
		estimates[j] = c.Estimate
	}
	return estimates
}

// String returns the summary as the command prints it, and then the warnings.
func (m *Model) String() string {
	text := m.Summary().String()
	for i, warning := range m.summary.Warnings {
		if i == 0 {
			text += "\n"
		}
		text += "\nwarning: " + words.Printable(warning)
	}
	return text
}

// TypicalWeight returns the geometric mean of the training rows' weights, or 1 if they had
// none. Prediction bands are for that weight, as are the intervals of rows that give none.
func (m *Model) TypicalWeight() float64 { return m.fitted.Weight }

// Input is a column that a model's predictions need.
type Input struct {
	Name string
	Kind table.Kind
	// Low and High are the range of a number or a time in the training rows.
	Low, High float64
	// Levels are those of a category, in order. It is nil for a number or a time.
	Levels []string
}

// Inputs returns the columns that predictions need.
func (m *Model) Inputs() []Input {
	l := m.fitted.Layout
	inputs := make([]Input, l.Predictors)
	for i, in := range l.PredictorInputs() {
		if inputs[i] = (Input{Name: in.Name, Kind: in.Kind}); in.Kind.Numeric() {
			inputs[i].Low, inputs[i].High = m.fitted.Extents[i].Low, m.fitted.Extents[i].High
		}
	}
	for c, i := range l.Categories {
		inputs[i].Levels = slices.Clone(l.Levels[c].Levels)
	}
	return inputs
}
