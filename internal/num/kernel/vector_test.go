package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/regress/regress/internal/num/dd"
)

func TestRange(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range lengths[1:] {
			x := fenced(t, rng, n)
			if low, high, finite := Range(x); low != slices.Min(x) || high != slices.Max(x) || !finite {
				t.Errorf("n=%d: got %v, %v, %v", n, low, high, finite)
			}
			for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
				y := slices.Clone(x)
				y[rng.IntN(n)] = bad
				if _, _, finite := Range(y); finite {
					t.Errorf("n=%d: %v counts as finite", n, bad)
				}
			}
		}
	})
}

func TestElementwise(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range lengths {
			x, y := fenced(t, rng, n), fenced(t, rng, n)
			centred := fenced(t, rng, n)
			product := fenced(t, rng, n)
			sum := fenced(t, rng, n)
			Centre(centred, x, 0.25, 0.1)
			Multiply(product, x, y)
			copy(sum, y)
			AddScaled(sum, x, 0.3)
			for i := range n {
				if centred[i] != x[i]/4-0.1 || product[i] != x[i]*y[i] || sum[i] != y[i]+float64(0.3*x[i]) {
					t.Fatalf("n=%d: element %d is wrong", n, i)
				}
			}
			difference, quotient := centred, product
			Add(sum, x, y)
			Subtract(difference, x, y)
			Divide(quotient, x, y)
			for i := range n {
				if sum[i] != x[i]+y[i] || difference[i] != x[i]-y[i] || quotient[i] != x[i]/y[i] {
					t.Fatalf("n=%d: element %d of a sum, difference or quotient is wrong", n, i)
				}
			}
		}
	})
}

func TestDots(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range lengths {
			x := fenced(t, rng, n)
			centre := fenced(t, rng, n)
			y := fenced(t, rng, n)
			plain, centred := exact(), exact()
			for i := range n {
				plain.Add(plain, times(exact(x[i]), exact(y[i])))
				centred.Add(centred, times(exact(x[i], -centre[i]), exact(y[i])))
			}
			assertNear(t, dd.Of(Dot(x, y)), plain, 1e-15*float64(n))
			assertNear(t, dd.Of(CentredDot(x, centre, y)), centred, 1e-15*float64(n))
		}
	})
}

func TestElementwiseDD(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range lengths {
			x, y := fencedDD(t, rng, n), fencedDD(t, rng, n)
			centred := fencedDD(t, rng, n)
			product := fencedDD(t, rng, n)
			sum := fencedDD(t, rng, n)
			a := dd.Of(1).Div(dd.Of(3))
			before := sum.Clone()
			CentreDD(centred, x.Hi, 4, 1e5/3)
			MultiplyDD(product, x, y)
			AddScaledDD(sum, x, a)
			for i := range n {
				xi := exact(x.Hi[i], x.Lo[i])
				assertNear(t, centred.At(i), exact(4*x.Hi[i], -1e5/3), 0)
				assertNear(t, product.At(i), times(xi, exact(y.Hi[i], y.Lo[i])), 1e-31*math.Abs(product.Hi[i]))
				want := times(xi, exact(a.Hi, a.Lo))
				assertNear(t, sum.At(i), want.Add(want, exact(before.Hi[i], before.Lo[i])), 1e-30)
			}
		}
	})
}

func TestCombineRoundsAsAddScaledDoes(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range []int{1, 31, 32, 77, 512} {
			for _, columns := range []int{0, 1, 7} {
				b, weights := randomPanel(t, rng, n, 7), fenced(t, rng, columns)
				got, want := fenced(t, rng, n), make([]float64, n)
				Combine(got, b, weights)
				for j, weight := range weights {
					for r, x := range b.Column(j, n) {
						want[r] += float64(weight * x)
					}
				}
				if !slices.Equal(got, want) {
					t.Errorf("%d rows of %d columns differ", n, columns)
				}
			}
		}
	})
}
