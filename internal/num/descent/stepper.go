package descent

import (
	"math"

	"github.com/regress/regress/internal/num/kernel"
)

// stepper turns gradients into steps: plain, with momentum, or by Adam.
type stepper[T kernel.Float] struct {
	adam     bool
	momentum float64
	betas    [2]float64
	epsilon  float64

	mean, square []T        // mean is the velocity, under momentum
	correction   [2]float64 // 1 − βᵗ, Adam's correction for the bias of each average

	// These are for the step in hand.
	scale, rate float64
	factors     kernel.AdamFactors[T]
}

func newStepper[T kernel.Float](o *Options, size int) *stepper[T] {
	return &stepper[T]{
		adam:     o.Method == Adam,
		momentum: o.Momentum,
		betas:    valueOr(o.Betas, [2]float64{0.9, 0.999}),
		epsilon:  1e-8,
		mean:     kernel.Apart[T](size),
		square:   kernel.Apart[T](size),
	}
}

// step moves w against the gradient scale·sum.
func (s *stepper[T]) step(w, sum []T, scale, rate float64) {
	s.begin(scale, rate)
	s.move(w, sum, 0, len(w))
}

// begin starts a step, which move then takes range by range.
func (s *stepper[T]) begin(scale, rate float64) {
	s.scale, s.rate = scale, rate
	if !s.adam {
		return
	}
	keep1, keep2 := s.betas[0], s.betas[1]
	s.correction[0] = keep1*s.correction[0] + (1 - keep1)
	s.correction[1] = keep2*s.correction[1] + (1 - keep2)
	root := math.Sqrt(s.correction[1])
	s.factors = kernel.AdamFactors[T]{
		Keep1: T(keep1), Gain1: T((1 - keep1) * scale),
		Keep2: T(keep2), Gain2: T((1 - keep2) * scale * scale),
		Rate: T(rate * root / s.correction[0]), Epsilon: T(s.epsilon * root),
	}
}

func (s *stepper[T]) move(w, sum []T, from, to int) {
	w = w[from:to]
	sum = sum[from:to]
	mean := s.mean[from:to]
	switch {
	case s.adam:
		kernel.Adam(w, mean, s.square[from:to], sum, &s.factors)
	case s.momentum > 0:
		kernel.Blend(mean, sum, T(s.momentum), T(s.scale))
		kernel.Blend(w, mean, 1, T(-s.rate))
	default:
		kernel.Blend(w, sum, 1, T(-s.rate*s.scale))
	}
}

// forget clears the memory of earlier gradients.
func (s *stepper[T]) forget() {
	clear(s.mean)
	clear(s.square)
	s.correction = [2]float64{}
}
