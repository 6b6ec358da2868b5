package numtest

import (
	"math/big"
	"slices"
)

// Real is a number of 400 bits.
type Real struct{ value *big.Float }

func newFloat() *big.Float { return new(big.Float).SetPrec(400) }

// Of returns x as a Real.
func Of(x float64) Real { return Real{newFloat().SetFloat64(x)} }

// Add returns a + b.
func (a Real) Add(b Real) Real { return Real{newFloat().Add(a.value, b.value)} }

// Sub returns a − b.
func (a Real) Sub(b Real) Real { return Real{newFloat().Sub(a.value, b.value)} }

// Mul returns a·b.
func (a Real) Mul(b Real) Real { return Real{newFloat().Mul(a.value, b.value)} }

// Div returns a/b.
func (a Real) Div(b Real) Real { return Real{newFloat().Quo(a.value, b.value)} }

// Float returns the nearest float64.
func (a Real) Float() float64 {
	x, _ := a.value.Float64()
	return x
}

func (a Real) isZero() bool { return a.value.Sign() == 0 }

// Vector is a list of Reals.
type Vector []Real

// VectorOf returns x as a Vector.
func VectorOf(x []float64) (v Vector) {
	for _, value := range x {
		v = append(v, Of(value))
	}
	return v
}

// Zeros returns n zeros.
func Zeros(n int) Vector { return slices.Repeat(Vector{Of(0)}, n) }

// Floats returns the nearest float64 values.
func (v Vector) Floats() (x []float64) {
	for _, value := range v {
		x = append(x, value.Float())
	}
	return x
}

// Dot returns Σ v·x.
func (v Vector) Dot(x Vector) Real {
	sum := Of(0)
	for i := range v {
		if !v[i].isZero() && !x[i].isZero() {
			sum = sum.Add(v[i].Mul(x[i]))
		}
	}
	return sum
}

// AddScaled adds a·x to v.
func (v Vector) AddScaled(x Vector, a Real) {
	if a.isZero() {
		return
	}
	for i := range v {
		if !x[i].isZero() {
			v[i] = v[i].Add(a.Mul(x[i]))
		}
	}
}

// Matrix is a list of rows.
type Matrix []Vector

// Times returns m·x.
func (m Matrix) Times(x Vector) (product Vector) {
	for _, row := range m {
		product = append(product, row.Dot(x))
	}
	return product
}

// Gram returns Σ weight·x·xᵀ over the rows x.
func (m Matrix) Gram(weights Vector) Matrix {
	gram := make(Matrix, len(m[0]))
	for i := range gram {
		gram[i] = Zeros(len(gram))
		for r, x := range m {
			if !x[i].isZero() {
				gram[i].AddScaled(x, weights[r].Mul(x[i]))
			}
		}
	}
	return gram
}

// sparsestFirst returns the positions of the rows, in order of how many of their elements are not 0.
func (m Matrix) sparsestFirst() (order []int) {
	counts := make([]int, len(m))
	for i, row := range m {
		order = append(order, i)
		counts[i] = len(slices.DeleteFunc(slices.Clone(row), Real.isZero))
	}
	slices.SortStableFunc(order, func(a, b int) int { return counts[a] - counts[b] })
	return order
}

// Inverse inverts a positive definite matrix, by Gauss–Jordan elimination. It
// takes the sparsest rows first, which makes the levels of a category cheap.
func (m Matrix) Inverse() Matrix {
	n := len(m)
	rows := make(Matrix, n) // m, and beside it the identity
	for i := range rows {
		rows[i] = slices.Concat(m[i], Zeros(n))
		rows[i][n+i] = Of(1)
	}
	for _, k := range m.sparsestFirst() {
		pivot := Zeros(2 * n)
		pivot.AddScaled(rows[k], Of(1).Div(rows[k][k]))
		pivot[k] = Of(1)
		for _, row := range rows {
			row.AddScaled(pivot, Of(0).Sub(row[k]))
		}
		rows[k] = pivot
	}
	for i := range rows {
		rows[i] = rows[i][n:]
	}
	return rows
}
