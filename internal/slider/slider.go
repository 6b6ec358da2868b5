// Package slider is what plot and report must agree on for the report's slider:
// plot draws a frame for each of some candidates, and report writes the control that switches between them.
package slider

import (
	"slices"

	"github.com/regress/regress/summary"
)

// These are the kinds of picture that report asks plot for. They are not listed with the others, since they need the report's script.
// In their SVG, the marks of frame k are in groups with data-frame="k+1", and only the best candidate's are displayed.
const (
	Curves = "candidate-curves"
	Errors = "candidate-errors"
)

// Kinds returns those that a model has.
func Kinds(history summary.History) []string {
	switch {
	case Frames(history) == nil:
		return nil
	case WithCurves(history) == nil:
		return []string{Errors}
	}
	return []string{Curves, Errors}
}

// mostFrames limits the frames of candidates that have no curves.
const mostFrames = 40

// Frames returns the positions of the candidates that have a frame, or nil unless the model was chosen from several.
func Frames(history summary.History) (frames []int) {
	if len(history.Candidates) < 2 {
		return nil
	}
	withCurves := WithCurves(history)
	for k, c := range history.Candidates {
		if c.Best || slices.Contains(withCurves, k) || withCurves == nil && k < mostFrames {
			frames = append(frames, k)
		}
	}
	return frames
}

// WithCurves returns the positions of the candidates whose curve the model keeps.
func WithCurves(history summary.History) (positions []int) {
	curves := history.Curves
	if curves == nil {
		return nil
	}
	for k := range min(len(history.Candidates), len(curves.Values)) {
		if len(curves.Values[k]) == len(curves.X) {
			positions = append(positions, k)
		}
	}
	return positions
}
