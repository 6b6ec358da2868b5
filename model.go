package regress

import (
	"slices"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// Model is a fitted model. It never changes, holds no training rows, and is
// safe for concurrent use. A nil or zero Model is empty, and its methods that can fail return [ErrZeroValue].
//
// With [Spec.By], it holds a model for each group, and sends each row that it predicts or scores to its own.
type Model struct {
	handle  // for package plot
	core    *model.Model
	summary summary.Fit
	history summary.History
	// grouping takes the place of the core in a model that has groups.
	grouping *grouping
	// fan holds the model of each quantile, if there are several. The core then predicts them all.
	fan []*Model
}

// handle is embedded under this name, so that it is no public field.
type handle = probe.Handle

func newModel(core *model.Model, fit summary.Fit, history summary.History) *Model {
	core.Resists = fit.Robust != nil
	return &Model{handle: probe.NewHandle(core), core: core, summary: fit, history: history}
}

func (m *Model) warn(warning string) { m.summary.Warnings = append(m.summary.Warnings, warning) }

// usable returns an error unless the model is a single fit.
func (m *Model) usable() error {
	if m.grouped() || m.fanned() {
		return m.errGrouped()
	}
	return m.present()
}

// Summary returns the coefficients and the statistics of the fit.
// A model that has groups gives only its formula, rows and warnings; see [Model.GroupSummary].
func (m *Model) Summary() summary.Fit {
	if m.present() != nil {
		return summary.Fit{}
	}
	return nulljson.Clone(m.summary)
}

// Unfolded returns the same model, whose summary and report list every level of a large category.
func (m *Model) Unfolded() *Model {
	if m.grouped() {
		return m.unfoldedGroups()
	}
	if m.fanned() {
		return m.withParts((*Model).Unfolded)
	}
	if m.usable() != nil {
		return m
	}
	unfolded := *m
	unfolded.summary = m.summary.Unfolded()
	return &unfolded
}

// History returns how the model came to be chosen and fitted.
func (m *Model) History() summary.History {
	if m.usable() != nil {
		return summary.History{}
	}
	return nulljson.Clone(m.history)
}

// Coefficients returns the estimates, in the order of the summary: the
// intercept first. A column that was left out as dependent has NaN.
func (m *Model) Coefficients() []float64 {
	if m.usable() != nil {
		return nil
	}
	estimates := make([]float64, len(m.summary.Coefficients))
	for j, c := range m.summary.Coefficients {
		estimates[j] = c.Estimate
	}
	return estimates
}

// String returns the summary as the command prints it, and then the warnings.
func (m *Model) String() string {
	var text string
	switch err := m.present(); {
	case err != nil:
		return err.Error()
	case m.By() != nil:
		text = m.GroupSummary().String()
	default:
		text = m.Summary().String()
	}
	for i, warning := range m.summary.Warnings {
		if i == 0 {
			text += "\n"
		}
		text += "\nwarning: " + words.Printable(warning)
	}
	return text
}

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
	if m.grouped() {
		return m.groupedInputs()
	}
	if m.present() != nil {
		return nil
	}
	l := m.core.Layout
	inputs := make([]Input, l.Predictors)
	for i, in := range l.PredictorInputs() {
		inputs[i] = Input{Name: in.Label(), Kind: in.Kind}
		if in.Kind.Numeric() {
			extent := m.core.Extents[i]
			inputs[i].Low, inputs[i].High = extent.Low, extent.High
		} else {
			inputs[i].Levels = slices.Clone(l.InputLevels(i).Levels)
		}
	}
	return inputs
}
