package outlier

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestALossAgreesWithItsDerivatives(t *testing.T) {
	const h = 1e-6
	for _, loss := range []Loss{Huber, Bisquare, Breakdown} {
		for u := -6.01; u < 6; u += 0.1 {
			weight := []float64{0}
			loss.Weigh(weight, []float64{3 * u}, 3)
			for name, pair := range map[string][2]float64{
				"ψ":      {loss.Psi(u), (loss.Rho(u+h) - loss.Rho(u-h)) / (2 * h)},
				"ψ′":     {loss.Slope(u), (loss.Psi(u+h) - loss.Psi(u-h)) / (2 * h)},
				"weight": {weight[0], loss.Psi(u) / u},
			} {
				if math.Abs(pair[0]-pair[1]) > 1e-8 {
					t.Fatalf("%+v: %s(%v) is %v, want %v", loss, name, u, pair[0], pair[1])
				}
			}
		}
		if loss.Weight(0) != 1 {
			t.Errorf("%+v: the weight of no residual is %v", loss, loss.Weight(0))
		}
	}
}

func TestTheMScaleSolvesItsEquationFromAnyGuess(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		residuals := make([]float64, 6+random.IntN(60))
		zeros, others := 0.8*random.Float64(), 0
		for i := range residuals {
			if random.Float64() > zeros {
				residuals[i] = random.NormFloat64() * math.Exp(3*random.NormFloat64())
				others++
			}
		}
		gauge := &MScale{Floor: 1e-20, Parameters: 2, Tolerance: 1e-8}
		scale := Measure(gauge, residuals, math.Exp(30*random.NormFloat64()))
		target, total := float64(len(residuals)-2)/2, 0.0
		for _, residual := range residuals {
			total += Breakdown.Share(residual / scale)
		}
		if exact := float64(others) <= target; exact != (scale == gauge.Floor) || !exact && math.Abs(total-target) > 1e-9 {
			t.Fatalf("the scale of %v is %v, at which the loss is %v, and not %v", residuals, scale, total, target)
		}
	}
}
