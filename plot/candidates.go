package plot

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/slider"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

func (s *scene) selection() string {
	if s.summary.Forecast != nil {
		return "a model from select, as of 'y ~ date'"
	}
	if s.family != nil || s.ofQuantile() {
		return "a model from select, as of 'y ~ poly(x, 1..5)'"
	}
	if s.summary.Curve != nil {
		return "a model from select, as of 'y ~ logistic4(x)' 'y ~ logistic5(x)'"
	}
	return "a model from select, or one numeric predictor and its rows"
}

func (s *scene) lacksCandidates() string {
	return needs(s.history.Candidates != nil || s.canCompareDegrees(), s.selection())
}

func (s *scene) lacksCurves() string {
	return needs(s.history.Curves != nil || s.canCompareDegrees(), s.selection())
}

func cvError(c summary.Candidate) float64 {
	_, cv, _ := c.Errors()
	return cv
}

func (s *scene) complexity() *Picture {
	const caption = "Training error only falls as a model grows more flexible; held-out error turns up again where it starts to fit the noise."
	panel, note := s.errorPanel(s.history.Candidates)
	return newPicture("Error against complexity", caption, s.degreesNote+note, panel)
}

// errorPanel draws the errors of a ladder from left to right, and those of other candidates from top to bottom.
func (s *scene) errorPanel(candidates []summary.Candidate) (panel chart.Panel, note string) {
	const mostCandidates = 41
	what, values := ladder(candidates)
	isLadder := values != nil
	if all := len(candidates); !isLadder && all > mostCandidates {
		sorted := slices.Sorted(slices.Values(each(candidates, cvError)))
		candidates = filter(candidates, func(c summary.Candidate) bool { return cvError(c) < sorted[mostCandidates-1] || c.Best })
		note = fmt.Sprintf("These are the %d best of %s candidates.", len(candidates), words.Whole(all))
	}
	var series errorSeries
	for _, c := range candidates {
		train, cv, test := c.Errors()
		series.train, series.cv = append(series.train, train), append(series.cv, cv)
		series.test = append(series.test, test)
	}
	best := slider.Best(candidates)
	axis, axisNote := series.axisFor(s.errorLabel(candidates[best]), contenders(candidates, isLadder))
	x := positions(len(candidates))
	panel = chart.Panel{X: chart.Axis{Label: what, Names: values}, Y: axis}
	panel.Add(series.marks(x, isLadder)...)
	panel.Add(series.beyond(x, axis), chart.Mark{
		Shape: chart.Diamonds, Ink: chart.Green, Legend: "Best: least cross-validated", Brief: "Best", Size: 4.2,
		X: []float64{float64(best)}, Y: []float64{series.cv[best]},
	})
	if !isLadder {
		panel.X = axis
		panel.Y = chart.Axis{Names: shortNames(candidates)}
		for i, m := range panel.Marks {
			panel.Marks[i].X, panel.Marks[i].Y = m.Y, m.X
			if m.Shape == chart.UpArrows {
				panel.Marks[i].Shape = chart.RightArrows
			}
		}
	}
	return panel, axisNote + note
}

func (s *scene) errorLabel(c summary.Candidate) string {
	if c.Deviances != nil {
		return "Mean deviance"
	}
	return words.Capitalised(c.Measure()) + " of " + s.quantity()
}

// contenders returns the greatest error that the axis need reach. It leaves out the candidates that are far behind,
// apart from the runner-up. A ladder also keeps its stiff end, from which the error falls.
func contenders(candidates []summary.Candidate, isLadder bool) (limit float64) {
	const near, farthest = 2.5, 100
	best := cvError(candidates[slider.Best(candidates)])
	errors := slices.Sorted(slices.Values(filter(each(candidates, cvError), finite)))
	limit = near * best
	if len(errors) > 1 {
		limit = max(limit, min(errors[1], farthest*best))
	}
	if isLadder {
		stiffest := slices.MinFunc(candidates, func(a, b summary.Candidate) int { return cmp.Compare(a.Parameters, b.Parameters) })
		train, _, _ := stiffest.Errors()
		limit = max(limit, near*train)
	}
	return limit
}

// rowsPanel returns a panel with the rows that the candidates' curves run through.
func (s *scene) rowsPanel(space room) chart.Panel {
	curves := s.history.Curves
	best := curves.Values[slider.Best(s.history.Candidates)]
	panel := chart.Panel{X: chart.Axis{Label: curves.Input}, Y: s.meanAxis(column(s.Rows, actual), best)}
	input := s.input(curves.Input) // −1 if the best candidate does not use it
	if curves.Time || input >= 0 && s.inputs[input].Kind == table.Time {
		panel.X.Scale = chart.Time
	} else if curves.Log {
		panel.X.Scale = chart.Log
	}
	response := coordinate(actual)
	if input >= 0 && len(s.predictors) > 1 {
		response = s.Model.Section(input, curves.At).Partial
	}
	if s.family != nil && input >= 0 {
		s.observe(&panel, input, value(input), response, space)
	} else if s.family == nil && s.Rows.Column(curves.Input) >= 0 {
		var test *summary.Sample
		if s.Test != nil && slices.Equal(s.Test.Columns, s.Rows.Columns) {
			test = s.Test
		}
		scatter(&panel, s.Rows, test, value(s.Rows.Column(curves.Input)), response, space)
	}
	// The rows, or else the best curve, fix the scale, so that a wild candidate cannot.
	shown := each(panel.Marks, func(m chart.Mark) []float64 { return m.Y })
	if len(shown) == 0 || s.family != nil {
		shown = append(shown, best)
	}
	low, high := widened(panel.Y.Scale, 0.12, shown...)
	panel.Y.Cover = []float64{low, high}
	panel.Y.Fixed = true
	return panel
}

func (s *scene) candidateCurve(k int) chart.Mark {
	return chart.Mark{Shape: chart.Line, Ink: chart.Blue, X: s.history.Curves.X, Y: s.history.Curves.Values[k]}
}

// evenlySpaced reports whether the ith of n items is among a few that run evenly from the first to the last.
func evenlySpaced(i, n, few int) bool {
	slot := func(i int) int { return i * (few - 1) / (n - 1) }
	return i == 0 || slot(i) != slot(i-1)
}

func (s *scene) grid() *Picture {
	const mostPanels = 12
	withCurves := slider.WithCurves(s.history)
	names := shortNames(s.history.Candidates)
	rows := s.rowsPanel(cramped)
	var panels []chart.Panel
	for i, k := range withCurves {
		c := s.history.Candidates[k]
		// Of too many, one panel is kept for the best.
		if len(withCurves) > mostPanels && !c.Best && !evenlySpaced(i, len(withCurves), mostPanels-1) {
			continue
		}
		panel := rows
		panel.Title = names[k] + ": CV " + words.Number(cvError(c), 4)
		curve := s.candidateCurve(k)
		if c.Best {
			panel.Title += ", best"
			curve.Ink = chart.Green
			curve.Size = 2.8
		}
		panel.Marks = append(slices.Clip(rows.Marks), curve)
		panels = append(panels, panel)
	}
	const caption = "Too stiff a curve misses the pattern, and too flexible a one swings between the points."
	note := "CV is the cross-validated " + s.measure() + ". " + s.degreesNote + s.heldNote(1) + s.pointsNote(s.showsBins())
	return newPicture("From stiff to flexible", caption, note, panels...)
}
