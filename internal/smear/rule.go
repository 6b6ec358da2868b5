package smear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
)

const (
	// mostPoints is the size of a Gauss rule, which is exact for polynomials of degree 63.
	mostPoints = 32
	// mostWaiting points are gathered before they are compressed.
	mostWaiting = 4096
)

// Rule is a distribution, as some points and their weights.
type Rule struct {
	Points  []float64 `json:"points"`
	Weights []float64 `json:"weights"`
}

func (r *Rule) add(point, weight float64) {
	r.Points, r.Weights = append(r.Points, point), append(r.Weights, weight)
	if len(r.Points) == mostWaiting {
		r.compress()
	}
}

// finish leaves a few points, whose weights add up to 1.
func (r *Rule) finish() {
	r.compress()
	floats.Scale(1/floats.Sum(r.Weights), r.Weights)
}

// mean returns that of a function of the points.
func (r *Rule) mean(f func(float64) float64) (sum float64) {
	for k, point := range r.Points {
		sum += r.Weights[k] * f(point)
	}
	return sum
}

// compress replaces the points with their Gauss rule, which lies among them and has the same moments.
// Its points are the eigenvalues of the Jacobi matrix (Golub and Welsch, 1969).
func (r *Rule) compress() {
	if len(r.Points) <= mostPoints {
		return
	}
	low, high := slices.Min(r.Points), slices.Max(r.Points)
	centre, reach := low/2+high/2, high/2-low/2
	total := floats.Sum(r.Weights)
	if reach == 0 {
		*r = Rule{[]float64{low}, []float64{total}}
		return
	}
	for k := range r.Points {
		r.Points[k] = (r.Points[k] - centre) / reach
		r.Weights[k] = math.Sqrt(r.Weights[k] / total)
	}
	diagonal, beside := lanczos(r.Points, r.Weights)
	n := len(diagonal)
	vectors := make([]float64, n*n)
	gonum.Implementation{}.Dsteqr(lapack.EVTridiag, n, diagonal, beside, vectors, n, make([]float64, 2*n))
	r.Points, r.Weights = r.Points[:n], r.Weights[:n]
	for k, eigenvalue := range diagonal {
		r.Points[k] = centre + reach*eigenvalue
		r.Weights[k] = total * vectors[k] * vectors[k]
	}
}

// lanczos returns the Jacobi matrix of points within ±1. It consumes q, the roots of their weights.
func lanczos(points, q []float64) (diagonal, beside []float64) {
	previous := make([]float64, len(q))
	var alpha, beta float64
	for {
		alpha = 0
		for k, point := range points {
			previous[k] = point*q[k] - beta*previous[k]
			alpha += previous[k] * q[k]
		}
		floats.AddScaled(previous, -alpha, q)
		beta = math.Sqrt(floats.Dot(previous, previous))
		diagonal = append(diagonal, alpha)
		if len(diagonal) == mostPoints || beta < 1e-10 { // there are no more distinct points
			return diagonal, beside
		}
		beside = append(beside, beta)
		floats.Scale(1/beta, previous)
		previous, q = q, previous
	}
}
