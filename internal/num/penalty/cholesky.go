package penalty

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// factor solves with A + ridge·I on a set of columns. Along a path the set changes by a few at a time.
type factor interface {
	set() []int
	add(j int)
	remove(a int) // the a-th of those still in the set
	solve(b []float64)
	// cost returns the operations of a Newton step on so many columns, of which some must first be added.
	cost(columns, missing int) int
}

// cholesky is the factor for any form: L, where LLᵀ = A + ridge·I. Each change costs n² and not n³.
type cholesky struct {
	cross     func(i, j int) float64 // an element of A
	crossCost int                    // in operations
	diagonal  []float64
	ridge     float64

	columns []int
	rows    [][]float64 // of L, up to the diagonal
}

func (c *cholesky) set() []int { return c.columns }

func (c *cholesky) cost(columns, missing int) int {
	return columns * (missing + 2) * (columns/2 + c.crossCost + overhead)
}

func (c *cholesky) add(j int) {
	row := make([]float64, len(c.columns)+1)
	for a, i := range c.columns {
		row[a] = (c.cross(j, i) - kernel.Dot(row[:a], c.rows[a])) / c.rows[a][a]
	}
	// The nudge keeps dependent columns solvable; a step then runs along their null space until one drops out.
	nudge := 1e-11 * c.diagonal[j]
	row[len(c.columns)] = math.Sqrt(max(c.diagonal[j]+c.ridge-kernel.Dot(row, row), 0) + nudge)
	c.columns = append(c.columns, j)
	c.rows = append(c.rows, row)
}

// remove drops the a-th column. Each later row is then one too long, and Givens rotations fold that back.
func (c *cholesky) remove(a int) {
	c.columns = slices.Delete(c.columns, a, a+1)
	c.rows = slices.Delete(c.rows, a, a+1)
	type rotation struct{ cos, sin float64 }
	var rotations []rotation
	for i := a; i < len(c.rows); i++ {
		row := c.rows[i]
		carry := row[a]
		for k, r := range rotations {
			next := row[a+k+1]
			row[a+k] = r.cos*carry + r.sin*next
			carry = r.cos*next - r.sin*carry
		}
		norm := math.Hypot(carry, row[i+1])
		rotations = append(rotations, rotation{carry / norm, row[i+1] / norm})
		row[i] = norm
		c.rows[i] = row[:i+1]
	}
}

// solve replaces b by (LLᵀ)⁻¹b.
func (c *cholesky) solve(b []float64) {
	for i, row := range c.rows {
		b[i] = (b[i] - kernel.Dot(b[:i], row)) / row[i]
	}
	for i, row := range slices.Backward(c.rows) {
		b[i] /= row[i]
		kernel.AddScaled(b, row[:i], -b[i])
	}
}
