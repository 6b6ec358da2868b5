package dd

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func rational(x Float) *big.Rat {
	sum := new(big.Rat).SetFloat64(x.Hi)
	return sum.Add(sum, new(big.Rat).SetFloat64(x.Lo))
}

func TestAgainstRationals(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	draw := func() Float { return Product(rng.NormFloat64(), math.Ldexp(rng.NormFloat64(), rng.IntN(80)-40)) }
	for range 2000 {
		a, b := draw(), draw()
		check := func(name string, got Float, exact func(z, x, y *big.Rat) *big.Rat, size float64) {
			want := exact(new(big.Rat), rational(a), rational(b))
			if miss, _ := want.Sub(want, rational(got)).Float64(); math.Abs(miss) > 0x1p-103*math.Abs(size) {
				t.Fatalf("%s of %v and %v is off by %g", name, a, b, miss)
			}
		}
		check("the sum", a.Add(b), (*big.Rat).Add, math.Abs(a.Hi)+math.Abs(b.Hi))
		check("the product", a.Mul(b), (*big.Rat).Mul, a.Hi*b.Hi)
		check("the quotient", a.Div(b), (*big.Rat).Quo, a.Hi/b.Hi)
	}
}

// Where the compiler fuses, as on arm64, it could carry a caller's product
// into the inlined sum unrounded.
func TestSumOfAProduct(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		x := rng.NormFloat64()
		y := rng.NormFloat64()
		z := rng.NormFloat64()
		if got := Sum(x*y, z); rational(got).Cmp(rational(Float{float64(y * x), z})) != 0 {
			t.Fatalf("%v·%v + %v gave %v", x, y, z, got)
		}
	}
}
