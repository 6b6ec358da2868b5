package reml

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// Matrix is a square one, by rows.
type Matrix [][]float64

// NewMatrix returns n × n zeros.
func NewMatrix(n int) Matrix {
	if n == 0 {
		return nil
	}
	return slices.Collect(slices.Chunk(make([]float64, n*n), n))
}

// mirrored copies the lower triangle to the upper, and returns the matrix.
func (m Matrix) mirrored() Matrix {
	for i, row := range m {
		for j, value := range row[:i] {
			m[j][i] = value
		}
	}
	return m
}

// times returns the product of two matrices. It skips the zeros of the first.
func (m Matrix) times(other Matrix) Matrix {
	product := NewMatrix(len(m))
	const together = 16 // rows that stay in the cache while the other's pass by
	for from := 0; from < len(m); from += together {
		for k, row := range other {
			for i := from; i < min(from+together, len(m)); i++ {
				if m[i][k] != 0 {
					kernel.AddScaled(product[i], row, m[i][k])
				}
			}
		}
	}
	return product
}

// inner returns Σ aᵢⱼbᵢⱼ, which is the trace of the product if either is symmetric.
func (m Matrix) inner(other Matrix) (sum float64) {
	for i, row := range m {
		sum += kernel.Dot(row, other[i])
	}
	return sum
}

// cholesky is the factor L of a matrix LLᵀ. The zeros that start a row stay zeros, and cost nothing,
// so the levels of nested groups, which come first, are not cubic in their number.
type cholesky struct {
	lower  Matrix
	starts []int // of each row, past those zeros
}

// factorise consumes the lower triangle of a matrix. It returns nil unless that is positive definite.
func factorise(m Matrix) *cholesky {
	c := &cholesky{m, make([]int, len(m))}
	for i := range m {
		if !c.eliminate(i, 0) {
			return nil
		}
	}
	return c
}

// eliminate finds row i of the factor, and reports whether its pivot is above a floor.
// If it is not, the later rows are found as if that column were absent.
func (c *cholesky) eliminate(i int, floor float64) bool {
	row, start := c.lower[i], 0
	for start < i && row[start] == 0 {
		start++
	}
	c.starts[i] = start
	for j := start; j < i; j++ {
		from, other := max(start, c.starts[j]), c.lower[j]
		row[j] = (row[j] - kernel.Dot(row[from:j], other[from:j])) / other[j]
	}
	pivot := row[i] - kernel.Dot(row[start:i], row[start:i])
	if !(pivot > floor) {
		row[i] = math.Inf(1)
		return false
	}
	row[i] = math.Sqrt(pivot)
	return true
}

// Independent consumes a Gram matrix. It reports, for each column, whether the earlier ones leave more of its square than a floor.
func Independent(gram Matrix, floors []float64) []bool {
	c := &cholesky{gram, make([]int, len(gram))}
	kept := make([]bool, len(gram))
	for i, floor := range floors {
		kept[i] = c.eliminate(i, floor)
	}
	return kept
}

func (c *cholesky) logDeterminant() (sum float64) {
	for i, row := range c.lower {
		sum += 2 * math.Log(row[i])
	}
	return sum
}

// solve divides a vector by the matrix, in place.
func (c *cholesky) solve(x []float64) {
	for i, row := range c.lower {
		x[i] = (x[i] - kernel.Dot(row[c.starts[i]:i], x[c.starts[i]:i])) / row[i]
	}
	for i, row := range slices.Backward(c.lower) {
		x[i] /= row[i]
		kernel.AddScaled(x[c.starts[i]:i], row[c.starts[i]:i], -x[i])
	}
}

// inverse returns that of the matrix, by Takahashi's recurrence: LᵀV = L⁻¹ gives each row of V from the later ones.
func (c *cholesky) inverse() Matrix {
	n := len(c.lower)
	v := NewMatrix(n)
	for i, row := range slices.Backward(v) {
		pivot := c.lower[i][i]
		for k := i + 1; k < n; k++ {
			if i >= c.starts[k] {
				kernel.AddScaled(row[i+1:], v[k][i+1:], -c.lower[k][i]/pivot)
			}
		}
		diagonal := 1 / pivot
		for k := i + 1; k < n; k++ {
			diagonal -= c.lower[k][i] * row[k]
			v[k][i] = row[k]
		}
		row[i] = diagonal / pivot
	}
	return v
}
