package plot

import (
	"math"
	"slices"
	"testing"

	"github.com/regress/regress/summary"
)

func TestAWildIntervalRunsOffTheAxis(t *testing.T) {
	estimate := func(low, value, high float64) groupEstimate {
		return groupEstimate{Coefficient: summary.Coefficient{Estimate: value, Low: low, High: high}}
	}
	low, high := intervalEnds([]groupEstimate{estimate(0, 1, 2), estimate(1, 2, 3), estimate(-5, 3, 9), estimate(-1e6, 2, 4)})
	if !slices.Equal(low, []float64{0, 1, -5, math.Inf(-1)}) || !slices.Equal(high, []float64{2, 3, 9, 4}) {
		t.Errorf("the ends are %v and %v", low, high)
	}
}

func TestAnUndeterminedValueIsNotWritten(t *testing.T) {
	var s scene
	s.summary.Curve = &summary.Nonlinear{Undetermined: []string{"half"}}
	if line := s.estimateLine(summary.Coefficient{Term: "half", Estimate: 3}); line != "half is undetermined" {
		t.Error(line)
	}
}
