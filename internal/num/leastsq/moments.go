package leastsq

import (
	"context"

	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/num/kernel"
)

// Moments are the weighted cross-products of a design X and a response y.
type Moments struct {
	// A multiplies by XᵀWX. Its result is valid until the next call.
	A    func(w []float64) []float64
	B    []float64 // XᵀWy
	YY   float64   // yᵀWy
	Rows int
}

// Times returns the product with a square matrix, which is given by rows.
func Times(matrix []float64) func(w []float64) []float64 {
	var product []float64
	return func(w []float64) []float64 {
		product = product[:0]
		for i := range w {
			product = append(product, kernel.Dot(w, matrix[i*len(w):]))
		}
		return product
	}
}

// OverMoments returns the objective with sse = YY − 2 B·w + wᵀAw, whose steps
// cost the same for any number of rows.
func OverMoments(m Moments, penalty descent.Penalty[float64]) *descent.Objective[float64] {
	return descent.FromTotal(m.total, m.Rows, m.YY, penalty)
}

func (m Moments) total(ctx context.Context, gradient, w []float64) (sse float64, err error) {
	sse = m.YY
	for i, product := range m.A(w) {
		b := m.B[i]
		slope := product - b
		sse += w[i] * (slope - b)
		if gradient != nil {
			gradient[i] = slope
		}
	}
	if sse < 0 && sse > -m.YY { // a perfect fit, up to rounding
		sse = 0
	}
	return sse, ctx.Err()
}
