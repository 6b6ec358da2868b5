package chart

import (
	"math"
	"testing"
)

func TestAFieldFillsALogAxis(t *testing.T) {
	panel := Panel{Y: Axis{Scale: Log}, Field: &Field{X: []float64{0, 1}, Y: []float64{0.1, 1000}}}
	if _, y := panel.spans(); math.Abs(y.share(10)-0.5) > 1e-12 {
		t.Errorf("10 lies %v of the way from 0.1 to 1000", y.share(10))
	}
}
