package regress

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// Section is a model as a function of one input, with the others held still.
type Section struct{ line probe.Line }

// Section varies the input at a position in [Model.Inputs], and holds the
// others at the given values, which are as in a [summary.Point]. Where a value
// is lacking, or is no level's position, the section is NaN.
func (m *Model) Section(input int, at []float64) Section {
	held := slices.Repeat([]float64{math.NaN()}, m.fitted.Layout.Predictors)
	copy(held, at)
	return Section{probe.Line{Model: m.fitted, At: held, Input: input}}
}

func (s Section) along(x []float64) probe.Line {
	s.line.X = x
	return s.line
}

// Curve predicts at each value of the input, with bands of some coverage unless that is 0.
func (s Section) Curve(x []float64, level float64) summary.Curve { return s.along(x).Curve(level) }

// Partial returns the response that each row would have if its other inputs
// were those of the section: the curve at the row's own value, plus its residual.
func (s Section) Partial(rows []summary.Point) []float64 {
	x, residuals := make([]float64, len(rows)), make([]float64, len(rows))
	for r, row := range rows {
		if x[r], residuals[r] = math.NaN(), row.Residual; s.line.Input >= 0 && s.line.Input < len(row.Values) {
			x[r] = row.Values[s.line.Input]
		}
	}
	return s.along(x).Plus(residuals)
}

// Basis returns the columns of a linear model at each value of the input. A net has none.
func (s Section) Basis(x []float64) []summary.BasisColumn {
	return s.along(x).Basis()
}

// Typical returns a typical value of each input: the median, or the commonest
// level, of one of the model's own samples. With none, it goes by the model alone.
func (m *Model) Typical(sample *summary.Sample) []float64 {
	at := probe.Centres(m.fitted)
	for i := 0; sample != nil && i < min(len(at), len(sample.Columns)); i++ {
		var values []float64
		for _, p := range sample.Points {
			if !p.Outlier {
				values = append(values, p.Values[i])
			}
		}
		if values != nil {
			at[i] = probe.Typical(values, !m.fitted.Layout.Inputs[i].Kind.Numeric())
		}
	}
	return at
}

// Loss returns the sum of squared errors on the training rows as a function of
// a linear model's coefficients, and the coefficients that minimise it.
func (m *Model) Loss() (sse func(coefficients ...float64) float64, least []float64, err error) {
	if m.fitted.Moments() == nil {
		return nil, nil, errors.New("only a linear model that keeps its moments knows its loss at other coefficients")
	}
	loss, least := probe.Loss(m.fitted)
	return func(coefficients ...float64) float64 {
		if len(coefficients) != m.fitted.Layout.Width() {
			return math.NaN()
		}
		return loss(coefficients)
	}, least, nil
}

// Spreads returns the standard deviation of each coefficient's column in the
// training rows, or nil for a net or a wide model, which keep no moments.
func (m *Model) Spreads() []float64 {
	if m.fitted.Moments() == nil {
		return nil
	}
	return probe.Spreads(m.fitted)
}

// Quantity returns the name of what the model predicts: "price" for log(price).
func (m *Model) Quantity() string { return m.fitted.Layout.Response.Quantity.Label }

// Degrees compares polynomials in the model's one input, on the fair rows of one of its samples, and returns the best.
func (m *Model) Degrees(ctx context.Context, sample *summary.Sample) (*Model, error) {
	l := m.fitted.Layout
	if l.Predictors != 1 || !l.Inputs[0].Kind.Numeric() || sample == nil || len(sample.Columns) < len(l.Inputs) {
		return nil, errors.New("comparing degrees needs a model of one number, and a sample of its rows")
	}
	values := make([][]float64, len(l.Inputs)+1)
	for _, p := range sample.Points {
		for i := 0; i < len(values) && !p.Outlier; i++ {
			values[i] = append(values[i], append(p.Values[:len(l.Inputs):len(l.Inputs)], p.Weight)[i])
		}
	}
	var columns []table.Series
	for i, in := range l.Inputs {
		columns = append(columns, table.Numbers(in.Name, values[i]))
	}
	if l.Weights != "" && !slices.Contains(sample.Columns[:len(l.Inputs)], l.Weights) {
		columns = append(columns, table.Numbers(l.Weights, values[len(l.Inputs)]))
	}
	highest := min(8, max(len(slices.Compact(slices.Sorted(slices.Values(values[0]))))-2, 1))
	ladder := fmt.Sprintf("%s ~ poly(%s, 0..%d)", l.Target().Label, formula.QuoteName(l.Inputs[0].Name), highest)
	best, _, err := Select(ctx, table.Columns(columns...), Spec{Formula: ladder, Weights: l.Weights}, Candidates{})
	return best, err
}
