package basis

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func skewedSample() []float64 {
	rng := rand.New(rand.NewPCG(1, 1))
	sample := make([]float64, 500)
	for i := range sample {
		sample[i] = math.Exp(rng.NormFloat64())
	}
	slices.Sort(sample)
	return sample
}

func splineOf(t *testing.T, f *Family, count int) *Spline {
	t.Helper()
	state, err := f.Learn(skewedSample(), Call{Count: count, Options: map[string]float64{"period": 3}})
	if err != nil {
		t.Fatal(err)
	}
	return f.Pieces(state, count)
}

func TestSmoothBasesAddUpToOneAndHaveNoKinks(t *testing.T) {
	for name, f := range map[string]*Family{"tailed": &Tailed, "levelled": &Levelled, "cyclic": &Cyclic} {
		for _, count := range []int{3, 4, 15} {
			s := splineOf(t, f, count)
			below, above := make([]float64, len(s.Pieces[0])), make([]float64, len(s.Pieces[0]))
			for _, knot := range s.Knots {
				for _, own := range []*Spline{s.Derivative(), s} {
					own.Eval(below, knot-1e-9)
					own.Eval(above, knot+1e-9)
					if !floats.EqualApprox(below, above, 1e-5) {
						t.Errorf("%s of %d jumps at %v, from %v to %v", name, count, knot, below, above)
					}
				}
				tails := (len(above) - count) / 2
				if sum := floats.Sum(above[tails:][:count]); math.Abs(sum-1) > 1e-9 {
					t.Errorf("%s of %d adds up to %v at %v", name, count, sum, knot)
				}
			}
		}
	}
}

func TestCurvatureIntegratesTheSecondDerivative(t *testing.T) {
	const count = 200
	var wave []float64 // nearly sin 2πu, whose integral is (2π)⁴/2
	for k := range count {
		wave = append(wave, math.Sin(2*math.Pi*float64(k)/count))
	}
	var integral float64
	for _, row := range cyclic(24, count).Curvature(1, count+1) {
		integral += math.Pow(floats.Dot(row, wave), 2)
	}
	if want := math.Pow(2*math.Pi, 4) / 2; math.Abs(integral/want-1) > 1e-3 {
		t.Errorf("the integral is %v, and should be %v", integral, want)
	}
}

func TestKnotsAreNotWastedOnAGapOrATie(t *testing.T) {
	sample := slices.Concat(make([]float64, 2000), skewedSample(), []float64{1e9})
	if knots := spreadKnots(sample, 20); len(knots) < 19 || len(knots) > 20 || knots[0] != 0 || knots[len(knots)-2] > 100 {
		t.Errorf("the knots are %v", knots)
	}
}

func TestWindowsHaveTheBitsOfTheColumns(t *testing.T) {
	for _, f := range []*Family{&Tailed, &Cyclic, &spline} {
		s := splineOf(t, f, 14)
		x := slices.Concat(skewedSample(), s.Knots, []float64{-50, 0, 90})
		var w Windows
		if !s.Local().Eval(&w, x) {
			t.Fatal("the values are too far")
		}
		got, want := make([]float64, len(s.Pieces[0])), make([]float64, len(s.Pieces[0]))
		for r := range x {
			clear(got)
			copy(got[w.Starts[r]:], w.Values[4*r:][:4])
			if slices.Contains(w.Spilled, int32(r)) {
				floats.Add(got[w.Last:], w.Spill[4*r:][:4])
			}
			s.Eval(want, x[r])
			if !slices.Equal(got, want) {
				t.Fatalf("at %v the columns are %v, and should be %v", x[r], got, want)
			}
		}
	}
}
