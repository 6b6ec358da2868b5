package linear

import (
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Merger merges one Moments into another, again and again. It remembers which
// levels and cells correspond, so a merge costs only as much as there is to add.
type Merger struct {
	from, to *Moments
	levels   [][]int32 // by category
	cells    [][]int32 // by crossing
}

// NewMerger returns a merger of moments with the same design and frames.
func NewMerger(from, to *Moments) *Merger {
	return &Merger{from, to, make([][]int32, len(from.Levels)), make([][]int32, len(from.crossings))}
}

// Merge adds the other's rows. Both have the same design and frames.
func (m *Moments) Merge(other *Moments) { NewMerger(other, m).add() }

// Move adds the rows of the first moments to the second, and empties the first.
func (m *Merger) Move() {
	m.add()
	m.moveTables()
	m.from.Clear()
}

// Clear forgets the rows, and keeps the levels.
func (m *Moments) Clear() {
	m.Rows = 0
	m.LogWeights = 0
	m.Rough = false
	m.dense.Clear()
	for _, c := range m.crossings {
		for cell, used := range c.used {
			if used {
				c.cell(cell).Clear()
			}
		}
		clear(c.used)
	}
}

func (m *Merger) add() {
	from, to := m.from, m.to
	to.Rows += from.Rows
	to.LogWeights += from.LogWeights
	to.Rough = to.Rough || from.Rough
	for i := range to.Design.Groups[0].Width {
		kernel.AddScaledDD(to.triangle(i), from.triangle(i), dd.Of(1))
	}
	for c, dictionary := range from.Levels {
		m.levels[c] = to.Levels[c].Include(dictionary, m.levels[c])
	}
	for k, c := range from.crossings {
		known := len(m.cells[k])
		levels := c.renumber(known, func(category int, old int32) int32 { return m.levels[category][old] })
		m.cells[k] = append(m.cells[k], to.crossings[k].locate(levels, c.cells-known, nil)...)
		for cell, used := range c.used {
			if used {
				to.crossings[k].add(int(m.cells[k][cell]), c, cell)
			}
		}
	}
}
