package anderson

import (
	"math"
	"testing"
)

// iterate follows the step −rate·(x − 1) in each coordinate, from 0.
func iterate(steps int, rates ...float64) []float64 {
	var mixer Mixer
	point := make([]float64, len(rates))
	for range steps {
		step := make([]float64, len(point))
		for j, rate := range rates {
			step[j] = -rate * (point[j] - 1)
		}
		point = mixer.Next(point, step, func(v []float64) []float64 { return v })
	}
	return point
}

func TestASlowLinearIterationEndsInAFewSteps(t *testing.T) {
	for _, value := range iterate(12, 0.01, 0.1, 0.7) { // plain steps would leave 89% of the first
		if math.Abs(value-1) > 1e-9 {
			t.Errorf("it has reached %v, and not 1", value)
		}
	}
}

func TestItDoesNotEndWhereTheIterationLeaves(t *testing.T) {
	if got := iterate(12, -0.05, 0.5); got[0] > 0 {
		t.Errorf("it has moved to %v, towards a saddle", got)
	}
}
