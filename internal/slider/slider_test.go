package slider

import (
	"slices"
	"testing"

	"github.com/regress/regress/summary"
)

func TestFramesAreTheBestAndThoseWithCurvesOrElseTheFirst(t *testing.T) {
	history := summary.History{Candidates: make([]summary.Candidate, 50)}
	history.Candidates[45].Best = true
	if got := Frames(history); len(got) != 41 || got[39] != 39 || got[40] != 45 {
		t.Errorf("with no curves, the frames are %v", got)
	}
	history.Curves = &summary.Curves{X: []float64{0}, Values: [][]float64{{1}, nil, {3}}}
	if got := Frames(history); !slices.Equal(got, []int{0, 2, 45}) {
		t.Errorf("with two curves, the frames are %v", got)
	}
	if got := Frames(summary.History{Candidates: history.Candidates[:1]}); got != nil {
		t.Errorf("one candidate has the frames %v", got)
	}
}
