package plot

import (
	"fmt"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

// heldOutRMSE returns the error on the fitted scale of rows that the model did not learn from, or NaN if that is not known.
func (s *scene) heldOutRMSE() float64 {
	if s.summary.CV != nil && s.summary.Quantity == "" {
		return s.summary.CV.RMSE
	}
	return s.summary.HeldOutRMSE()
}

// addHeldOutError draws the error on held-out rows, where the training rows flatter the model, and returns a note on it.
// The panel places a fitted value and a miss as the function does.
func (s *scene) addHeldOutError(panel *chart.Panel, place func(fitted, miss float64) (x, y float64)) (note string) {
	const flattering, steps = 1.15, 40
	held, own := s.heldOutRMSE(), s.summary.RMSE
	if flatters := held > flattering*own; !flatters || s.family != nil || s.ofQuantile() {
		return ""
	}
	low, high := extent(each(s.Rows.Points, func(p summary.Point) float64 { return p.Fitted }))
	for _, miss := range []float64{-held, held} {
		line := chart.Mark{Shape: chart.Line, Ink: chart.Orange, Size: 1.5, Legend: "± held-out RMSE", Loose: true}
		for _, fitted := range probe.Steps(low, high, steps) {
			x, y := place(fitted, miss)
			line.X, line.Y = append(line.X, x), append(line.Y, y)
		}
		panel.Add(line)
	}
	return fmt.Sprintf("The training rows flatter the model: their RMSE is %s, and that of held-out rows is %s. ",
		words.Number(own, 3), words.Number(held, 3))
}
