package design

import "github.com/regress/regress/internal/num/dd"

// Share is an earlier column's part in a column of the stable basis.
type Share struct {
	Column int
	Weight dd.Float
	// Adjacent is true if the two differ by one power of one variable.
	Adjacent bool
}

// Expansion multiplies out the stable basis. Stable column j is scaled plain
// column j plus its shares of earlier scaled plain columns, and scaled plain
// column j is 2^exponents[j] times the column in the user's units.
func (l *Layout) Expansion() (shares [][]Share, exponents []int) {
	shares = make([][]Share, l.Width())
	exponents = make([]int, l.Width())
	for column, e := range l.Columns() {
		effect := &l.Effects[e]
		cell := column - l.Starts[e]
		for _, p := range effect.Powers {
			exponents[column] += p.Degree * l.Frame(p.Variable).Exponent
		}
		for _, lower := range effect.lower {
			weight := l.binomialWeight(effect.Powers, l.Effects[lower].Powers)
			if weight.Hi != 0 {
				adjacent := effect.Degree() == l.Effects[lower].Degree()+1
				shares[column] = append(shares[column], Share{l.Starts[lower] + cell, weight, adjacent})
			}
		}
	}
	return shares, exponents
}

// binomialWeight returns the weight of a lower product in a product of centred
// powers: (x − c)ᵏ holds xᵐ with the weight C(k, m)·(−c)ᵏ⁻ᵐ.
func (d *Design) binomialWeight(powers, lower []Power) dd.Float {
	weight := dd.Of(1)
	for _, p := range powers {
		shift := d.Frame(p.Variable).Shift()
		for i := range p.Degree - degreeIn(lower, p.Variable) {
			weight = weight.Mul(dd.Product(-shift, float64(p.Degree-i)))
			weight = weight.Div(dd.Of(float64(i + 1)))
		}
	}
	return weight
}

func degreeIn(powers []Power, variable int) int {
	for _, p := range powers {
		if p.Variable == variable {
			return p.Degree
		}
	}
	return 0
}
