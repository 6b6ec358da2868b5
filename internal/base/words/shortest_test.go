package words

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func checkShortest(t *testing.T, x float64) {
	t.Helper()
	format := byte('f')
	if size := math.Abs(x); size != 0 && (size < 1e-5 || size >= 1e21) {
		format = 'e'
	}
	if got, want := string(AppendNumber([]byte("a"), x)), "a"+strconv.FormatFloat(x, format, -1, 64); got != want {
		t.Fatalf("%b: got %s, want %s", x, got, want)
	}
}

func TestAppendNumberAgreesWithStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		round := float64(rng.Int64N(1<<rng.IntN(60))) / math.Pow10(rng.IntN(22))
		binary := math.Ldexp(float64(rng.Int64N(1<<rng.IntN(54))), 10-rng.IntN(80))
		for _, x := range []float64{round, binary, math.Ldexp(rng.NormFloat64(), rng.IntN(80)-20), math.Pow10(rng.IntN(30) - 7)} {
			for _, x := range []float64{x, -x, math.Nextafter(x, 0), math.Nextafter(x, 2*x)} {
				checkShortest(t, x)
			}
		}
	}
}

func FuzzAppendNumber(f *testing.F) {
	for _, x := range []float64{0, 0.1, 1e-5, 0x1p52 - 0.5, math.NaN(), math.Inf(-1)} {
		f.Add(x)
	}
	f.Fuzz(checkShortest)
}

func BenchmarkLibraryPrinting(b *testing.B) {
	x := make([]float64, 1<<16)
	for i := range x {
		x[i] = 5 * rand.NormFloat64()
	}
	var text []byte
	b.Run("own", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			text = AppendNumber(text[:0], x[i%len(x)])
		}
	})
	b.Run("strconv", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			text = strconv.AppendFloat(text[:0], x[i%len(x)], 'g', -1, 64)
		}
	})
}
