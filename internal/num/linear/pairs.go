package linear

import (
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
)

// pairTable sums the weights of rows by their levels in one or two small categories, in float64. It stands
// in for a crossing of ones over many blocks, at one addition a row. The levels must be settled.
type pairTable struct {
	first, second int // the categories, which may be the same
	width         int // the levels of the second, or 0 if it is the same
	sums          []float64
	cells         []int32 // by sum: the crossing's cell plus 1, or 0 until it has one
}

// mostPairs keeps a table within the fastest cache.
const mostPairs = 4096

// newPairTable returns nil unless the crossing suits one.
func newPairTable(c *crossing, levels []*design.Dictionary) *pairTable {
	if !c.ofOnes || len(c.categories) > 2 {
		return nil
	}
	t := &pairTable{first: c.categories[0], second: c.categories[len(c.categories)-1]}
	if t.first != t.second {
		t.width = len(levels[t.second].Levels)
	}
	size := len(levels[t.first].Levels) * max(t.width, 1)
	if size > mostPairs {
		return nil
	}
	t.sums, t.cells = make([]float64, size), make([]int32, size)
	return t
}

func (t *pairTable) add(levels [][]int32, weights []float64) {
	sums, width := t.sums, t.width
	first, second := levels[t.first][:len(weights)], levels[t.second][:len(weights)]
	for r, weight := range weights {
		sums[int(first[r])*width+int(second[r])] += weight
	}
}

// move empties the table into its crossing.
func (t *pairTable) move(c *crossing) {
	for i, sum := range t.sums {
		if sum == 0 {
			continue
		}
		if t.cells[i] == 0 {
			t.cells[i] = t.locate(c, i) + 1
		}
		cell := int(t.cells[i] - 1)
		c.used[cell] = true
		c.sums.Add(cell*c.stride, dd.Of(sum))
	}
	clear(t.sums)
}

// locate returns the crossing's cell for one of the table's sums.
func (t *pairTable) locate(c *crossing, i int) int32 {
	levels := make([][]int32, len(c.levels))
	levels[t.second] = []int32{int32(i)}
	if t.width > 0 {
		levels[t.first], levels[t.second] = []int32{int32(i / t.width)}, []int32{int32(i % t.width)}
	}
	return c.locate(levels, 1, nil)[0]
}

// Defer lets the adder hold back some rough sums of weighted rows until Flush.
// It then adds only to these moments, whose levels are settled.
func (a *Adder) Defer(m *Moments) {
	for _, c := range m.crossings {
		a.tables = append(a.tables, newPairTable(c, m.Levels))
	}
}

// Flush adds what was held back.
func (a *Adder) Flush(m *Moments) {
	for k, t := range a.tables {
		if t != nil && m.Rough {
			t.move(m.crossings[k])
		}
	}
}
