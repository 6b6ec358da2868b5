package design

import (
	"math"
	"testing"
)

func TestAFrameBringsValuesNearOne(t *testing.T) {
	for _, c := range []struct {
		sample []float64
		centre float64
	}{
		{[]float64{1990, 1995, 2001, 2010, 2030}, 2001},
		{[]float64{-9, -8, 0.1, 8, 9}, 0},
		{[]float64{1e-200, 2e-200, 5e-200}, 2e-200},
		{[]float64{-1e300, 3e300, 4e300}, 3e300},
	} {
		low, high := c.sample[0], c.sample[len(c.sample)-1]
		frame := frameOf(c.sample, Extent{low, high})
		reach := max(math.Abs(low-c.centre), math.Abs(high-c.centre)) * frame.Scale()
		if frame.Centre != c.centre || reach < 1 || reach >= 2 {
			t.Errorf("%v: got %+v, which leaves a reach of %v", c.sample, frame, reach)
		}
	}
}

func TestRowsUnlikeTheFrameAreNoticed(t *testing.T) {
	l, _ := layoutOf(t, "y ~ poly(x, 3)") // x is from 20 to 29
	for _, c := range []struct {
		extent         Extent
		misfit, remote string
	}{
		{Extent{0, 1000}, "", ""},
		{Extent{0, 1e40}, "x", ""},
		{Extent{1e6, 1e6 + 1}, "", "x"},
	} {
		misfit, remote := l.BadlyScaled(Extents{c.extent}), l.Remote(Extents{c.extent})
		if misfit != c.misfit || remote != c.remote {
			t.Errorf("%v: got %q and %q, want %q and %q", c.extent, misfit, remote, c.misfit, c.remote)
		}
	}
}
