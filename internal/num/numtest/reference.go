package numtest

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/design"
)

// Plain is a regression on the plain columns, written out in full.
type Plain struct {
	X          Matrix
	Y, Weights Vector
}

// Plain builds the model's columns from their names alone, but for those to leave out.
func (m Model) Plain(without ...string) Plain {
	names := slices.DeleteFunc(m.Layout.Names(), func(name string) bool { return slices.Contains(without, name) })
	p := Plain{Y: VectorOf(m.Table.Numbers["y"])}
	for r := range m.Table.Rows {
		row := make(Vector, len(names))
		for j, name := range names {
			row[j] = m.Table.value(name, r)
		}
		p.X = append(p.X, row)
		p.Weights = append(p.Weights, Of(m.Weight(r)))
	}
	return p
}

// value returns a row's value in the column of a name, such as g[g01]:x^2.
func (t Table) value(name string, row int) Real {
	product := Of(1)
	if name == design.InterceptName {
		return product
	}
	for factor := range strings.SplitSeq(name, ":") {
		if category, level, found := strings.Cut(factor, "["); found {
			if t.Levels[category][row]+"]" != level {
				return Of(0)
			}
			continue
		}
		variable, power, _ := strings.Cut(factor, "^")
		degree, _ := strconv.Atoi(power)
		for range max(degree, 1) {
			product = product.Mul(Of(t.Numbers[variable][row]))
		}
	}
	return product
}

// Residuals returns y − Xb.
func (p Plain) Residuals(b Vector) Vector {
	residuals := slices.Clone(p.Y)
	residuals.AddScaled(p.X.Times(b), Of(-1))
	return residuals
}

// Cross returns XᵀWv.
func (p Plain) Cross(v Vector) Vector {
	sums := Zeros(len(p.X[0]))
	for r, x := range p.X {
		sums.AddScaled(x, p.Weights[r].Mul(v[r]))
	}
	return sums
}

// Squares returns Σ weight·v².
func (p Plain) Squares(v Vector) float64 {
	sum := Of(0)
	for r, value := range v {
		sum = sum.Add(p.Weights[r].Mul(value).Mul(value))
	}
	return sum.Float()
}

// SDs returns the weighted standard deviation of each column, with no correction for bias.
func (p Plain) SDs() (sds []float64) {
	ones := slices.Repeat(Vector{Of(1)}, len(p.Y))
	weight := p.Weights.Dot(ones)
	gram := p.X.Gram(p.Weights)
	for j, total := range p.Cross(ones) {
		squares := gram[j][j].Sub(total.Mul(total).Div(weight))
		sds = append(sds, math.Sqrt(max(squares.Div(weight).Float(), 0)))
	}
	return sds
}

// Fit is the solution of (XᵀWX + P)b = XᵀWy.
type Fit struct {
	Plain
	Inverse      Matrix // of XᵀWX + P
	Coefficients Vector
	SSE          float64
	Parameters   float64 // the trace of the hat matrix
}

// LeastSquares returns the fit with no penalty.
func (p Plain) LeastSquares() Fit { return p.Ridge(0, nil) }

// Ridge returns the fit where P is diagonal, and holds penalty·scale² for each column.
func (p Plain) Ridge(penalty float64, scales []float64) Fit {
	gram := p.X.Gram(p.Weights)
	for j, scale := range scales {
		gram[j][j] = gram[j][j].Add(Of(penalty * scale * scale))
	}
	f := Fit{Plain: p, Inverse: gram.Inverse(), Parameters: float64(len(gram))}
	f.Coefficients = f.Inverse.Times(p.Cross(p.Y))
	f.SSE = p.Squares(p.Residuals(f.Coefficients))
	for j, scale := range scales {
		f.Parameters -= penalty * scale * scale * f.Inverse[j][j].Float()
	}
	return f
}
