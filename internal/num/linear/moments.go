package linear

import (
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Moments holds the sums of the products of the stable columns and the framed response, in double-double.
type Moments struct {
	Design *design.Design
	// Levels numbers each category's levels, in no set order.
	Levels []*design.Dictionary
	Rows   int64
	// LogWeights is Σ log weight, which the likelihood needs.
	LogWeights float64
	// Rough is true if any products were summed in float64.
	Rough bool
	// Deferral is for a thread's own moments, which only one Merger reads, by Move and then Finish.
	Deferral Deferral

	dense     dd.Matrix // the lower triangle, for the group with no categories
	crossings []*crossing
	// roughPart, if set, is the only rows that were summed in float64; see With.
	roughPart *Moments
}

// NewMoments returns the moments of no rows. Rows that are added must number
// their levels as the dictionaries do; nil gives the moments their own.
func NewMoments(d *design.Design, levels []*design.Dictionary) *Moments {
	for len(levels) < len(d.Categories) {
		levels = append(levels, design.NewDictionary())
	}
	width := kernel.RoundUp(d.Groups[0].Width, kernel.PanelUnit)
	m := &Moments{Design: d, Levels: levels, dense: dd.NewMatrix(width, width)}
	for left := 1; left < len(d.Groups); left++ {
		for right := range left + 1 {
			m.crossings = append(m.crossings, newCrossing(d, left, right))
		}
	}
	return m
}

// triangle returns row i of the dense moments, up to the diagonal.
func (m *Moments) triangle(i int) dd.Vector { return m.dense.Row(i).Slice(0, i+1) }

// Clone returns a copy of the moments, for a design of the same recipe.
func (m *Moments) Clone(d *design.Design) *Moments {
	clone := NewMoments(d, nil)
	clone.Merge(m)
	return clone
}

// With returns new moments of the rows of m and of more.
// If only m is rough, it is remembered apart, so that its rounding is measured against
// its own size. Measured against far larger rows, it could hide a whole column.
func (m *Moments) With(more *Moments) *Moments {
	sum := m.Clone(m.Design)
	sum.Merge(more)
	if more.Rough {
		return sum
	}
	sum.Rough = false
	sum.roughPart = m.roughPart
	if m.Rough {
		sum.roughPart = m
	}
	return sum
}

// Layout returns the columns that the levels seen so far give the model.
func (m *Moments) Layout() (*design.Layout, error) { return m.Design.Settle(m.Levels) }

// Weight returns the framed sum of the weights.
func (m *Moments) Weight() float64 { return m.dense.Hi[0] }

// TypicalWeight returns the geometric mean of the weights.
func (m *Moments) TypicalWeight() float64 { return math.Exp(m.LogWeights / float64(m.Rows)) }

// Recentre moves the column of a lone variable from one frame to another. The model
// has an intercept and no categories, and no other column uses that variable.
func (m *Moments) Recentre(column int, from, to design.Frame) {
	width := m.Design.Groups[0].Width
	at := func(i, j int) int { return max(i, j)*m.dense.Columns + min(i, j) }
	// The new column is 2^exponent·(old + offset·constant).
	offset := dd.Sum(from.Shift(), -to.Centre*from.Scale())
	exponent := to.Exponent - from.Exponent
	sum := m.dense.At(at(column, 0))
	for j := range width {
		m.dense.Add(at(column, j), offset.Mul(m.dense.At(at(0, j))))
	}
	// Σ(z + a)² = Σz² + a·Σ(z + a) + a·Σz, and the loop added the second term.
	m.dense.Add(at(column, column), offset.Mul(sum))
	m.dense.Set(at(column, column), m.dense.At(at(column, column)).Ldexp(exponent))
	for j := range width {
		m.dense.Set(at(column, j), m.dense.At(at(column, j)).Ldexp(exponent))
	}
}
