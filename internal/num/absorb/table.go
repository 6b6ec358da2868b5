package absorb

import (
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// lanes is the number of columns that are solved side by side, so that they share each wait for memory.
const lanes = 4

// quad is a value for each lane.
type quad = kernel.Quad

// Table holds a value for each column and each level: sums until they are solved, and then effects.
type Table struct {
	pattern *Pattern
	groups  [][]quad  // by every four columns, and then by level
	squares []float64 // Σ weight·column², against which a solve measures its error
}

// NewTable returns zeros for so many columns.
func (p *Pattern) NewTable(columns int) *Table {
	t := &Table{pattern: p, squares: make([]float64, kernel.RoundUp(columns, lanes))}
	for range len(t.squares) / lanes {
		t.groups = append(t.groups, make([]quad, p.levels()))
	}
	return t
}

// group returns four columns of a panel. A panel has room for a multiple of four, and what the extra ones hold must be finite.
func group(columns kernel.Panel, g, rows int) (a, b, c, d []float64) {
	j := g * lanes
	return columns.Column(j, rows), columns.Column(j+1, rows), columns.Column(j+2, rows), columns.Column(j+3, rows)
}

// Add adds some rows to the sums. The weights may be nil. Any further columns of the panel, up to a multiple of four, are 0.
func (t *Table) Add(levels [][]int32, weights []float64, columns kernel.Panel) {
	n := len(levels[0])
	if weights == nil {
		weights = ones[:n]
	}
	for g, all := range t.groups {
		a, b, c, d := group(columns, g, n)
		for category, own := range levels {
			sums := all[t.pattern.starts[category]:]
			for r, level := range own {
				sums[level] = sums[level].Plus(quad{A: a[r], B: b[r], C: c[r], D: d[r]}.Scaled(weights[r]))
			}
		}
		squares := kernel.QuadOf([lanes]float64(t.squares[g*lanes:]))
		for r, weight := range weights {
			x := quad{A: a[r], B: b[r], C: c[r], D: d[r]}
			squares = squares.Plus(x.Times(x).Scaled(weight))
		}
		*(*[lanes]float64)(t.squares[g*lanes:]) = squares.Array()
	}
}

// Squares returns Σ weight·column² over the rows that were added.
func (t *Table) Squares(column int) float64 { return t.squares[column] }

// Total returns Σ weight·column, while the table holds sums.
func (t *Table) Total(column int) (total float64) {
	smallest := slices.Index(t.pattern.sizes, slices.Min(t.pattern.sizes))
	for _, sum := range byCategory(t.pattern, t.groups[column/lanes])[smallest] {
		total += sum.Array()[column%lanes]
	}
	return total
}

// Subtract takes each row's effects from its columns.
func (t *Table) Subtract(levels [][]int32, columns kernel.Panel) {
	const run = 64 // rows whose effects are fetched together, so that the waits for memory overlap
	n := len(levels[0])
	for g, all := range t.groups {
		a, b, c, d := group(columns, g, n)
		for from := 0; from < n; from += run {
			var room [run]quad
			sums := room[:min(run, n-from)]
			largest := all[t.pattern.rest:]
			for r, level := range levels[t.pattern.largest][from:][:len(sums)] {
				sums[r] = largest[level]
			}
			for _, category := range t.pattern.others {
				effects := all[t.pattern.starts[category]:]
				for r, level := range levels[category][from:][:len(sums)] {
					sums[r] = sums[r].Plus(effects[level])
				}
			}
			for r, sum := range sums {
				a[from+r] -= sum.A
				b[from+r] -= sum.B
				c[from+r] -= sum.C
				d[from+r] -= sum.D
			}
		}
	}
}

// Merge adds the values of another table of as many columns.
func (t *Table) Merge(other *Table) {
	for g, all := range t.groups {
		for place, value := range other.groups[g] {
			all[place] = all[place].Plus(value)
		}
	}
}

// Combine returns, by category and level, the sum of the columns times some multiples.
func (t *Table) Combine(multiples []float64) [][]float64 {
	sums := make([]float64, t.pattern.levels())
	for g, all := range t.groups {
		var own [lanes]float64
		copy(own[:], multiples[g*lanes:])
		for place, value := range all {
			product := value.Times(kernel.QuadOf(own))
			sums[place] += product.A + product.B + product.C + product.D
		}
	}
	return byCategory(t.pattern, sums)
}
