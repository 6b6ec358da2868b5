package fit

import (
	"errors"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/lower"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
)

// Linear is a weighted sum of a layout's columns. A kind whose models are such
// sums embeds it, and so is scored from moments, and predicts a row by one product.
// Under a family, the sum is the linear predictor, and the moments are those of the last step.
type Linear struct {
	Layout *design.Layout
	// Stable holds the coefficients in the stable basis, for the framed response.
	Stable []float64
	// Moments are those of the training rows. They are nil for a wide table, and unless the fit is final.
	Moments *linear.Moments
}

// NewLinear returns the sum that a job has fitted.
func NewLinear(data *rows.Data, job Job, stable []float64) Linear {
	l := Linear{Layout: data.Layout, Stable: stable}
	if job.Final && data.Moments != nil {
		l.Moments = data.Moments.Total
	}
	return l
}

// AsLinear returns the sum that a model is, or nil if it is none.
func AsLinear(f Fitted) *Linear {
	if sum, ok := f.(interface{ sum() *Linear }); ok {
		return sum.sum()
	}
	return nil
}

func (l *Linear) sum() *Linear { return l }

// Predict sets dst to the sum for each row.
func (l *Linear) Predict(dst []float64, block *design.Rows) { l.Layout.Combine(dst, block, l.Stable) }

// Gradient sets dst to the rows' columns, which are the derivatives of the sum by its stable coefficients.
func (l *Linear) Gradient(dst *linear.Gradient, block *design.Rows) { dst.SetColumns(l.Layout, block) }

// Functions returns the names of the columns, which the formula has fixed.
func (l *Linear) Functions() (names []string, learned bool) { return l.Layout.Names(), false }

// Expand sets values to the columns, and parts to each times its coefficient.
func (l *Linear) Expand(values, parts kernel.Panel, block *design.Rows) {
	l.Layout.Spread(values, block)
	for j, coefficient := range l.Stable {
		kernel.Centre(parts.Column(j, block.N), values.Column(j, block.N), coefficient, 0)
	}
}

// Lower returns the sum as an expression.
func (l *Linear) Lower(columns *lower.Columns) (*expr.Node, error) {
	return columns.Combination(l.Stable), nil
}

// ClassicTheory derives from the moments what least squares says of the coefficients. It is nil if none were kept.
func (l *Linear) ClassicTheory() *inference.Theory {
	if l.Moments == nil {
		return nil
	}
	solution := linear.Solve(l.Moments.System(l.Layout), 0)
	statistics := l.Moments.System(l.Layout).Measure(l.Stable, float64(solution.Rank))
	return inference.NewTheory(solution, statistics)
}

// SavedLinear is a Linear as a file holds it.
type SavedLinear struct {
	Stable  []float64     `json:"stable_coefficients"`
	Moments *linear.Saved `json:"moments,omitempty"`
}

// Saved returns the saved form.
func (l *Linear) Saved() SavedLinear {
	saved := SavedLinear{Stable: l.Stable}
	if l.Moments != nil {
		saved.Moments = new(l.Moments.Save(l.Layout.Levels))
	}
	return saved
}

// Load is the inverse of Saved.
func (s *SavedLinear) Load(layout *design.Layout) (l Linear, err error) {
	if len(s.Stable) != layout.Width() {
		return l, errors.New("the coefficients do not fit the formula")
	}
	l = Linear{Layout: layout, Stable: s.Stable}
	if s.Moments != nil && linear.Solvable(layout) {
		l.Moments, err = s.Moments.Load(layout.Design, slices.Clone(layout.Levels))
	}
	return l, err
}

// ErrNoMoments is the error for a file that lacks the moments that its kind of model needs.
var ErrNoMoments = errors.New("it has no moments")
