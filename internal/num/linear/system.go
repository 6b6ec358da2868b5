package linear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// System is the normal equations: moments laid out by a model's columns, and then its response.
type System struct {
	Layout *design.Layout
	Gram   Gram
	Totals dd.Vector // Σ weight·column
	Weight dd.Float  // Σ weight

	Rows       int64
	LogWeights float64
	Rough      bool
	// Absorbed counts the parameters of effects that were taken out of the columns.
	Absorbed int64
	// sizes holds the norms against which the rounding of these sums is
	// measured. They are the columns' own, unless rows were subtracted.
	sizes []float64
	// roughSizes, if set, holds the norms on just those rows that were summed in float64.
	roughSizes []float64
	// errors, if set, holds the norms by which the columns themselves may be off.
	errors []float64
}

// System lays the moments out. The layout holds every level that they have.
func (m *Moments) System(l *design.Layout) *System { return m.laidOut(l, m.cellLevels(l)) }

// cellLevels returns the levels of each crossing's cells, as a layout numbers them.
func (m *Moments) cellLevels(l *design.Layout) (levels [][][]int32) {
	for _, c := range m.crossings {
		levels = append(levels, c.levelsIn(m.Levels, l.Levels))
	}
	return levels
}

// laidOut is System, given the cellLevels.
func (m *Moments) laidOut(l *design.Layout, cellLevels [][][]int32) *System {
	n := l.Width() + 1
	s := &System{
		Layout: l, Gram: newGram(n, blockOf(l)), Totals: dd.NewVector(n), Weight: m.dense.At(0),
		Rows: m.Rows, LogWeights: m.LogWeights, Rough: m.Rough,
	}
	if m.roughPart != nil {
		s.roughSizes = m.roughPart.System(l).norms()
	}
	// A column of −1 is not in the model. A product with the constant is a total as well.
	set := func(i, j int, x dd.Float, constant bool) {
		if i >= 0 && j >= 0 {
			s.Gram.set(i, j, x)
		}
		if i >= 0 && constant {
			s.Totals.Set(i, x)
		}
	}
	dense := groupColumns(l, 0, nil, 0, nil)
	for i, column := range dense {
		row := m.triangle(i)
		for j := range i + 1 {
			set(column, dense[j], row.At(j), j == 0)
		}
	}
	var left, right []int
	for k, c := range m.crossings {
		levels := cellLevels[k]
		squares := c.right == 0 && onlyOnes(m.Design, c.left) // see implied
		for cell := 0; cell < c.cells && !c.implied(); cell++ {
			left = groupColumns(l, c.left, levels, cell, left)
			right = groupColumns(l, c.right, levels, cell, right)
			if squares {
				set(left[0], left[0], c.row(cell, 0).At(0), false)
			}
			for i := range left {
				for j := range right {
					if c.left != c.right || j <= i {
						set(left[i], right[j], c.row(cell, i).At(j), c.right == 0 && j == 0)
					}
				}
			}
		}
	}
	return s
}

// groupColumns returns the column of the Gram matrix for each product of a group in a cell, or −1 where it has none.
func groupColumns(l *design.Layout, group int, levels [][]int32, cell int, reuse []int) []int {
	columns := reuse[:0]
	if group == 0 && !l.Intercept {
		columns = append(columns, -1)
	}
	for _, e := range l.Groups[group].Effects {
		columns = append(columns, l.Column(e, levels, cell))
	}
	if group == 0 {
		columns = append(columns, l.Width())
	}
	return columns
}

// norms returns the norm of each column.
func (s *System) norms() []float64 {
	norms := make([]float64, s.Gram.n)
	for j := range norms {
		norms[j] = math.Sqrt(max(s.Gram.at(j, j).Hi, 0))
	}
	return norms
}

// roundingSizes returns the norms against which the rounding of the sums is measured.
func (s *System) roundingSizes() []float64 {
	if s.sizes != nil {
		return s.sizes
	}
	return s.norms()
}

// add adds the other's rows, or with a sign of −1 takes them away.
func (s *System) add(other *System, sign int64) {
	if sign < 0 && s.sizes == nil {
		s.sizes = s.norms()
	}
	factor := dd.Of(float64(sign))
	kernel.AddScaledDD(s.Gram.rows.Vector, other.Gram.rows.Vector, factor)
	kernel.AddScaledDD(s.Totals, other.Totals, factor)
	s.Weight = s.Weight.Add(other.Weight.Mul(factor))
	s.Rows += sign * other.Rows
	s.LogWeights += factor.Hi * other.LogWeights
	s.Rough = s.Rough || other.Rough
}

func (s *System) clone() *System {
	c := *s
	c.Gram.rows.Vector = s.Gram.rows.Clone()
	c.Totals = s.Totals.Clone()
	c.sizes = slices.Clone(s.sizes)
	return &c
}

// pick returns the sums of some columns, which are those of a smaller layout and its response.
func (s *System) pick(l *design.Layout, columns []int, b block) *System {
	p := *s
	p.Layout = l
	p.Gram = s.Gram.pick(columns, b)
	p.Totals = dd.NewVector(len(columns))
	p.sizes = nil
	for i, from := range columns {
		p.Totals.Set(i, s.Totals.At(from))
		if s.sizes != nil {
			p.sizes = append(p.sizes, s.sizes[from])
		}
	}
	return &p
}

// InOrder returns a copy of the sums with no block, so that their columns are eliminated strictly in order.
func (s *System) InOrder() *System { return s.pick(s.Layout, firstColumns(s.Gram.n), block{}) }

// centred returns the sum of the products of two columns about their means.
func (s *System) centred(i, j int) dd.Float {
	return s.Gram.at(i, j).Sub(s.Totals.At(i).Mul(s.Totals.At(j)).Div(s.Weight))
}

// Response returns the mean of the framed response, and its sum of squares about that.
func (s *System) Response() (mean, squares float64) {
	p := s.Layout.Width()
	return s.Totals.Hi[p] / s.Weight.Hi, max(s.centred(p, p).Hi, 0)
}

// ErrorBound estimates the relative error that double-double sums leave in a fit whose terms
// cancel. It grows as the square of their size, measured against what they leave unexplained.
func (s *System) ErrorBound(stable []float64) float64 {
	var size float64
	for j, norm := range s.norms()[:len(stable)] {
		size = math.Hypot(size, stable[j]*norm)
	}
	p := len(stable)
	unexplained := max(s.SSE(stable), 1e-12*s.Gram.at(p, p).Hi) // the floor keeps the bound of a perfect fit finite
	return extendedUnit * size * size / unexplained
}

// SSE returns the framed sum of squared errors of stable coefficients.
func (s *System) SSE(stable []float64) float64 {
	// The residual is the combination (−stable, 1) of the columns and the response.
	residual := dd.NewVector(len(stable) + 1)
	kernel.Centre(residual.Hi, stable, -1, 0)
	residual.Hi[len(stable)] = 1
	return max(dot(residual, s.Gram.times(residual)).Hi, 0)
}

// AddToResponse adds a sum of the columns to the response, so that the solution moves by its stable coefficients.
func (s *System) AddToResponse(stable []float64) {
	p := len(stable)
	combination := dd.NewVector(p + 1)
	copy(combination.Hi, stable)
	combination.Hi[p] = 1
	products := s.Gram.times(combination)
	for j := range p {
		s.Gram.set(j, p, products.At(j))
	}
	s.Gram.set(p, p, dot(combination, products))
	s.Totals.Set(p, dot(combination, s.Totals))
}

// Explained returns the framed sum of squares of some stable coefficients' fitted values.
func (s *System) Explained(stable []float64) float64 {
	combination := dd.NewVector(len(stable) + 1)
	copy(combination.Hi, stable)
	return dot(combination, s.Gram.times(combination)).Hi
}
