package dd

import "slices"

// Vector holds Floats with their two parts apart, as SIMD code wants them.
type Vector struct{ Hi, Lo []float64 }

// NewVector returns n zeros.
func NewVector(n int) Vector {
	both := make([]float64, 2*n)
	return Vector{both[:n:n], both[n:]}
}

// Len returns the number of elements.
func (v Vector) Len() int { return len(v.Hi) }

// At returns element i.
func (v Vector) At(i int) Float { return Float{v.Hi[i], v.Lo[i]} }

// Set stores x as element i.
func (v Vector) Set(i int, x Float) { v.Hi[i], v.Lo[i] = x.Hi, x.Lo }

// Add adds x to element i.
func (v Vector) Add(i int, x Float) {
	hi, lo := &v.Hi[i], &v.Lo[i] // At and Set would each copy v
	sum := Float{*hi, *lo}.Add(x)
	*hi, *lo = sum.Hi, sum.Lo
}

// Slice returns a view of elements from to to−1.
func (v Vector) Slice(from, to int) Vector { return Vector{v.Hi[from:to], v.Lo[from:to]} }

// Grow returns v with n zeros appended.
func (v Vector) Grow(n int) Vector {
	if length := v.Len() + n; length > cap(v.Hi) { // append's small steps would copy a long vector many times
		v = Vector{slices.Grow(v.Hi, length), slices.Grow(v.Lo, length)}
	}
	return Vector{append(v.Hi, make([]float64, n)...), append(v.Lo, make([]float64, n)...)}
}

// Clone returns a copy of v.
func (v Vector) Clone() Vector {
	c := NewVector(v.Len())
	copy(c.Hi, v.Hi)
	copy(c.Lo, v.Lo)
	return c
}

// Clear sets every element to zero.
func (v Vector) Clear() {
	clear(v.Hi)
	clear(v.Lo)
}

// Matrix is a matrix of Floats, stored by rows.
type Matrix struct {
	Vector
	Columns int
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, columns int) Matrix { return Matrix{NewVector(rows * columns), columns} }

// Row returns a view of row i.
func (m Matrix) Row(i int) Vector { return m.Slice(i*m.Columns, (i+1)*m.Columns) }
