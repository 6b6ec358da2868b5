package penalty

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// tridiagonal solves (A + λI)x = b for many λ. One Householder reduction,
// A = QTQᵀ, makes each solution cost n² and not n³.
type tridiagonal struct {
	reflectors            [][]float64 // the k-th acts on the elements after k; each has the norm √2, or is 0
	diagonal, offDiagonal []float64
	b                     []float64 // Qᵀb
}

// newTridiagonal consumes a symmetric matrix, stored by rows.
func newTridiagonal(a, b []float64) *tridiagonal {
	n := len(b)
	t := &tridiagonal{diagonal: make([]float64, n), offDiagonal: make([]float64, n), b: slices.Clone(b)}
	scratch := make([]float64, n)
	for k := range n {
		v := a[k*n+k+1 : (k+1)*n]
		t.diagonal[k] = a[k*n+k]
		t.reflectors = append(t.reflectors, v)
		norm := math.Sqrt(kernel.Dot(v, v))
		if norm == 0 {
			continue
		}
		t.offDiagonal[k] = -math.Copysign(norm, v[0])
		v[0] -= t.offDiagonal[k]
		kernel.Centre(v, v, 1/math.Sqrt(norm*math.Abs(v[0])), 0)
		// With u = Av − ½(vᵀAv)v, reflecting both sides gives A − vuᵀ − uvᵀ.
		row := func(i int) []float64 { return a[(k+1+i)*n+k+1:][:len(v)] }
		u := scratch[:len(v)]
		for i := range u {
			u[i] = kernel.Dot(row(i), v)
		}
		kernel.AddScaled(u, v, -kernel.Dot(u, v)/2)
		for i := range u {
			kernel.AddScaled(row(i), u, -v[i])
			kernel.AddScaled(row(i), v, -u[i])
		}
		t.reflect(k, t.b)
	}
	return t
}

// reflect applies the k-th reflector, I − vvᵀ, to x.
func (t *tridiagonal) reflect(k int, x []float64) {
	kernel.AddScaled(x[k+1:], t.reflectors[k], -kernel.Dot(t.reflectors[k], x[k+1:]))
}

// solve sets x, by the LDLᵀ factors of T + λI, and returns the trace of A(A + λI)⁻¹.
func (t *tridiagonal) solve(x []float64, penalty float64) (trace float64) {
	pivots := make([]float64, len(x))
	growth := 0.0 // the derivative of the last pivot in λ; the trace of the inverse is Σ growth/pivot
	for k := range x {
		var factor float64
		x[k] = t.b[k]
		if k > 0 {
			factor = t.offDiagonal[k-1] / pivots[k-1]
			x[k] -= factor * x[k-1]
			pivots[k] = -factor * t.offDiagonal[k-1]
		}
		pivots[k] = max(pivots[k]+t.diagonal[k], 0) + penalty // A has no negative part but for rounding
		growth = 1 + factor*factor*growth
		trace += 1 - penalty*growth/pivots[k]
	}
	for k := range slices.Backward(x) {
		if k+1 < len(x) {
			x[k] -= t.offDiagonal[k] * x[k+1]
		}
		x[k] /= pivots[k]
	}
	for k := range slices.Backward(x) {
		t.reflect(k, x)
	}
	return trace
}
