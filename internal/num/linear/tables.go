package linear

import (
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Deferral says which sums some moments may hold back in tables, until their [Merger] has finished.
type Deferral int

// The deferrals. Each includes those before it.
const (
	DeferNothing Deferral = iota
	// DeferCounts is for counts of rows. They are exact, so it does not matter which levels a thread has seen.
	DeferCounts
	// DeferRough is for all sums in float64. The levels must be settled.
	DeferRough
)

// cellTable stands in for a crossing of one or two small categories. It has a place for
// every cell, so a row needs no search, and it adds in float64 until it has some rows for each.
type cellTable struct {
	first, second int // the categories, which may be the same
	height, width int // their levels; the width is 1 if they are the same
	size          int // of a cell's sums

	recent  dd.Vector // of the last rows; its low parts stay 0
	rows    int       // in those
	earlier dd.Vector
}

const (
	// mostCells keeps a table of single sums within the fastest cache, and mostSums keeps any within the next.
	mostCells, mostSums = 4096, 1 << 16
	// rowsPerCell is as long a sum as one lane of a vector forms.
	rowsPerCell = 64
)

// tableFor returns the table that some rows of a crossing go to, or nil if they go to the crossing itself.
func (m *Moments) tableFor(c *crossing, rows *design.Rows) *cellTable {
	counts := c.ofOnes && rows.Weights == nil
	rough := rows.Lo.Data == nil
	if allowed := counts && m.Deferral >= DeferCounts || rough && m.Deferral >= DeferRough; !allowed || len(c.categories) > 2 {
		return nil
	}
	t := cellTable{first: c.categories[0], second: c.categories[len(c.categories)-1], width: 1, size: 1}
	t.height = len(m.Levels[t.first].Levels)
	if t.first != t.second {
		t.width = len(m.Levels[t.second].Levels)
	}
	if !c.ofOnes {
		t.size = c.height * c.stride
	}
	const cellsPerRow = 128 // so that a short table does not pay for a large one
	if cells := t.cells(); cells > min(mostCells, cellsPerRow*rows.N) || cells*t.size > mostSums {
		return nil
	}
	if c.table == nil || c.table.height != t.height || c.table.width != t.width {
		c.table = t.succeeding(c.table)
	}
	return c.table
}

// succeeding returns a table of the same shape. It has the sums of one with fewer levels, which may be nil.
func (t cellTable) succeeding(old *cellTable) *cellTable {
	t.recent, t.earlier = dd.NewVector(t.cells()*t.size), dd.NewVector(t.cells()*t.size)
	for level := 0; old != nil && level < old.height; level++ {
		length := old.width * t.size
		from, to := level*length, level*t.width*t.size
		copy(t.recent.Hi[to:], old.recent.Hi[from:][:length])
		copy(t.earlier.Hi[to:], old.earlier.Hi[from:][:length]) // only counts meet new levels, and they have no low parts
	}
	return &t
}

func (t *cellTable) cells() int { return t.height * t.width }

// addWeights adds each row's weight to its cell, which has one sum.
func (t *cellTable) addWeights(levels [][]int32, weights []float64) {
	sums, width := t.recent.Hi, t.width
	first, second := levels[t.first][:len(weights)], levels[t.second][:len(weights)]
	if t.first == t.second {
		width = 0
	}
	for r, weight := range weights {
		sums[int(first[r])*width+int(second[r])] += weight
	}
}

// locate returns the cell of each of n rows. It may use the scratch.
func (t *cellTable) locate(levels [][]int32, n int, scratch *[]int32) []int32 {
	first, second := levels[t.first][:n], levels[t.second][:n]
	if t.first == t.second {
		return first
	}
	cells := slices.Grow((*scratch)[:0], n)[:n]
	for r := range cells {
		cells[r] = first[r]*int32(t.width) + second[r]
	}
	*scratch = cells
	return cells
}

// count notes that so many rows were added, and ends the sums in float64 if they have grown long.
func (t *cellTable) count(rows int) {
	t.rows += rows
	if t.rows >= rowsPerCell*t.cells() {
		t.fold()
	}
}

// fold adds the recent sums to the earlier ones.
func (t *cellTable) fold() {
	kernel.AddScaledDD(t.earlier, t.recent, dd.Of(1))
	clear(t.recent.Hi)
	t.rows = 0
}

// pool moves the sums to a table of the same levels, and returns that. It makes one in place of nil.
func (t *cellTable) pool(to *cellTable) *cellTable {
	if to == nil {
		to = t.succeeding(nil)
	}
	kernel.AddScaledDD(to.earlier, t.earlier, dd.Of(1))
	t.earlier.Clear()
	return to
}

// addTo adds the first so many of each cell's earlier sums to a crossing. The numbers are its levels, by category and own level.
func (t *cellTable) addTo(c *crossing, count int, numbers [][]int32) {
	var cells []int
	levels := make([][]int32, len(numbers))
	for cell := range t.cells() {
		if !slices.ContainsFunc(t.earlier.Hi[cell*t.size:][:count], func(sum float64) bool { return sum != 0 }) {
			continue
		}
		cells = append(cells, cell)
		levels[t.first] = append(levels[t.first], numbers[t.first][cell/t.width])
		if t.first != t.second {
			levels[t.second] = append(levels[t.second], numbers[t.second][cell%t.width])
		}
	}
	for k, target := range c.locate(levels, len(cells), nil) {
		sums := c.cell(int(target))
		for i := range count {
			sums.Add(i, t.earlier.At(cells[k]*t.size+i))
		}
	}
}

// Finish adds what the tables have held back of the rows that were moved. No thread may still be adding or moving.
func (m *Merger) Finish() {
	holder := m.from
	if m.from.Deferral == DeferRough {
		holder = m.to
	}
	for k, c := range holder.crossings {
		if c.table == nil || len(m.levels[c.table.first]) == 0 { // the pool is left to a merger that has moved
			continue
		}
		c.table.addTo(m.to.crossings[k], c.table.size, m.levels)
		c.table = nil
	}
}

// moveTables takes the sums in the tables as moved. Counts stay where they are, since they add up the same in any order.
func (m *Merger) moveTables() {
	for k, c := range m.from.crossings {
		if c.table == nil {
			continue
		}
		c.table.fold()
		if m.from.Deferral == DeferRough {
			m.to.crossings[k].table = c.table.pool(m.to.crossings[k].table)
		}
	}
}
