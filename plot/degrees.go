package plot

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// likePolynomials reports whether polynomials by least squares are the model's rivals.
func (s *scene) likePolynomials() bool {
	return s.family == nil && s.summary.Curve == nil && s.summary.Forecast == nil && !s.ofQuantile()
}

func (s *scene) canCompareDegrees() bool {
	return s.hasDegrees() && s.Rows != nil && len(s.Rows.Points) >= 4
}

// hasDegrees reports whether polynomials could stand for the model's candidates, given some rows.
func (s *scene) hasDegrees() bool {
	return s.history.Candidates == nil && s.likePolynomials() && len(s.inputs) == 1 && varies(s.inputs[0])
}

// compareDegrees gives a model that was not chosen by select some candidates: polynomials of each degree, fitted to the fair rows.
func (s *scene) compareDegrees(ctx context.Context) error {
	const highestDegree = 8
	l := s.fitted.Layout
	if len(s.Rows.Columns) < len(l.Inputs) {
		return errors.New("comparing degrees needs a sample of rows that hold the response")
	}
	fair := filter(s.Rows.Points, func(p summary.Point) bool { return !p.Outlier })
	var columns []table.Series
	for i, in := range l.Inputs {
		columns = append(columns, table.Numbers(in.Label(), value(i)(fair)))
	}
	if l.Weights != "" && !slices.Contains(s.Rows.Columns[:len(l.Inputs)], l.Weights) {
		weights := each(fair, func(p summary.Point) float64 { return p.Weight })
		columns = append(columns, table.Numbers(l.Weights, weights))
	}
	distinct := len(slices.Compact(design.SortedPresent(value(0)(fair))))
	degree := min(max(distinct-2, 1), highestDegree)
	ladder := fmt.Sprintf("%s ~ poly(%s, 0..%d)", l.Target().Label, formula.QuoteName(l.Inputs[0].Label()), degree)
	best, _, err := regress.Select(ctx, table.Columns(columns...), regress.Spec{Formula: ladder, Weights: l.Weights}, regress.Candidates{})
	if err != nil {
		return err
	}
	s.history = best.History()
	if !s.Rows.Complete() {
		s.degreesNote = fmt.Sprintf("The degrees were fitted to a fair sample of %s. ", words.Count(best.Summary().Rows, "row"))
	}
	return nil
}
