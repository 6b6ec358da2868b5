package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/regress/regress/internal/num/dd"
)

func TestPackedDecimalsComeBackAsStrconvReadsThem(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range lengths {
			places := rng.IntN(10)
			x, restored := fenced(t, rng, n), fenced(t, rng, n)
			words := fenced(t, rng, PackedLen(n))
			for i := range x {
				x[i], _ = strconv.ParseFloat(fmt.Sprintf("%de-%d", int32(rng.Uint32())>>rng.IntN(32), places), 64)
			}
			Pack(words, x, math.Pow10(places))
			Unpack(restored, words, dd.Of(1).Div(dd.Of(math.Pow10(places))))
			for i := range x {
				if math.Float64bits(restored[i]) != math.Float64bits(x[i]) {
					t.Fatalf("value %d of %d is %v, not %v", i, n, restored[i], x[i])
				}
			}
		}
	})
}
