package rows

import (
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
)

// Totals holds the weighted sum of each column, for each level of an input.
type Totals struct {
	// Sums is by level, in the order of the levels' first rows.
	Sums [][]float64

	levels  *design.Dictionary
	width   int
	touched []int32 // the levels that have rows, in the order of their first
}

// Len returns the number of levels that have rows.
func (t *Totals) Len() int { return len(t.touched) }

// of returns the sums of a level, which start at 0.
func (t *Totals) of(level int32) []float64 {
	if missing := int(level) + 1 - len(t.Sums); missing > 0 {
		t.Sums = append(t.Sums, make([][]float64, missing)...)
	}
	if t.Sums[level] == nil {
		t.Sums[level] = make([]float64, t.width)
		t.touched = append(t.touched, level)
	}
	return t.Sums[level]
}

func (t *Totals) add(l *design.Layout, block *design.Rows, levels []int32) {
	for r, level := range levels {
		sums := t.of(level)
		for e := range l.Effects {
			if j := l.Column(e, block.Levels, r); j >= 0 {
				sums[j] += block.Weights[r] * block.Hi.Column(l.Effects[e].Column, block.N)[r]
			}
		}
	}
}

// take moves in the sums of a thread, which numbers the levels in its own way.
func (t *Totals) take(other *Totals) {
	for _, level := range other.touched {
		own := t.levels.Add(other.levels.Levels[level])
		kernel.AddScaled(t.of(own), other.Sums[level], 1)
		other.Sums[level] = nil
	}
	other.touched = other.touched[:0]
}
