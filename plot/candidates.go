package plot

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

const lacksLadder = "a model from select, or one numeric predictor and its rows"

func (s *scene) canCompareDegrees() bool {
	return s.history.Candidates == nil && len(s.inputs) == 1 && varies(s.inputs[0]) && s.Rows != nil && len(s.Rows.Points) >= 4
}

func (s *scene) lacksCandidates() string {
	return needs(s.history.Candidates != nil || s.canCompareDegrees(), lacksLadder)
}

func (s *scene) lacksCurves() string {
	return needs(s.history.Curves != nil || s.canCompareDegrees(), lacksLadder)
}

// ladder names candidates that differ in one number only: what that is, and its value in each. Others get no values.
func ladder(candidates []summary.Candidate) (what string, values []string) {
	first := candidates[0]
	for i, penalty := range []func(summary.Candidate) float64{func(c summary.Candidate) float64 { return c.Ridge }, func(c summary.Candidate) float64 { return c.Lasso }} {
		values = each(candidates, func(c summary.Candidate) string { return words.Number(penalty(c), 3) })
		if distinct(values) && !slices.ContainsFunc(candidates, func(c summary.Candidate) bool { return c.Formula != first.Formula }) {
			return [...]string{"Ridge", "Lasso"}[i], values
		}
	}
	if !distinct(each(candidates, func(c summary.Candidate) string { return c.Name })) {
		return "", nil
	}
	const digits = "0123456789"
	split := 0
	for second := candidates[1].Name; split < min(len(first.Name), len(second)) && first.Name[split] == second[split]; {
		split++
	}
	before := strings.TrimRight(first.Name[:split], digits)
	after := strings.TrimLeft(first.Name[len(before):], digits)
	for i, c := range candidates {
		if values[i] = strings.TrimSuffix(strings.TrimPrefix(c.Name, before), after); values[i] == "" || strings.Trim(values[i], digits) != "" {
			return "", nil
		}
	}
	switch call := before[:max(strings.LastIndex(before, "("), 0)]; {
	case strings.HasSuffix(before, "hidden "):
		return "Hidden units", values
	case strings.HasSuffix(call, "poly"):
		return "Degree", values
	case strings.HasSuffix(call, "fourier"):
		return "Pairs", values
	}
	return "Columns", values
}

func distinct(values []string) bool {
	return len(values) > 1 && len(slices.Compact(slices.Sorted(slices.Values(values)))) == len(values)
}

// shortNames returns names for the candidates that leave out what they share.
func shortNames(candidates []summary.Candidate) []string {
	if what, values := ladder(candidates); values != nil {
		return each(values, func(value string) string { return what + " " + value })
	}
	response, _, _ := strings.Cut(candidates[0].Formula, "~")
	if len(response) < 10 {
		response = ""
	}
	return each(candidates, func(c summary.Candidate) string { return strings.TrimPrefix(c.Name, response) })
}

func isBest(c summary.Candidate) bool { return c.Best }

func (s *scene) complexity() *Picture {
	panel, note := s.errorPanel(s.history.Candidates)
	return newPicture("Error against complexity",
		"Training error only falls as a model grows more flexible; held-out error turns up again where it starts to fit the noise.", s.ladderNote+note, panel)
}

// errorPanel draws a ladder from left to right, and other candidates from top to bottom.
func (s *scene) errorPanel(candidates []summary.Candidate) (panel chart.Panel, note string) {
	what, values := ladder(candidates)
	if all := len(candidates); values == nil && all > mostCandidates {
		bar := slices.Sorted(slices.Values(each(candidates, func(c summary.Candidate) float64 { return c.CVRMSE })))[mostCandidates-1]
		candidates = filter(candidates, func(c summary.Candidate) bool { return c.CVRMSE < bar || c.Best })
		note = fmt.Sprintf("These are the %d best of %s candidates.", len(candidates), words.Whole(all))
	}
	at, best := positions(len(candidates)), max(slices.IndexFunc(candidates, isBest), 0)
	train, held := each(candidates, func(c summary.Candidate) float64 { return c.TrainRMSE }), each(candidates, func(c summary.Candidate) float64 { return c.CVRMSE })
	test := each(candidates, func(c summary.Candidate) float64 { return c.TestRMSE })
	axis, remark := errorAxis("RMSE of "+s.Model.Quantity(), train, held, test)
	panel, note = chart.Panel{X: chart.Axis{Label: what, Names: values}, Y: axis}, remark+note
	panel.Add(errorMarks(at, train, held, test, values != nil)...)
	panel.Add(chart.Mark{Shape: chart.Rings, Ink: chart.Black, Legend: "Best", X: at[best:][:1], Y: held[best:][:1], Size: 8})
	if values == nil {
		panel.X, panel.Y = panel.Y, chart.Axis{Names: shortNames(candidates)}
		for i := range panel.Marks {
			panel.Marks[i].X, panel.Marks[i].Y = panel.Marks[i].Y, panel.Marks[i].X
		}
	}
	return panel, note
}

const mostCandidates = 41

// errorAxis takes out the training errors that are only rounding, since they would stretch a log scale without end.
func errorAxis(label string, train, held, test []float64) (axis chart.Axis, note string) {
	least, _ := extent(held)
	for i, rmse := range train {
		if rmse < 1e-6*least {
			train[i], note = math.NaN(), "A training error of 0 is not drawn. "
		}
	}
	return chart.Axis{Label: label, Scale: logIfWide(8, train, held, test)}, note
}

func errorMarks(at, train, held, test []float64, joined bool) (marks []chart.Mark) {
	for _, m := range []chart.Mark{
		{Shape: chart.Rings, Ink: chart.Grey, Legend: "Training error", Y: train, Size: 4.4},
		{Shape: chart.Crosses, Ink: chart.Vermilion, Legend: "Test error", Y: test, Size: 3.8},
		{Shape: chart.Dots, Ink: chart.Blue, Legend: "Cross-validated error", Y: held, Size: 3.3},
	} {
		if low, _ := extent(m.Y); math.IsNaN(low) {
			continue
		}
		if m.X = at; joined {
			marks = append(marks, chart.Mark{Shape: chart.Line, Ink: m.Ink, X: at, Y: m.Y, Size: 1.4})
		}
		marks = append(marks, m)
	}
	return marks
}

// traced returns the positions of the candidates that have a curve.
func (s *scene) traced() (traced []int) {
	for k := range s.history.Candidates {
		if curves := s.history.Curves; curves != nil && k < len(curves.Values) && len(curves.Values[k]) == len(curves.X) {
			traced = append(traced, k)
		}
	}
	return traced
}

// stage returns a panel with the rows that the candidates' curves run through.
func (s *scene) stage(space room) chart.Panel {
	curves := s.history.Curves
	best := curves.Values[max(slices.IndexFunc(s.history.Candidates, isBest), 0)]
	panel := chart.Panel{X: chart.Axis{Label: curves.Input}, Y: s.responseAxis(column(s.Rows, actual), best)}
	input, response := s.input(curves.Input), coordinate(actual)
	if curves.Time || input >= 0 && s.inputs[input].Kind == table.Time {
		panel.X.Scale = chart.Time
	}
	if input >= 0 && len(s.inputs) > 1 {
		response = s.Model.Section(input, curves.At).Partial
	}
	having := scene{}
	if s.Rows != nil && s.Rows.Column(curves.Input) >= 0 {
		if having.Rows = s.Rows; s.Test != nil && slices.Equal(s.Test.Columns, s.Rows.Columns) {
			having.Test = s.Test
		}
		having.scatter(&panel, value(s.Rows.Column(curves.Input)), response, space)
	}
	shown := each(panel.Marks, func(m chart.Mark) []float64 { return m.Y })
	if len(shown) == 0 {
		shown = append(shown, best)
	}
	low, high := beyond(panel.Y.Scale, 0.12, shown...)
	panel.Y.Cover, panel.Y.Fixed = []float64{low, high}, true
	return panel
}

func (s *scene) candidateCurve(k int) chart.Mark {
	return chart.Mark{Shape: chart.Line, Ink: chart.Blue, X: s.history.Curves.X, Y: s.history.Curves.Values[k]}
}

func (s *scene) grid() *Picture {
	const mostPanels = 12
	all, names, stage := s.traced(), shortNames(s.history.Candidates), s.stage(cramped)
	var panels []chart.Panel
	for i, k := range all {
		// Evenly spaced candidates, with room left for the best.
		c := s.history.Candidates[k]
		if n := len(all); n > mostPanels && !c.Best && i > 0 && i*(mostPanels-2)/(n-1) == (i-1)*(mostPanels-2)/(n-1) {
			continue
		}
		panel, curve := stage, s.candidateCurve(k)
		if panel.Title = names[k] + ": CV " + words.Number(c.CVRMSE, 4); c.Best {
			panel.Title, curve.Ink, curve.Size = panel.Title+", best", chart.Green, 2.8
		}
		panel.Marks = append(slices.Clip(stage.Marks), curve)
		panels = append(panels, panel)
	}
	return newPicture("From stiff to flexible", "Too stiff a curve misses the pattern, and too flexible a one swings between the points.",
		"CV is the cross-validated RMSE. "+s.ladderNote+s.heldNote(1)+s.sampleNote(), panels...)
}

// Slider is a picture with a frame for each candidate of a selection. In its
// SVG, the marks of frame k are in groups with data-frame="k+1", and only those of the Start are displayed.
type Slider struct {
	*Picture
	Frames []summary.Candidate
	Start  int
}

// NewSlider returns nil unless the model was chosen from several candidates.
func NewSlider(subject Subject) *Slider {
	s := newScene(subject)
	if len(s.history.Candidates) < 2 || s.check() != nil {
		return nil
	}
	traced, slider := s.traced(), &Slider{}
	var panels []chart.Panel
	if traced != nil {
		panels = append(panels, s.stage(ample))
	}
	for k, c := range s.history.Candidates {
		if c.Best || slices.Contains(traced, k) || traced == nil && k < mostCandidates-1 {
			if slider.Frames = append(slider.Frames, c); traced != nil {
				curve := s.candidateCurve(k)
				curve.Frame = len(slider.Frames)
				panels[0].Add(curve)
			}
		}
	}
	errors, note := s.errorPanel(slider.Frames)
	for k := range slider.Frames {
		cursor := chart.Mark{Shape: chart.Rule, Ink: chart.Black, X: []float64{float64(k)}, Frame: k + 1, Size: 1.3}
		if errors.Y.Names != nil {
			cursor.X, cursor.Y = nil, cursor.X
		}
		errors.Add(cursor)
	}
	slider.Start = max(slices.IndexFunc(slider.Frames, isBest), 0)
	slider.Picture = newPicture("The candidates", "Move the slider: the best is the one that errs least on rows it has not seen, however it fits its own.",
		note+s.heldNote(1)+s.sampleNote(), append(panels, errors)...)
	slider.figure.Frame = slider.Start + 1
	return slider
}
