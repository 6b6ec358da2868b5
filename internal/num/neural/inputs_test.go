package neural

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/descent"
)

func TestRampsFollowTheirDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for count := 1; count <= 33; count++ {
		r := Ramps{Knots: []float64{-3}}
		for k := range count {
			r.Knots = append(r.Knots, r.Knots[k]+0.01+rng.Float64())
		}
		table := newRampTable[float64](r, 1)
		row := make([]float64, 1+count)
		xs := append([]float64{-1e300, 1e300}, r.Knots...)
		for range 50 {
			xs = append(xs, -4+float64(count+2)*rng.Float64())
		}
		for _, x := range xs {
			table.set(row, x)
			for k, got := range row[1:] {
				intercept, slope := r.Line(k)
				if want := intercept + slope*min(max(x, r.Knots[k]), r.Knots[k+1]); math.Abs(got-want) > 1e-10 {
					t.Fatalf("ramp %d of %d at %v is %v, want %v", k, count, x, got, want)
				}
			}
		}
	}
}

func TestGradientsThroughRampsAndEmbeddings(t *testing.T) {
	d := generate(1, 300, 4, 0.1, wave)
	for _, x := range d.x {
		x[2], x[3] = math.Floor(5*x[2]), math.Floor(3*x[3])
	}
	rows := all(t, d.store(t))
	s := shape{inputs: 2, hidden: []int{9, 5}, activation: SiLU, levels: []int{5, 3}, ramps: []Ramps{{1, []float64{0, 0.2, 0.7, 1}}}}
	w := s.random(1)
	for i := range s.tableSize() {
		w[len(w)-1-i] = math.Sin(float64(i))
	}
	c, err := descent.CheckGradient(t.Context(), recipe{shape: s, ridge: 0.1}.exactObjective(rows), w)
	if err != nil || !c.Agrees() {
		t.Errorf("finite differences are off by %g, %v", c.Error, err)
	}
	want := make([]float64, len(w))
	sse := newCrew[float64](s, 1).Sum(want, w, all(t, batches.Copy[float64](rows)), false)
	assertGradient(t, newCrew[float32](s, 1), inVectors[float32](s), w, rows, sse, want)
}

func TestACapOnTheResponseHasNoMargin(t *testing.T) {
	var e extremes
	for i := range 100 {
		e.add(min(float64(i), 90))
	}
	if got := e.responseLimit(); got != (Limit{-9, 90}) {
		t.Errorf("got %v", got)
	}
}
