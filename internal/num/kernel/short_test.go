package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func sameBits(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func TestARoutineGivesWhatTheKernelsDo(t *testing.T) {
	twins := map[Op]func(dst, a, b []float64){
		OpMultiply: Multiply, OpCheckedMultiply: Multiply, OpAdd: Add, OpSubtract: Subtract, OpDivide: Divide,
		OpExp:  func(dst, a, _ []float64) { ExpEach(dst, a) },
		OpLog:  func(dst, a, _ []float64) { LogEach(dst, a) },
		OpFill: func(dst, a, _ []float64) { copy(dst, slices.Repeat(a[:1], len(dst))) },
		OpStrictMultiply: func(dst, a, b []float64) {
			for i := range dst {
				dst[i] = a[i] * b[i]
				if a[i] == 0 || b[i] == 0 {
					dst[i] = 0
				}
			}
		},
	}
	edges := []float64{1.5, 0, math.Copysign(0, -1), -2, 0x1p-1022, 0x1p-1030, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		const n = 2 * Lanes
		for op, twin := range twins {
			for k := range len(edges) * len(edges) {
				a, b := fenced(t, rng, n), fenced(t, rng, n)
				for i := range a {
					a[i] = math.Abs(a[i]) + 0x1p-9
				}
				x := edges[k/len(edges)]
				a[k%n], b[k%n] = x, edges[k%len(edges)]
				got, want := fenced(t, rng, n), make([]float64, n)
				twin(want, a, b)
				var r Routine
				r.Reset(n)
				r.Append(Step{op, got, a, b})
				fails := op == OpCheckedMultiply && math.IsNaN(want[k%n]) || op == OpLog && !(x >= 0x1p-1022 || sameBits(x, 0))
				if ran := r.Run(); ran != (IsShort(n) && !fails) || ran && !slices.EqualFunc(got, want, sameBits) {
					t.Fatalf("operation %d on %v and %v: ran %v, with %v, want %v", op, x, b[k%n], ran, got[k%n], want[k%n])
				}
			}
		}
	})
}

func TestReflectKeepsTheProducts(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range []int{Lanes, shortRows} {
			if IsShort(n) {
				checkReflect(t, rng, n, 1)
				checkReflect(t, rng, n, 5)
			}
		}
	})
}

// checkReflect takes in two blocks, the first with a column of zeros. RᵀR must be the weighted products of them both.
func checkReflect(t *testing.T, rng *rand.Rand, n, size int) {
	t.Helper()
	triangle, want := make([]float64, size*size), make([]float64, size*size)
	columns := make([][]float64, size)
	weights := fenced(t, rng, n)
	for block := range 2 {
		for j := range columns {
			columns[j] = fenced(t, rng, n)
		}
		if block == 0 {
			clear(columns[size/2])
		}
		Reflect(triangle, columns, weights, fenced(t, rng, size*n))
		for k := range want {
			for r, weight := range weights {
				want[k] += weight * weight * columns[k/size][r] * columns[k%size][r]
			}
		}
	}
	for k := range want {
		i, j := k/size, k%size
		got := Dot(triangle[i*size:][:size], triangle[j*size:])
		if !(math.Abs(got-want[k]) <= 1e-13*math.Sqrt(want[i*size+i]*want[j*size+j])) {
			t.Errorf("%d rows: the product of %d and %d is %v, want %v", n, i, j, got, want[k])
		}
	}
	columns[0][1] = -math.NaN()
	Reflect(triangle, columns, weights, fenced(t, rng, size*n))
	if !math.IsNaN(triangle[0]) {
		t.Error("NaN left no trace")
	}
}
