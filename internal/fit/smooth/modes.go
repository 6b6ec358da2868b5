package smooth

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/regress/regress/internal/basis"
	"github.com/regress/regress/internal/design"
)

// mode is a function that a smooth can take: some weights on its effects. A smooth's modes are
// orthogonal as vectors, and their second derivatives are orthogonal as functions, so its penalties are diagonal.
type mode struct {
	weights []float64
	// roughness is ∫f″², along each of the smooth's numbers.
	roughness [2]float64
	// flat says, for each of them, that the mode does not change along it.
	flat [2]bool
}

// marginModes returns those of one basis. The first is the constant 1.
func marginModes(b *design.Basis) []mode {
	knots := b.State
	from, to := 0, len(knots) // the columns that are in use, but for tails
	pieces := [2]int{2, len(knots) + 1}
	switch {
	case b.Spline.Period > 0:
		to, pieces = b.Count, [2]int{1, b.Count + 1}
	case hasTails(b):
		from, to = 1, to+1
	}
	free := [][]float64{slices.Repeat([]float64{1}, to-from)}
	if b.Spline.Period == 0 && len(knots) > 1 {
		free = append(free, straightLine(knots))
	}
	var modes []mode
	add := func(weights []float64, roughness float64) {
		own := mode{weights: make([]float64, b.Columns), roughness: [2]float64{roughness}, flat: [2]bool{modes == nil, true}}
		copy(own.weights[from:], weights)
		modes = append(modes, own)
	}
	for _, weights := range free {
		add(weights, 0)
	}
	if distinctValues(b) == 1 {
		return modes
	}
	curvature := mat.NewDense(2*(pieces[1]-pieces[0]), to-from, nil)
	for i, row := range b.Spline.Curvature(pieces[0], pieces[1]) {
		curvature.SetRow(i, row[from:to])
	}
	wiggles, roughness := principalAxes(curvature, free)
	for k, weights := range wiggles {
		add(weights, roughness[k])
	}
	if hasTails(b) && wiggles != nil {
		for _, column := range []int{0, to} { // each is scaled to be as rough as the smoothest wiggle
			add(nil, roughness[0])
			modes[len(modes)-1].weights[column] = math.Sqrt(roughness[0] * basis.Reach)
		}
	}
	return modes
}

func hasTails(b *design.Basis) bool { return b.Columns > b.Count }

// distinctValues returns how many the basis saw, up to its count.
func distinctValues(b *design.Basis) int {
	if b.Spline.Period > 0 {
		return int(b.State[1])
	}
	return len(b.State)
}

// straightLine returns the weights of the natural B-splines that make one, which are the means of three knots (Greville).
// They are centred, and have a length of 1.
func straightLine(knots []float64) []float64 {
	last := len(knots) - 1
	weights := make([]float64, len(knots))
	for k := range weights {
		for _, j := range []int{max(k-1, 0), k, min(k+1, last)} {
			weights[k] += (knots[j] - knots[0]) / (knots[last] - knots[0])
		}
	}
	floats.AddConst(-floats.Sum(weights)/float64(len(weights)), weights)
	floats.Scale(1/floats.Norm(weights, 2), weights)
	return weights
}

// principalAxes returns the right singular vectors of a matrix that are orthogonal to its known null vectors,
// with the squares of their values, from the least. Those squares span too many powers of ten to be found as eigenvalues.
func principalAxes(m *mat.Dense, nulls [][]float64) (axes [][]float64, squares []float64) {
	_, n := m.Dims()
	if n == len(nulls) {
		return nil, nil
	}
	var qr mat.QR
	qr.Factorize(mat.NewDense(len(nulls), n, slices.Concat(nulls...)).T())
	var q, restricted, v, vectors mat.Dense
	qr.QTo(&q)
	others := q.Slice(0, n, len(nulls), n)
	restricted.Mul(m, others)
	var svd mat.SVD
	if !svd.Factorize(&restricted, mat.SVDThinV) {
		return nil, nil
	}
	svd.VTo(&v)
	vectors.Mul(others, &v)
	values := svd.Values(nil)
	for k, value := range slices.Backward(values) {
		axes = append(axes, mat.Col(nil, k, &vectors))
		squares = append(squares, math.Pow(max(value, 1e-15*values[0]), 2))
	}
	return axes, squares
}

// modesOf returns those of a smooth: for a surface, the products of its margins'. The first is the constant.
func modesOf(l *design.Layout, s *design.Smooth) []mode {
	first := marginModes(&l.Bases[s.Bases[0]])
	if len(s.Bases) == 1 {
		return first
	}
	var modes []mode
	for _, b := range marginModes(&l.Bases[s.Bases[1]]) {
		for _, a := range first {
			product := mode{roughness: [2]float64{a.roughness[0], b.roughness[0]}, flat: [2]bool{a.flat[0], b.flat[0]}}
			for _, weight := range b.weights {
				product.weights = append(product.weights, floats.ScaleTo(make([]float64, len(a.weights)), weight, a.weights)...)
			}
			floats.Scale(1/floats.Norm(product.weights, 2), product.weights)
			modes = append(modes, product)
		}
	}
	return modes
}

// penaltiesOf returns the diagonals of a smooth's penalties, but for any that would be 0.
//
// Each number has ∫f″². With those alone, a large basis follows the noise in a gentle curve more than a small one
// does, so another grows as the eighth power of a mode's frequency, and lets REML end the basis early. The last
// is like a thin plate's twist: it acts only where a surface is more than a sum of two curves.
func penaltiesOf(modes []mode) (penalties [][]float64) {
	least := [2]float64{math.Inf(1), math.Inf(1)}
	for _, m := range modes {
		for axis, roughness := range m.roughness {
			if roughness > 0 {
				least[axis] = min(least[axis], roughness)
			}
		}
	}
	penalties = make([][]float64, 4)
	for _, m := range modes {
		a, b := m.squaredFrequency(0, least[0]), m.squaredFrequency(1, least[1])
		if m.free() {
			a, b = 0, 0
		}
		for k, weight := range []float64{m.roughness[0], m.roughness[1], math.Pow(a+b, 4), a * b} {
			penalties[k] = append(penalties[k], weight)
		}
	}
	return slices.DeleteFunc(penalties, func(weights []float64) bool { return floats.Sum(weights) == 0 })
}

// free reports whether no penalty acts on the mode: it is straight along each number.
func (m *mode) free() bool { return m.roughness == [2]float64{} }

// squaredFrequency returns that along a number, as a multiple of the smoothest wiggle's, which has the least roughness.
func (m *mode) squaredFrequency(axis int, least float64) float64 {
	switch {
	case m.flat[axis]:
		return 0
	case m.roughness[axis] == 0:
		return 0.25 // a line has about that share of the wiggle's ∫f′²
	}
	return math.Sqrt(m.roughness[axis] / least)
}
