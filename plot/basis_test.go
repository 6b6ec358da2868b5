package plot

import (
	"math"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

func TestBasisOfANetIsItsHiddenUnits(t *testing.T) {
	// Untrained and unscaled, the net is 5 + 2·σ(1 + 3x) − 4·σ(−1 + x/2).
	steps := regress.Descent{Rate: new(0.1), Epochs: new(0), Init: []float64{1, -1, 3, 0.5, 5, 2, -4}}
	spec := regress.Spec{Formula: "y ~ x", Hidden: []int{2}, Activation: "sigmoid", NoScale: true, Descent: steps}
	source := table.Rows([][]float64{{-2}, {0}, {1}, {3}}, []string{"x"}, table.Numbers("y", []float64{30, 10, 40, 20}))
	m, err := regress.Fit(t.Context(), source, spec)
	if err != nil {
		t.Fatal(err)
	}
	panels := panelsOf(t, Subject{Model: m}, Basis)
	units, parts := panels[0].Marks, panels[1].Marks
	sigmoid := func(z float64) float64 { return 1 / (1 + math.Exp(-z)) }
	for i, x := range units[0].X {
		first, second := sigmoid(1+3*x), sigmoid(-1+x/2)
		got := []float64{units[1].Y[i], units[2].Y[i], parts[2].Y[i], parts[len(parts)-1].Y[i]}
		for k, want := range []float64{first, second, -4 * second, 5 + 2*first - 4*second} {
			if math.Abs(got[k]-want) > 1e-9 {
				t.Fatalf("at %v, curve %d is %v, not %v", x, k, got[k], want)
			}
		}
	}
}
