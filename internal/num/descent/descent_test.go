package descent

import (
	"context"
	"errors"
	"math"
	"testing"
)

// rosenbrock is the sum of squares (1 − a)² + 100(b − a²)², with its gradient scaled.
func rosenbrock(scale float64) *Objective[float64] {
	return FromTotal(func(_ context.Context, gradient, w []float64) (float64, error) {
		u, v := 1-w[0], w[1]-w[0]*w[0]
		if gradient != nil {
			gradient[0] = scale * (-u - 200*v*w[0])
			gradient[1] = scale * 100 * v
		}
		return u*u + 100*v*v, nil
	}, 1, 1, Penalty[float64]{})
}

func TestSecondOrderMethodsCrossRosenbrocksValley(t *testing.T) {
	curvature := func(dst, w []float64) { copy(dst, []float64{1 + 400*w[0]*w[0], -200 * w[0], -200 * w[0], 100}) }
	a, b := []float64{-1.2, 1}, []float64{-1.2, 1}
	lbfgs, errA := Minimise(t.Context(), rosenbrock(1), a, Options{Method: LBFGS})
	marquardt, errB := LevenbergMarquardt(t.Context(), rosenbrock(1), curvature, b, Options{})
	err := errors.Join(errA, errB)
	if err != nil || !lbfgs.Converged() || !marquardt.Converged() || max(lbfgs.Epochs, marquardt.Epochs) > 80 {
		t.Errorf("got %v, %v, %v", lbfgs, marquardt, err)
	}
	if miss := math.Hypot(a[0]-1, a[1]-1) + math.Hypot(b[0]-1, b[1]-1); miss > 1e-10 {
		t.Errorf("ended at %v and %v", a, b)
	}
}

func TestCheckGradientTellsRightFromWrong(t *testing.T) {
	for scale, want := range map[float64]bool{1: true, 1.001: false} {
		if c, err := CheckGradient(t.Context(), rosenbrock(scale), []float64{-1.2, 1}); err != nil || c.Agrees() != want {
			t.Errorf("scale %g: got %+v, %v", scale, c, err)
		}
	}
}

func TestValidateNamesTheOption(t *testing.T) {
	for option, faults := range map[string][]Options{
		"solver":   {{Method: "newton"}},
		"lr":       {{Method: GD, Rate: new(0.0)}, {Method: SGD, Rate: new(math.NaN())}, {Method: LBFGS, Rate: new(0.1)}},
		"epochs":   {{Method: GD, Epochs: new(-1)}},
		"batch":    {{Method: SGD, Batch: -1}, {Method: GD, Batch: 8}},
		"momentum": {{Method: SGD, Momentum: 1}, {Method: Adam, Momentum: 0.9}},
		"betas":    {{Method: Adam, Betas: &[2]float64{0.9, 1}}, {Method: SGD, Betas: &[2]float64{0.9, 0.9}}},
	} {
		for _, o := range faults {
			if e, ok := errors.AsType[*OptionError](o.Validate()); !ok || e.Option != option {
				t.Errorf("%+v: got %v, want a fault in %s", o, e, option)
			}
		}
	}
}
