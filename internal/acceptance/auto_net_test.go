package acceptance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
)

// briefAuto is a self-tuned net whose runs are short.
func briefAuto(epochs int) regress.Spec {
	return regress.Spec{Hidden: regress.AutoHidden(), Descent: regress.Descent{Epochs: &epochs}}
}

func TestAutoNetPutsRampsUnderAStaircaseAndLevelsOff(t *testing.T) {
	slow(t)
	rng := rand.New(rand.NewPCG(21, 21))
	csv := csvOf("x,z,y", 600, func(int) []any {
		x, z := rng.IntN(24), rng.Float64()
		return []any{x, z, float64(x*x%7) + z + rng.NormFloat64()/10}
	})
	m := fitSpec(t, text(csv), briefAuto(100))
	if s := m.Summary(); s.Net.Ramps == 0 || s.Net.HeldOutRMSE > 0.15 {
		t.Errorf("the noise is 0.1:\n%v", s)
	}
	m = must(regress.Read(strings.NewReader(saved(t, m))))(t)
	far := predict(t, m, "x,z\n1e3,1e3\n1e30,1e30\n-1e6,0.5\n5,-1e9\n")
	if far[0] != far[1] || slices.Min(far) < -1 || slices.Max(far) > 6 {
		t.Errorf("the response runs from 0 to 5, and far out the predictions are %v", far)
	}
}

func TestAutoNetEmbedsALargeCategory(t *testing.T) {
	slow(t)
	for _, levels := range []int{31, 32} {
		rng := rand.New(rand.NewPCG(22, 22))
		truth := func(g int, x float64) float64 { return 2*math.Sin(float64(g)) + math.Cos(float64(3*g))*x }
		csv := csvOf("g,x,h,y", 1200, func(i int) []any {
			g, x := i%levels, rng.NormFloat64()
			return []any{fmt.Sprint("g", g), x, []string{"a", "b"}[rng.IntN(2)], truth(g, x) + rng.NormFloat64()/10}
		})
		m := fitSpec(t, text(csv), briefAuto(20))
		if s := m.Summary(); (s.Net.Embedded != nil) != (levels == 32) || s.Net.Importance[0].Input != "g" {
			t.Errorf("with %d levels:\n%v", levels, s)
		}
		m = must(regress.Read(strings.NewReader(saved(t, m))))(t)
		for g, got := range predict(t, m, csvOf("g,x,h", levels, func(g int) []any { return []any{fmt.Sprint("g", g), 0.5, "b"} })) {
			if math.Abs(got-truth(g, 0.5)) > 0.25 {
				t.Errorf("level %d of %d: got %v, want %v", g, levels, got, truth(g, 0.5))
			}
		}
	}
}
