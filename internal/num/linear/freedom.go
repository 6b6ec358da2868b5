package linear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/num/dd"
)

// mostUncorrelated bounds the equations that are made uncorrelated, which takes their fourth power in time.
const mostUncorrelated = 64

// DenominatorDF returns the degrees of freedom under the F of some equations, given that others hold, which follow from them.
// It is for a covariance that has an OwnDF.
//
// F is the mean of the t² of uncorrelated combinations, and its denominator is set so that the two have one expectation
// (Fai and Cornelius, 1996). Where that does not exist, or the equations are many, it is the least of theirs.
func (p *Parameters) DenominatorDF(equations, given []Combination) float64 {
	tested := p.withoutConstants(equations)
	many := len(equations) > mostUncorrelated
	if !many {
		tested = p.Covariance.uncorrelated(p.withoutConstants(given), tested)
	}
	least, expectation := math.Inf(1), 0.0
	for _, x := range tested {
		df := p.Covariance.OwnDF(x)
		least = min(least, df)
		expectation += df / (df - 2)
	}
	if many || least <= 2 {
		return least
	}
	return 2 * expectation / (expectation - float64(len(tested)))
}

// withoutConstants returns the combination of the parameters in each equation.
func (p *Parameters) withoutConstants(equations []Combination) []Combination {
	rows := make([]Combination, len(equations))
	for k, equation := range equations {
		row, _ := p.evaluate(p.inParameters(equation))
		rows[k] = row.Times(row.unitScale())
	}
	return rows
}

// uncorrelated returns what some combinations add to the given ones, as combinations that are
// uncorrelated with those and with each other. It is Gram–Schmidt, with the covariance for a product.
func (c *Covariance) uncorrelated(given, xs []Combination) (added []Combination) {
	const rounding = 1e-40 // of a variance
	var basis []Combination
	var variances []dd.Float
	for k, x := range slices.Concat(given, xs) {
		whole := c.between(x, x)
		for j, earlier := range basis {
			x = x.Plus(earlier, c.between(x, earlier).Div(variances[j]).Neg())
		}
		variance := c.between(x, x)
		if !(variance.Hi > rounding*whole.Hi) {
			continue
		}
		basis, variances = append(basis, x), append(variances, variance)
		if k >= len(given) {
			added = append(added, x)
		}
	}
	return added
}
