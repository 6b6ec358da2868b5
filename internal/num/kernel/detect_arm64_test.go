//go:build !purego

package kernel

import "testing"

// Without this, every other test would pass on the twins alone.
func TestNEONRuns(t *testing.T) {
	// PassTotals in order, as by the twin, the first 1 is lost. In two lanes it is not.
	x := []float64{0x1p60, 1, -0x1p60, 1, 0, 0, 0, 0}
	ones := []float64{1, 1, 1, 1, 1, 1, 1, 1}
	if sum := Dot(x, ones); Name() != "NEON" || sum != 2 {
		t.Fatalf("the %s kernels gave %v, want NEON and 2", Name(), sum)
	}
}
