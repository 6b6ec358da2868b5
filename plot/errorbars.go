package plot

import (
	"math"

	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/summary"
)

// errorBars returns the bars of some rows whose errors are known, from one σ below each to one above.
// If the errors are not known, it has no coordinates, and a panel leaves it out.
func (s *scene) errorBars(rows []summary.Point, x, y coordinate, space room) chart.Mark {
	crowded := len(rows) > fewRows
	if s.summary.Sigma == "" || crowded && space == cramped {
		return chart.Mark{}
	}
	bars := chart.Mark{Shape: chart.ErrorBars, Ink: chart.Grey, Legend: "± " + s.summary.Sigma, Size: 1, Loose: true}
	bars.X = x(rows)
	bars.Y, bars.To = y(s.shifted(rows, -1)), y(s.shifted(rows, 1))
	if crowded {
		bars.Shape, bars.Opacity = chart.Bars, 0.25
	}
	return bars
}

// shifted returns the rows with their responses moved by some multiple of their σ, which is on the fitted scale.
func (s *scene) shifted(rows []summary.Point, sigmas float64) []summary.Point {
	return each(rows, func(p summary.Point) summary.Point {
		p.Residual += sigmas / math.Sqrt(p.Weight)
		p.Actual = s.fitted.Layout.Response.Restore(p.Fitted + p.Residual)
		return p
	})
}
