package invert

import (
	"math"
	"slices"
	"testing"
)

// banded returns a function whose band reaches equally far on each side.
func banded(f func(float64) float64, reach float64) Function {
	return func(points []Point) {
		for i, p := range points {
			y := f(p.X)
			points[i] = Point{p.X, y, y - reach, y + reach}
		}
	}
}

func near(got, want float64) bool { return got == want || math.Abs(got-want) <= 1e-9*math.Abs(want) }

func TestRootsInAnyUnits(t *testing.T) {
	line := func(x float64) float64 { return 1 + 2*x }
	hump := func(x float64) float64 { return 1 - (x-0.3001)*(x-0.3001) }
	for _, c := range []struct {
		name         string
		f            func(float64) float64
		low, high, y float64
		want         []float64
	}{
		{"a line", line, 0, 10, 4, []float64{1.5}},
		{"its end", line, 0, 10, 21, []float64{10}},
		{"its intercept", line, -1, 10, 1, []float64{0}},
		{"far beyond it", line, 0, 10, -1e12 + 1, []float64{-5e11}},
		{"both sides of a hump", hump, 0, 1, 0.96, []float64{0.1001, 0.5001}},
		{"both within a cell", hump, 0, 1, 1 - 1e-10, []float64{0.30009, 0.30011}},
		{"both beyond the range", hump, 0, 1, -3, []float64{-1.6999, 2.3001}},
		{"only the near branch", hump, -1, 0, -3, []float64{-1.6999}},
		{"above the hump", hump, 0, 1, 1.1, nil},
		{"a logarithm's first decade", math.Log10, 1e-9, 1e9, -8.5, []float64{math.Pow(10, -8.5)}},
		{"below it", math.Log10, 1e-9, 1e9, -14, []float64{1e-14}},
		{"a hump among decades", func(x float64) float64 { return -math.Pow(math.Log10(x)+6, 2) }, 1e-9, 1e3, -1, []float64{1e-7, 1e-5}},
		{"short of a near pole", func(x float64) float64 { return x / (x + 1e-6) }, 0, 1, -1, []float64{-5e-7}},
		{"past an asymptote", func(x float64) float64 { return x / (x + 1e-6) }, 0, 1, 1.5, nil},
		{"a pole", func(x float64) float64 { return 1 / (x - 0.4321) }, 0, 1, 0, nil},
		{"a jump", func(x float64) float64 { return x + math.Round(x) }, 0, 1, 1, nil},
	} {
		for _, unit := range []float64{1, 1e-9, 1e9} {
			curve := Sample(banded(func(x float64) float64 { return c.f(x/unit) / unit }, 0), c.low*unit, c.high*unit)
			roots := curve.Roots(nil, c.y/unit)
			if roots == nil {
				roots = curve.RootsBeyond(nil, c.y/unit)
			}
			if !slices.EqualFunc(roots, c.want, func(got, want float64) bool { return near(got/unit, want) }) {
				t.Errorf("%s, in units of %v: got %v, want %v", c.name, unit, roots, c.want)
			}
		}
	}
}

func TestSpans(t *testing.T) {
	saturating := func(x float64) float64 { return math.Sqrt(x) / (1 + math.Sqrt(x)) }
	for _, c := range []struct {
		name           string
		f              func(float64) float64
		root, y, reach float64
		want           Span
	}{
		{"a falling line", func(x float64) float64 { return -2 * x }, 3, -6, 1, Span{Low: 2.5, High: 3.5}},
		{"no noise", func(x float64) float64 { return x }, 3, 3, 0, Span{Low: 3, High: 3}},
		{"from beyond the range, through it", func(x float64) float64 { return x }, 15, 15, 20, Span{Low: -5, High: 35}},
		{"up to an asymptote", saturating, 9, 0.75, 0.25, Span{Low: 1, High: math.Inf(1), Open: true}},
		{"down to the domain's edge", saturating, 1.0 / 9, 0.25, 0.25, Span{Low: 0, High: 1, Open: true}},
		{"one of two", func(x float64) float64 { return math.Abs(x - 5) }, 8, 3, 1, Span{Low: 7, High: 9, Elsewhere: true}},
		{"a band that steps", math.Floor, 4.5, 4, 1, Span{Low: 3, High: 6}},
	} {
		got := Sample(banded(c.f, c.reach), 0.01, 10).Span(c.root, c.y)
		if !near(got.Low, c.want.Low) || !near(got.High, c.want.High) || got.Open != c.want.Open || got.Elsewhere != c.want.Elsewhere {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}

func TestCurveThatIsNowhereDefined(t *testing.T) {
	if Sample(banded(math.Sqrt, 1), -2, -1) != nil {
		t.Error("there is a curve")
	}
}
