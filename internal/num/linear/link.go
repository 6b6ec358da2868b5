package linear

import (
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Link merges one Moments into another, again and again. It remembers which
// levels and cells correspond, so a merge costs only as much as there is to add.
type Link struct {
	from, to *Moments
	levels   [][]int32 // by category
	cells    [][]int32 // by crossing
}

// NewLink returns a link between moments with the same design and frames.
func NewLink(from, to *Moments) *Link {
	return &Link{from, to, make([][]int32, len(from.Levels)), make([][]int32, len(from.crossings))}
}

// Merge adds the other's rows. Both have the same design and frames.
func (m *Moments) Merge(other *Moments) { NewLink(other, m).add() }

// Move adds the rows of the first moments to the second, and empties the first.
func (l *Link) Move() {
	l.add()
	l.from.Clear()
}

// Clear forgets the rows, and keeps the levels.
func (m *Moments) Clear() {
	m.Rows, m.LogWeights, m.Rough = 0, 0, false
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

func (l *Link) add() {
	from, to := l.from, l.to
	to.Rows, to.LogWeights, to.Rough = to.Rows+from.Rows, to.LogWeights+from.LogWeights, to.Rough || from.Rough
	for i := range to.Design.Groups[0].Width {
		kernel.AddScaledDD(to.triangle(i), from.triangle(i), dd.Of(1))
	}
	for c, dictionary := range from.Levels {
		for _, level := range dictionary.Levels[len(l.levels[c]):] {
			l.levels[c] = append(l.levels[c], to.Levels[c].Add(level))
		}
	}
	for k, c := range from.crossings {
		known := len(l.cells[k])
		levels := c.renumber(known, func(category int, old int32) int32 { return l.levels[category][old] })
		l.cells[k] = append(l.cells[k], to.crossings[k].locate(levels, c.cells-known, nil)...)
		for cell, used := range c.used {
			if target := int(l.cells[k][cell]); used {
				to.crossings[k].add(target, c, cell)
			}
		}
	}
}
