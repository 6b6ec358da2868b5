package basis

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// columnsAt teaches a family on a sorted sample, and returns its columns at x.
func columnsAt(t *testing.T, name string, sample []float64, call Call, x float64) []float64 {
	t.Helper()
	family := Find(name)
	state, err := family.Learn(sample, call)
	if err != nil {
		t.Fatal(err)
	}
	eval, _, ok := family.Bound(state, call.Count)
	if !ok {
		t.Fatalf("%s refuses the state that it learned, %v", name, state)
	}
	columns := make([]float64, call.Count)
	if family.Labels != nil {
		columns = make([]float64, len(family.Labels(call.Count)))
	}
	eval(columns, x)
	return columns
}

func TestSplineHasTheColumnsOfRsNS(t *testing.T) {
	var sample []float64
	for i := 1.0; i <= 40; i++ {
		sample = append(sample, i*i/7-30)
	}
	text, err := os.ReadFile("testdata/ns.txt")
	if err != nil || len(text) == 0 {
		t.Fatal("no answers: ", err)
	}
	for line := range strings.Lines(string(text)) {
		var numbers []float64
		for word := range strings.FieldsSeq(line) {
			number, err := strconv.ParseFloat(word, 64)
			if err != nil {
				t.Fatal(err)
			}
			numbers = append(numbers, number)
		}
		call := Call{Count: int(numbers[0])}
		x, want := numbers[1], numbers[2:]
		if got := columnsAt(t, "spline", sample, call, x); !floats.EqualApprox(got, want, 1e-13) {
			t.Errorf("%d columns at %v: got %v, want %v", call.Count, x, got, want)
		}
	}
}

func TestTiesDoNotPileUpKnots(t *testing.T) {
	sample := append(make([]float64, 20), 1, 2, 3, 8)
	knots, err := spline.Learn(sample, Call{Count: 2})
	if want := []float64{0, 2, 8}; err != nil || !slices.Equal(knots, want) {
		t.Errorf("got %v, %v; want %v", knots, err, want)
	}
}

func TestColumnsFollowTheirFormulas(t *testing.T) {
	const x = 3
	bump := func(u float64) float64 { return math.Exp(-u * u / 2) }
	step := func(u float64) float64 { return (1 + math.Tanh(u/2)) / 2 }
	const day = 2 * math.Pi / 365.25
	for _, c := range []struct {
		name string
		call Call
		want []float64
	}{
		{"rbf", Call{Count: 3}, []float64{bump(0.25), bump(-0.75), bump(-1.75)}}, // the centres are 2, 6 and 10
		{"rbf", Call{Count: 1}, []float64{bump(-3.0 / 8)}},
		{"rbf", Call{Count: 2, Options: map[string]float64{"width": 2}}, []float64{bump(0.5), bump(-3.5)}},
		{"sigmoid", Call{Count: 3}, []float64{step(0.5), step(-1.5), step(-3.5)}},
		{"fourier", Call{Count: 2, Options: map[string]float64{"period": 8}}, []float64{math.Sqrt2 / 2, -math.Sqrt2 / 2, -1, 0}},
		{"fourier", Call{Count: 1, Time: true}, []float64{math.Sin(x * day), math.Cos(x * day)}},
	} {
		if got := columnsAt(t, c.name, []float64{2, 3, 10}, c.call, x); !floats.EqualApprox(got, c.want, 1e-15) {
			t.Errorf("%s %+v: got %v, want %v", c.name, c.call, got, c.want)
		}
	}
}

func TestFourierRepeatsExactly(t *testing.T) {
	monthly := Call{Count: 6, Options: map[string]float64{"period": 12}}
	for month := range 12 {
		first := columnsAt(t, "fourier", nil, monthly, float64(month))
		if sixthSine := first[10]; sixthSine != 0 {
			t.Errorf("month %d: the sixth sine is %v, want 0", month, sixthSine)
		}
		for _, years := range []float64{-3, 1e12} {
			if got := columnsAt(t, "fourier", nil, monthly, float64(month)+12*years); !slices.Equal(got, first) {
				t.Errorf("month %d after %v years: got %v, want %v", month, years, got, first)
			}
		}
	}
}

func TestAFamilySaysWhatItLacks(t *testing.T) {
	for name, want := range map[string]string{"spline": "distinct values", "rbf": "distinct values", "fourier": "period="} {
		if _, err := Find(name).Learn([]float64{5, 5, 5}, Call{Count: 2}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestADamagedStateIsRefused(t *testing.T) {
	for name, states := range map[string][][]float64{
		"spline":  {nil, {1, 2}, {1, 2, 2}, {3, 2, 1}},
		"rbf":     {nil, {1, 2}, {0, 1, 2}, {math.NaN(), 1, 2}},
		"fourier": {nil, {-12}, {12, 12}},
	} {
		for _, state := range states {
			if _, _, ok := Find(name).Bound(state, 2); ok {
				t.Errorf("%s takes the state %v", name, state)
			}
		}
	}
}

func TestRegisterTakesOnlyANewName(t *testing.T) {
	t.Cleanup(func() { delete(families, "mine") })
	if Register("spline", Family{}) || Find("spline") != &spline {
		t.Error("spline was replaced")
	}
	if !Register("mine", Family{}) || !slices.Contains(Names(), "mine") {
		t.Error("a new family was not added")
	}
}
