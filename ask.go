package regress

import (
	"cmp"
	"context"

	"github.com/regress/regress/internal/ask"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// HypothesisError is a fault in the text of a hypothesis. It has the fields Hypothesis and Problem.
type HypothesisError = ask.HypothesisError

// The reasons that there is no test. Test for them with [errors.Is].
var (
	// ErrNoCovariance is for a model that has no standard errors, as after a penalty.
	ErrNoCovariance = ask.ErrNoCovariance
	// ErrNotNested is for two models that differ in more than the terms that one adds.
	ErrNotNested = ask.ErrNotNested
)

func (m *Model) subject() ask.Subject { return ask.Subject{Model: m.core, Fit: &m.summary} }

// Test tests each of some linear hypotheses, written in the names of the coefficients:
// "city[Seoul] = city[Busan]", or "x + 2 * z = 1". Commas join several equations into one test.
//
// With no hypothesis, it tests each term of the formula, given all the others but
// the interactions that contain it. Every test uses the covariance that [Spec.StdErrors] chose.
func (m *Model) Test(hypotheses ...string) (summary.Tests, error) {
	if err := m.usable(); err != nil {
		return summary.Tests{}, err
	}
	if len(hypotheses) == 0 {
		return m.subject().Terms()
	}
	return m.subject().Hypotheses(hypotheses)
}

// TestNested tests whether the larger of two models does better, under its own covariance. They
// must have the same rows, weights and response, and the larger must be able to express the smaller.
func (m *Model) TestNested(other *Model) (summary.Tests, error) {
	if err := cmp.Or(m.usable(), other.usable()); err != nil {
		return summary.Tests{}, err
	}
	return ask.Nested(m.subject(), other.subject())
}

// EffectOptions is the question for [Model.AverageEffects].
type EffectOptions struct {
	// Of is the column whose effect is wanted, or a category of the formula, such as "month(day)".
	Of string
	// At, if set, is the levels, numbers or dates to compare. The first is the baseline.
	At []string
	// Pairs compares every two levels, and not each with the baseline. It adjusts the p-values by Holm's method.
	Pairs bool
	// Weights, if set, is the column that weights the average. Otherwise all rows count the same, even after a weighted fit.
	Weights string
	// Level is the coverage of the intervals; 0 means 0.95.
	Level float64
	// SkipUnseen leaves out rows with an unknown level, where they would be an error.
	SkipUnseen bool
	// Threads limits the threads; 0 uses every processor.
	Threads int
}

// AverageEffects returns what a column does to the predictions, on average over a table's rows, in the response's own units.
// For a category, or a number that is only 0 or 1, that is the mean prediction with every row set to each level,
// and the differences. For any other number it is the mean slope. It takes one pass, and memory that does not grow with the rows.
func (m *Model) AverageEffects(ctx context.Context, source table.Source, options EffectOptions) (_ summary.Effects, err error) {
	defer publish(&err)
	plan, err := m.planEffects(options)
	if err != nil {
		return summary.Effects{}, err
	}
	return withTable(ctx, source, options.Threads, func(data *dataset.Dataset) (summary.Effects, error) {
		return plan.Effects(ctx, data, true)
	})
}

func (m *Model) planEffects(o EffectOptions) (*ask.Plan, error) {
	level := cmp.Or(o.Level, defaultLevel)
	if err := cmp.Or(m.usable(), checkLevel(level)); err != nil {
		return nil, err
	}
	if o.Of == "" {
		return nil, fit.Refuse("--of", "must name a column")
	}
	if m.core.Parameters() == nil {
		if err := checkLevelOfNothing(level, "this model has no standard errors to make one from; leave it out"); err != nil {
			return nil, err
		}
	}
	if len(o.At) == 0 {
		o.At = nil
	}
	return m.subject().Plan(ask.Question{Of: o.Of, At: o.At, Pairs: o.Pairs, Weights: o.Weights, Level: level, SkipUnknown: o.SkipUnseen})
}
