package regress

import (
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

// Section is a model as a function of one input, with the others held still. The zero Section is NaN everywhere.
type Section struct{ line probe.Line }

// Section varies the input at a position in [Model.Inputs], and holds the
// others at the given values, which are as in a [summary.Point]. Where a value
// is lacking, or is no level's position, the section is NaN.
func (m *Model) Section(input int, at []float64) Section {
	if m.usable() != nil {
		return Section{}
	}
	held := slices.Repeat([]float64{math.NaN()}, m.core.Layout.Predictors)
	copy(held, at)
	return Section{probe.Line{Model: m.core, At: held, Input: input}}
}

func (s Section) along(x []float64) probe.Line {
	s.line.X = x
	return s.line
}

// Curve predicts at each value of the input, with bands of some coverage unless that is 0.
func (s Section) Curve(x []float64, level float64) summary.Curve { return s.along(x).Curve(level) }

// Partial returns the response that each row would have if its other inputs
// were those of the section: the curve at the row's own value, plus its residual.
// Under a family, the residual is the link of Actual less that of Predicted.
func (s Section) Partial(rows []summary.Point) []float64 {
	x := slices.Repeat([]float64{math.NaN()}, len(rows))
	for r, row := range rows {
		if s.line.Input >= 0 && s.line.Input < len(row.Values) {
			x[r] = row.Values[s.line.Input]
		}
	}
	return s.along(x).Plus(rows)
}

// Basis returns, at each value of the input, the columns of a linear model or the last hidden units of a net.
// It is nil for a model that is no weighted sum of those, such as the mean of several nets.
func (s Section) Basis(x []float64) []summary.BasisColumn {
	return s.along(x).Basis()
}

// Loss returns the sum of squared errors on the training rows as a function of
// a linear model's coefficients, and the coefficients that minimise it.
func (m *Model) Loss() (sse func(coefficients ...float64) float64, least []float64, err error) {
	if err := m.usable(); err != nil {
		return nil, nil, err
	}
	if m.core.Moments() == nil {
		return nil, nil, errors.New("only a linear model that keeps its moments knows its loss at other coefficients")
	}
	loss, least := probe.Loss(m.core)
	return func(coefficients ...float64) float64 {
		if len(coefficients) != m.core.Layout.Width() {
			return math.NaN()
		}
		return loss(coefficients)
	}, least, nil
}
