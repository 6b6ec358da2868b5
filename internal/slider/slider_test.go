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

func TestStandingsBlameTheFitOrTheGap(t *testing.T) {
	s := summary.Selection{Candidates: []summary.Candidate{
		{Parameters: 2, TrainRMSE: 1.5, CVRMSE: 2},
		{Parameters: 4, TrainRMSE: 0.56, CVRMSE: 1.9},
		{Parameters: 5, TrainRMSE: 0.19, CVRMSE: 0.45, CVStdError: 0.07, Best: true},
		{Parameters: 6, TrainRMSE: 0.18, CVRMSE: 0.5},
		{Parameters: 9, TrainRMSE: 0, CVRMSE: 10},
		{Parameters: 3, TrainRMSE: 0.9, CVRMSE: 1e53},
	}}
	want := []Standing{TooStiff, TooStiff, AboutRight, AboutRight, OverFitted, OverFitted}
	if got := Standings(s); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	s.Best.Verdict = &summary.Verdict{Kind: summary.UnderFitted}
	if got := Standings(s); got[2] != TooStiff || got[3] != TooStiff {
		t.Errorf("where the best is under-fitted, got %v", got)
	}
}
