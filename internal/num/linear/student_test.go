package linear

import (
	"fmt"
	"math"
	"testing"

	"github.com/regress/regress/internal/num/numtest"
)

func TestTTailsAreTheClosedForms(t *testing.T) {
	for x := 1e-9; x < 1e120; x *= 1.7 {
		numtest.Near(t, fmt.Sprint("1 df at ", x), TTails(x, 1), 2/math.Pi*math.Atan(1/x), 1e-13)
		root := math.Sqrt(2 + x*x)
		numtest.Near(t, fmt.Sprint("2 df at ", x), TTails(-x, 2), 2/(root*(root+x)), 1e-13)
	}
}

func TestTTailsAreThoseOfF(t *testing.T) {
	for _, df := range []float64{0.3, 3, 7.5, 31, 32, 33, 94, 500, fewDF, fewDF + 1} {
		for x := 1e-3; x < 30; x *= 1.05 {
			numtest.Near(t, fmt.Sprint(df, " df at ", x), TTails(x, df), FTail(x*x, 1, df), 1e-11)
		}
	}
	if TTails(0, 5) != 1 || TTails(math.Inf(1), 5) != 0 || !math.IsNaN(TTails(math.NaN(), 5)) || !math.IsNaN(TTails(1, 0)) {
		t.Error("an edge is wrong")
	}
}
