package descent

import (
	"github.com/regress/regress/internal/num/kernel"
)

// Penalty is ½ wᵀPw. P is a diagonal, any other symmetric matrix, or neither.
type Penalty[T kernel.Float] struct {
	Diagonal []T
	// Times returns Pw, which is valid until the next call. It serves only the runs of Minimise that tune themselves.
	Times func(w []T) []T
}

func (p *Penalty[T]) none() bool { return p.Diagonal == nil && p.Times == nil }

// addGradient adds share·Pw to gradient.
func (p *Penalty[T]) addGradient(gradient, w []T, share float64) {
	p.addDiagonal(gradient, w, share, 0, len(w))
	if p.Times != nil {
		for i, product := range p.Times(w) {
			gradient[i] += T(share) * product
		}
	}
}

// addDiagonal is addGradient for the diagonal alone, on a range of w.
func (p *Penalty[T]) addDiagonal(gradient, w []T, share float64, from, to int) {
	if p.Diagonal != nil {
		kernel.AddWeighted(gradient[from:], w[from:to], p.Diagonal[from:], T(share))
	}
}

// quadratic returns wᵀPw.
func (p *Penalty[T]) quadratic(w []T) (sum float64) {
	for i, d := range p.Diagonal {
		sum += float64(d) * float64(w[i]) * float64(w[i])
	}
	if p.Times != nil {
		sum += dot(w, p.Times(w))
	}
	return sum
}
