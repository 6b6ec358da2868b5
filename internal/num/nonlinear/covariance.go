package nonlinear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/bounds"
)

// undetermined is the share of a column's length that must be its own for its parameter to have an error.
// It is well above that for a step, since a descent along a flat valley stops short of its end.
const undetermined = 1e-9

// Covariance is (JᵀJ)⁻¹ = Root·Rootᵀ, for the parameters that are on no bound. Times the variance, it is that of the estimates.
// Where J's columns are dependent, it is a generalised inverse, which still gives the errors of predictions.
type Covariance struct {
	// Root has a row for each parameter, and a column for each that counts.
	Root [][]float64
	// Rank is how many count.
	Rank int
	// Nulls are the directions in which the parameters can move with no change in the fit.
	Nulls [][]float64
	// Undetermined lists the parameters that move in any of them.
	Undetermined []int
}

// NewCovariance returns that of a triangle, at some parameters.
func NewCovariance(t *Triangle, at []float64, box bounds.Box) *Covariance {
	p := len(at)
	c := &Covariance{Root: make([][]float64, p)}
	// Gram–Schmidt: each of the units is J times one of the combinations.
	const usual = 8 // parameters, whose work stays on the stack
	units := append(make([]float64, 0, usual*usual), make([]float64, p*p)...)
	combinations := append(make([]float64, 0, usual*usual), make([]float64, p*p)...)
	for j, value := range at {
		if box.Side(j, value) != "" {
			continue
		}
		unit, combination := units[c.Rank*p:][:p], combinations[c.Rank*p:][:p]
		copy(unit, t.column(j))
		clear(combination)
		combination[j] = 1
		for k := range c.Rank {
			multiple := dot(unit, units[k*p:])
			addScaled(unit, units[k*p:][:p], -multiple)
			addScaled(combination, combinations[k*p:][:p], -multiple)
		}
		length := math.Sqrt(dot(unit, unit))
		if !(length > undetermined*t.norm(j)) {
			c.addNull(t, j, slices.Clone(combination))
			continue
		}
		for i := range p {
			unit[i] /= length
			combination[i] /= length
		}
		c.Rank++
	}
	roots := make([]float64, p*c.Rank)
	for j := range c.Root {
		c.Root[j] = roots[j*c.Rank:][:c.Rank:c.Rank]
		for k := range c.Rank {
			c.Root[j][k] = combinations[k*p+j]
		}
	}
	return c
}

// addNull notes the combination of a dependent column, without the parts that are only rounding.
func (c *Covariance) addNull(t *Triangle, column int, combination []float64) {
	for j, share := range combination {
		switch {
		case j != column && !(math.Abs(share)*t.norm(j) > 1e-5*t.norm(column)):
			combination[j] = 0
		case !slices.Contains(c.Undetermined, j):
			c.Undetermined = append(c.Undetermined, j)
		}
	}
	slices.Sort(c.Undetermined)
	c.Nulls = append(c.Nulls, combination)
}

// SpreadOf is Spread for one parameter. It is NaN too for one that is on a bound.
func (c *Covariance) SpreadOf(j int) float64 {
	length := floats.Norm(c.Root[j], 2)
	if length == 0 || slices.Contains(c.Undetermined, j) {
		return math.NaN()
	}
	return length
}

// Spread returns √(gᵀ(JᵀJ)⁻¹g), for the gradient of a figure. It is NaN if the data do not determine that.
func (c *Covariance) Spread(gradient []float64) float64 {
	for _, null := range c.Nulls {
		var size float64
		for j, slope := range gradient {
			size += math.Abs(slope * null[j])
		}
		if math.Abs(dot(gradient, null)) > 1e-5*size {
			return math.NaN()
		}
	}
	var length float64
	for k := range c.Rank {
		var sum float64
		for j, slope := range gradient {
			sum += slope * c.Root[j][k]
		}
		length = math.Hypot(length, sum)
	}
	return length
}

// FindLoose adds to the undetermined parameters of a fit that is exact but for rounding. A column may then be only
// rounding too, and so seem independent. Its parameter is told by the SSE, which does not rise as the column foretells.
func (s *Solver) FindLoose(m Minimum, t *Triangle, c *Covariance) {
	rise := 1e10 * m.Rounding
	for j := range m.At {
		if math.IsNaN(c.SpreadOf(j)) {
			continue
		}
		copy(s.next.at, m.At)
		s.next.at[j] += math.Sqrt(rise) / t.norm(j)
		s.rows.Linearise(s.next.triangle, s.next.at)
		if !(math.Abs(s.next.triangle.SSE()/rise-1) < 0.5) {
			null := make([]float64, len(m.At))
			null[j] = 1
			c.addNull(t, j, null)
		}
	}
}
