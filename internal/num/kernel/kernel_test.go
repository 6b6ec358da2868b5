package kernel

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/num/dd"
)

// eachSet runs a test with the Go twins, and with each family of assembly
// that this processor has.
func eachSet(t *testing.T, test func(t *testing.T, rng *rand.Rand)) {
	t.Helper()
	defer func(best instructionSet) { active = best }(active)
	for set := range detect() + 1 {
		if set == neon && detect() != neon {
			continue
		}
		active = set
		t.Run(Name(), func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

// lengths lie on both sides of every unrolling.
var lengths = []int{0, 1, 7, 8, 9, 16, 31, 32, 33, 40, 100, 512}

// fenced returns n random values between two runs of NaN. A kernel that reads
// too far returns NaN, and one that writes too far fails the test.
func fenced(t *testing.T, rng *rand.Rand, n int) []float64 {
	t.Helper()
	const fence = 2 * Lanes
	all := make([]float64, n+2*fence)
	for i := range all {
		all[i] = math.NaN()
	}
	x := all[fence : fence+n : fence+n]
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	t.Cleanup(func() {
		for i := range fence {
			if !math.IsNaN(all[i]) || !math.IsNaN(all[fence+n+i]) {
				t.Errorf("a write outside %d elements", n)
			}
		}
	})
	return x
}

func fencedDD(t *testing.T, rng *rand.Rand, n int) dd.Vector {
	t.Helper()
	v := dd.Vector{Hi: fenced(t, rng, n), Lo: fenced(t, rng, n)}
	for i := range n {
		v.Set(i, dd.Product(v.Hi[i], v.Lo[i]))
	}
	return v
}

// exact returns the sum of the parts, without rounding.
func exact(parts ...float64) *big.Float {
	sum := new(big.Float).SetPrec(600)
	for _, p := range parts {
		sum.Add(sum, big.NewFloat(p))
	}
	return sum
}

func times(a, b *big.Float) *big.Float { return new(big.Float).Mul(a, b) }

func assertNear(t *testing.T, got dd.Float, want *big.Float, tolerance float64) {
	t.Helper()
	miss, _ := new(big.Float).Sub(exact(got.Hi, got.Lo), want).Float64()
	if math.Abs(miss) > tolerance {
		t.Fatalf("got %v, want %.35g: off by %g, more than %g", got, want, miss, tolerance)
	}
}
