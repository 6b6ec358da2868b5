package order

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// sorted is the plain reference: R's quantile of type 7.
func sorted(values []float64, share float64) float64 {
	x := slices.Sorted(slices.Values(values))
	rank := float64(len(x)-1) * share
	lower, upper := x[int(rank)], x[int(math.Ceil(rank))]
	return lower + (rank-math.Floor(rank))*(upper-lower)
}

func TestSearchAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	laws := map[string]func() float64{
		"normal":     random.NormFloat64,
		"ties":       func() float64 { return float64(random.IntN(4) - 1) },
		"zeros":      func() float64 { return math.Copysign(0, random.NormFloat64()) },
		"wide":       func() float64 { return math.Exp(100 * random.NormFloat64()) },
		"neighbours": func() float64 { return 1 + float64(random.IntN(9))*0x1p-52 },
	}
	for name, draw := range laws {
		for range 60 {
			values := make([]float64, 1+random.IntN(300))
			for i := range values {
				values[i] = draw()
			}
			share := []float64{0, 0.25, 0.5, 0.5, 1}[random.IntN(5)]
			a, b := draw(), draw()
			s := NewSearch(share, min(a, b), max(a, b))
			s.room = []int{0, 20, mostHeld}[random.IntN(3)]
			got, passes := run(s, values)
			if want := sorted(values, share); math.Abs(got-want) > 0x1p-52*max(math.Abs(want), 1) || passes > 7 {
				t.Fatalf("%s, %d values at %v: got %v in %d passes, want %v", name, len(values), share, got, passes, want)
			}
			if got, want := Median(values), sorted(values, 0.5); math.Abs(got-want) > 0x1p-52*max(math.Abs(want), 1) {
				t.Fatalf("%s: the median is %v, want %v", name, got, want)
			}
		}
	}
}

func run(s *Search, values []float64) (value float64, passes int) {
	for found := false; !found; passes++ {
		part := s.NewPart()
		for chunk := range slices.Chunk(values, 37) {
			part.Add(chunk)
			part.Commit()
		}
		value, found = s.Finish()
	}
	return value, passes
}

func TestSearchOfNothingIsNaN(t *testing.T) {
	for _, values := range [][]float64{nil, {math.NaN(), 1, math.NaN()}} {
		if got, _ := run(NewSearch(0.5, 0, 1), values); !math.IsNaN(got) {
			t.Errorf("the median of %v is %v", values, got)
		}
	}
}
