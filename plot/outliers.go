package plot

import (
	"math"

	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/summary"
)

// lostMark rings those of some rows that lose their weight under a robust fit. It is empty under any other.
// It goes by their residuals, so it serves rows that the model was not fitted to as well.
func (s *scene) lostMark(rows []summary.Point, x, y coordinate, space room) chart.Mark {
	lost := filter(rows, func(p summary.Point) bool { return s.summary.Robust.Lost(p.Residual, p.Weight) })
	m := cloud(chart.Rings, chart.Vermilion, "Lost their weight", x(lost), y(lost), len(rows))
	m.Size += math.Max(m.Size-1.4, 1) // so that it goes around the row's own dot
	if space == cramped {
		m.Size *= 0.8
	}
	if s.Test != nil { // whose rows have that ink
		m.Ink = chart.Purple
	}
	return m
}
