package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// fencedSingles is fenced for float32.
func fencedSingles(t *testing.T, rng *rand.Rand, n int) []float32 {
	t.Helper()
	const fence = 4 * singleLanes
	all := slices.Repeat([]float32{float32(math.NaN())}, n+2*fence)
	x := all[fence : fence+n : fence+n]
	for i := range x {
		x[i] = float32(rng.NormFloat64())
	}
	t.Cleanup(func() {
		if slices.ContainsFunc(slices.Concat(all[:fence], all[fence+n:]), func(v float32) bool { return !math.IsNaN(float64(v)) }) {
			t.Errorf("a write outside %d elements", n)
		}
	})
	return x
}

func assertSingle(t *testing.T, what string, got, want float32) {
	t.Helper()
	if !(math.Abs(float64(got-want)) <= 2e-5*(1+math.Abs(float64(want)))) {
		t.Fatalf("%s: got %g, want %g", what, got, want)
	}
}

func TestMatMulAndItsKin(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		grid := func(rows, columns int) Grid[float32] {
			return Grid[float32]{fencedSingles(t, rng, (rows-1)*(columns+3)+columns), columns + 3}
		}
		for range 100 {
			rows := 1 + rng.IntN(20)
			columns := []int{5, 16, 48, 64, 144}[rng.IntN(5)]
			depth := 1 + rng.IntN(20)
			a := grid(rows, depth)
			m := MatMul[float32]{C: grid(rows, columns), A: a, B: grid(depth, columns), Columns: columns, Depth: depth, Add: rng.IntN(2) == 0}
			if rng.IntN(2) == 0 {
				m.Gate = grid(rows, columns).Data
			}
			if rng.IntN(2) == 0 {
				m.A = grid(depth, rows)
				m.Transposed = true
				Flip(m.A, a, rows, depth)
			}
			before := slices.Clone(m.C.Data)
			flipped := grid(columns, rows)
			dots := fencedSingles(t, rng, rows)
			m.Run(rows)
			Flip(flipped, m.C, rows, columns)
			MatVec(dots, m.C, m.B.Row(0, columns))
			for i := range rows {
				var dot float32
				for j := range columns {
					var want float32
					for k, x := range a.Row(i, depth) {
						want += x * m.B.Row(k, columns)[j]
					}
					if m.Gate != nil {
						want *= m.Gate[i*m.C.Stride+j]
					}
					if m.Add {
						want += before[i*m.C.Stride+j]
					}
					assertSingle(t, "product, flipped", flipped.Row(j, rows)[i], want)
					dot += want * m.B.Data[j]
				}
				assertSingle(t, "MatVec", dots[i]/16, dot/16)
			}
		}
	})
}

func TestCurvesOverTheWholeRange(t *testing.T) {
	x := []float32{float32(math.Inf(1)), float32(math.Inf(-1))}
	for bits := uint64(0); bits < 1<<32; bits += 20011 { // NaNs among them
		x = append(x, math.Float32frombits(uint32(bits)))
	}
	x = x[:len(x)&^(singleLanes-1)]
	logistic := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	eachSet(t, func(t *testing.T, _ *rand.Rand) {
		for curve, f := range map[Curve]func(float64) float64{
			Exp: math.Exp, Tanh: math.Tanh, Sigmoid: logistic,
			SiLU: func(x float64) float64 { return x * logistic(x) },
			ReLU: func(x float64) float64 { return max(x, 0) },
		} {
			values := slices.Clone(x)
			slopes := make([]float32, len(x))
			Activate(curve, Grid[float32]{values, len(x)}, slopes, 1, len(x))
			for i, v := range x {
				at := float64(v)
				got := float64(values[i])
				floor := 3e-45
				if curve == Sigmoid || curve == SiLU { // the logistic stops at the least normal number
					floor = 2e-38 * max(1, math.Abs(at))
				}
				want := float64(float32(f(at)))
				if got != want && !(math.Abs(got-want) <= 0x1p-22*math.Abs(want)+floor) && !(math.IsNaN(want) && (math.IsNaN(got) || at < 0)) {
					t.Fatalf("curve %d at %g: got %g, want %g", curve, at, got, want)
				}
				if size := math.Abs(at); size > 1e-3 && size < 20 {
					assertSingle(t, "slope", slopes[i], float32((f(at+1e-5)-f(at-1e-5))/2e-5))
				}
			}
		}
	})
}

func TestSteps(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range lengths {
			w := fencedSingles(t, rng, n)
			mean := fencedSingles(t, rng, n)
			square := fencedSingles(t, rng, n)
			g := fencedSingles(t, rng, n)
			want := make([]float32, n)
			for i := range n {
				square[i] *= square[i]
				m := 0.9*mean[i] + 0.1*g[i]
				v := 0.8*square[i] + 0.2*g[i]*g[i]
				want[i] = 2*(w[i]-0.5*m/(float32(math.Sqrt(float64(v)))+0.01)) + 3*m + 4*v*g[i]
			}
			Adam(w, mean, square, g, &AdamFactors[float32]{0.9, 0.1, 0.8, 0.2, 0.5, 0.01})
			Prefetch(w) // which must neither fault nor write
			Blend(w, mean, 2, 3)
			AddWeighted(w, g, square, 4)
			for i := range n {
				assertSingle(t, "steps", w[i], want[i])
			}
		}
	})
}

func TestRowSteps(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		const count, rate = 30, 0.001
		for _, n := range append(lengths, 2, 3, 4, 5) {
			rows := Records[float64]{Table: &Table[float64]{fenced(t, rng, count*(n+2)), n}}
			want := make([]float64, n+2) // then the intercept and the sse
			for i, index := range rng.Perm(count) {
				rows.Order = append(rows.Order, int32(index))
				x, y, weight := rows.Row(i)
				residual := y - want[n] - Dot(x, want)
				AddScaled(want, x, rate*weight*residual)
				want[n] += 2 * rate * weight * residual
				want[n+1] += weight * residual * residual
			}
			rows.Prefetch()
			w := make([]float64, n, n+Lanes)
			intercept := 0.0
			sse := RowSteps(w, &intercept, rows, rate, 2*rate)
			for j, got := range append(w, intercept, sse) {
				if !(math.Abs(got-want[j]) < 1e-12) {
					t.Fatalf("n=%d, element %d: got %g, want %g", n, j, got, want[j])
				}
			}
		}
	})
}

func TestShallowAgainstFiniteDifferences(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for trial := 0; trial < 60 && active != plainGo; trial++ {
			curve := Curve(trial % int(SiLU+1))
			inputs := 1 + rng.IntN(5)
			units := 1 + rng.IntN(9)
			count := 1 + rng.IntN(40)
			rows := Records[float32]{Table: &Table[float32]{fencedSingles(t, rng, count*(inputs+2)), inputs}}
			for _, index := range rng.Perm(count) {
				rows.Order = append(rows.Order, int32(index))
			}
			s := NewShallow(curve, inputs, units)
			w := fencedSingles(t, rng, (inputs+2)*units+1)
			sse := func(moved int, by float64) (sum float64) {
				at := func(k int) float64 {
					if k == moved {
						return float64(w[k]) + by
					}
					return float64(w[k])
				}
				for r := range count {
					x, y, weight := rows.Row(r)
					miss := at((inputs+1)*units) - float64(y)
					for j := range units {
						z := at(j)
						for i, input := range x {
							z += at((i+1)*units+j) * float64(input)
						}
						value, _ := curve.at(z)
						miss += value * at((inputs+1)*units+1+j)
					}
					sum += float64(weight) * miss * miss
				}
				return sum
			}
			gradient := fencedSingles(t, rng, s.Size())
			s.Load(rows)
			s.Sum(gradient, w, false)
			assertSingle(t, "sse", float32(s.Sum(gradient, w, true))/100, float32(sse(0, 0))/100)
			for k, twice := range gradient {
				assertSingle(t, "gradient", twice/100, float32((sse(k, 1e-7)-sse(k, -1e-7))/2e-7)/100)
			}
		}
	})
}

func TestPublish(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range lengths {
			for skip := range 2 {
				src := fencedSingles(t, rng, n)
				dst := Aligned[float32](n + 2)[skip:]
				Publish(dst, src)
				if !slices.Equal(dst[:n], src) || dst[n] != 0 {
					t.Errorf("%d values, %d past a cache line: got %v", n, skip, dst)
				}
			}
		}
	})
}

func TestSkippingZerosChangesNoBit(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		grid := func(rows, columns int) Grid[float32] {
			return Grid[float32]{fencedSingles(t, rng, (rows-1)*(columns+3)+columns), columns + 3}
		}
		var skipper Skipper
		for trial := range 40 {
			rows := 30 + rng.IntN(110)
			columns := []int{64, 128, 144, 272}[rng.IntN(4)]
			depth := []int{1, 16, 64, 65, 150}[trial%5]
			dense := MatMul[float32]{C: grid(rows, columns), A: grid(rows, depth), B: grid(depth, columns), Columns: columns, Depth: depth}
			dense.Add = rng.IntN(2) == 0
			dense.Transposed = rng.IntN(2) == 0
			if dense.Transposed {
				dense.A = grid(depth, rows)
			}
			for i, x := range dense.A.Data {
				dense.A.Data[i] = max(x-float32(trial%3), 0)
			}
			sparse := dense
			sparse.C.Data = slices.Clone(dense.C.Data)
			sparse.Skipper = &skipper
			if rng.IntN(2) == 0 {
				dense.Gate, sparse.Gate = dense.C.Data, sparse.C.Data
			}
			dense.Run(rows)
			sparse.Run(rows)
			if !slices.Equal(sparse.C.Data, dense.C.Data) {
				t.Fatalf("trial %d: %d × %d × %d differs", trial, rows, depth, columns)
			}
		}
	})
}
