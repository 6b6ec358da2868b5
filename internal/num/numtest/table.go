// Package numtest gives the tests of the solvers seeded tables, and answers to
// compare with. The answers come from the textbook formulas, in 400-bit arithmetic.
package numtest

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// Table is columns, by name. The response is y, and the weights are w.
type Table struct {
	Rows    int
	Numbers map[string][]float64
	Levels  map[string][]string
}

// Random returns a table in which y depends on x, z, g and id, with noise.
//
//	x    about 50 ± 3, so that its powers are nearly dependent
//	z    about 0 ± 1
//	u    about 0 ± 1, and unrelated to y
//	w    from 1 to 9
//	g    3 levels
//	h    4 levels, unrelated to y
//	id   70 levels, enough to be solved as a block
//	odd  1 for every other id, and otherwise 0
func Random(seed uint64, rows int) Table {
	rng := rand.New(rand.NewPCG(seed, 1))
	t := Table{Rows: rows, Numbers: map[string][]float64{}, Levels: map[string][]string{}}
	number := func(name string, value float64) float64 {
		t.Numbers[name] = append(t.Numbers[name], value)
		return value
	}
	level := func(name string, k int) int {
		t.Levels[name] = append(t.Levels[name], fmt.Sprintf("%s%02d", name, k))
		return k
	}
	for r := range rows {
		x := number("x", 50+3*rng.NormFloat64())
		z := number("z", rng.NormFloat64())
		g := level("g", rng.IntN(3))
		id := level("id", r*11%70)
		level("h", rng.IntN(4))
		number("u", rng.NormFloat64())
		number("w", 1+8*rng.Float64())
		number("odd", float64(id%2))
		number("y", x*x/10+20*z+float64(10*g+5*(id%7))+4*rng.NormFloat64())
	}
	return t
}

// Derive sets a column of numbers, from each row's position.
func (t Table) Derive(name string, value func(row int) float64) {
	column := make([]float64, t.Rows)
	for r := range column {
		column[r] = value(r)
	}
	t.Numbers[name] = column
}

// Coarsen rounds every number to a sixteenth, so that float64 holds the product of a few exactly.
func (t Table) Coarsen() {
	for name, column := range t.Numbers {
		t.Derive(name, func(r int) float64 { return math.Round(16*column[r]) / 16 })
	}
}

// where returns some of the rows.
func (t Table) where(keep func(row int) bool) Table {
	part := Table{Numbers: map[string][]float64{}, Levels: map[string][]string{}}
	for r := range t.Rows {
		if !keep(r) {
			continue
		}
		part.Rows++
		for name, column := range t.Numbers {
			part.Numbers[name] = append(part.Numbers[name], column[r])
		}
		for name, column := range t.Levels {
			part.Levels[name] = append(part.Levels[name], column[r])
		}
	}
	return part
}
