package plot

import (
	"slices"

	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/slider"
	"github.com/regress/regress/summary"
)

// The report's slider switches between the frames of two pictures, which have one frame for each candidate.

func (s *scene) lacksFrames() string {
	return needs(slider.Frames(s.history) != nil, "a model that select chose from several")
}

func (s *scene) lacksFramedCurves() string {
	return needs(slices.Contains(slider.Kinds(s.history), slider.Curves), "candidates that use a number")
}

func (s *scene) framed() []summary.Candidate {
	return each(slider.Frames(s.history), func(k int) summary.Candidate { return s.history.Candidates[k] })
}

func (s *scene) framedCurves() *Picture {
	panel := s.rowsPanel(ample)
	for i, k := range slider.Frames(s.history) {
		curve := s.candidateCurve(k)
		curve.Frame = i + 1
		panel.Add(curve)
	}
	const caption = "Too stiff a curve misses the pattern, and an over-fitted one chases single points."
	picture := newPicture("The candidate's curve", caption, s.heldNote(1)+s.pointsNote(s.showsBins()), panel)
	picture.figure.Frame = slider.Best(s.framed()) + 1
	return picture
}

// framedErrors has a cursor on each candidate's errors.
func (s *scene) framedErrors() *Picture {
	candidates := s.framed()
	panel, note := s.errorPanel(candidates)
	cursors := make([]chart.Mark, len(candidates))
	for i := range cursors {
		cursors[i] = chart.Mark{Shape: chart.Rule, Ink: chart.Black, Frame: i + 1, Size: 1.3}
		if panel.Y.Names != nil {
			cursors[i].Y = []float64{float64(i)}
		} else {
			cursors[i].X = []float64{float64(i)}
		}
	}
	panel.Marks = append(cursors, panel.Marks...)
	const caption = "Rings are errors on the rows that a candidate learned from, and dots on rows held out. Only the dots count."
	picture := newPicture("The candidates' errors", caption, note, panel)
	picture.figure.Frame = slider.Best(candidates) + 1
	return picture
}
