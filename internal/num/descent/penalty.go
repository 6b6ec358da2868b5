package descent

import (
	"github.com/regress/regress/internal/num/kernel"
)

// Penalty is ½ wᵀPw. P is a diagonal, a dense symmetric matrix, or neither.
type Penalty[T kernel.Float] struct{ Diagonal, Dense []T }

func (p *Penalty[T]) none() bool { return p.Diagonal == nil && p.Dense == nil }

// addGradient adds share·Pw to gradient.
func (p *Penalty[T]) addGradient(gradient, w []T, share float64) {
	p.addRange(gradient, w, share, 0, len(w))
}

func (p *Penalty[T]) addRange(gradient, w []T, share float64, from, to int) {
	if p.Diagonal != nil {
		kernel.AddWeighted(gradient[from:], w[from:to], p.Diagonal[from:], T(share))
	}
	if p.Dense != nil {
		for i := from; i < to; i++ {
			gradient[i] += T(share * p.denseRowTimes(i, w))
		}
	}
}

func (p *Penalty[T]) denseRowTimes(i int, w []T) float64 { return dot(p.Dense[i*len(w):][:len(w)], w) }

// quadratic returns wᵀPw.
func (p *Penalty[T]) quadratic(w []T) (sum float64) {
	for i, d := range p.Diagonal {
		sum += float64(d) * float64(w[i]) * float64(w[i])
	}
	if p.Dense != nil {
		for i := range w {
			sum += float64(w[i]) * p.denseRowTimes(i, w)
		}
	}
	return sum
}
