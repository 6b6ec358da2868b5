package linear

import (
	"math"
)

// Scaling holds the mean and the scale of each shifted column, and then of the response.
type Scaling struct {
	// Means are all 0 in a model with no intercept, which could not undo them.
	Means []float64
	// Scales are standard deviations, or else one plain unit each. The scale is
	// 0 for the intercept, and for a column that it accounts for.
	Scales []float64
}

// Spread is what a Scaling is made from, for one column.
type Spread struct {
	Mean, Variance float64
	Constant       bool
}

// NewScaling returns the scaling of columns, and then the response. Unless it
// standardises them, it keeps their plain units.
func (b *Basis) NewScaling(spreads []Spread, standardise bool) Scaling {
	s := Scaling{make([]float64, len(spreads)), make([]float64, len(spreads))}
	for j, spread := range spreads {
		if b.intercept {
			s.Means[j] = spread.Mean
		}
		switch {
		case spread.Constant && (b.intercept || spread.Mean == 0):
			s.Scales[j] = 0
		case !standardise && j < len(b.exponents):
			s.Scales[j] = b.Unit(j)
		case spread.Constant:
			s.Scales[j] = math.Abs(spread.Mean)
		default:
			s.Scales[j] = math.Sqrt(spread.Variance)
		}
	}
	return s
}

// LeavingOut marks the estimates of the columns that have no scale as left out.
func (c Coefficients) LeavingOut(s Scaling, intercept bool) Coefficients {
	for j := range c.Estimates {
		if s.Scales[j] == 0 && (j > 0 || !intercept) {
			c.Estimates[j] = math.NaN()
		}
	}
	return c
}
