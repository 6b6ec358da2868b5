package linear

import (
	"math"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// StdError returns that of a combination of the parameters, or NaN if it has none.
func (c *Covariance) StdError(x Combination) float64 {
	if !c.Knows(x) {
		return math.NaN()
	}
	scale := x.unitScale()
	x = x.Times(scale)
	return math.Sqrt(max(c.between(x, x).Hi, 0)) / scale.Hi
}

// between returns the covariance of two combinations of the parameters. If each has one column of the block, it must be the same.
func (c *Covariance) between(x, y Combination) (covariance dd.Float) {
	if c.countInBlock(x) > 1 || c.countInBlock(y) > 1 {
		return x.Dot(c.Times(y))
	}
	for _, a := range x {
		var sum dd.Float
		for _, b := range y {
			sum = sum.Add(c.matrix.at(a.Index, b.Index).Mul(b.Weight))
		}
		covariance = covariance.Add(sum.Mul(a.Weight))
	}
	return covariance
}

// Contrasts returns the standard error of the difference between any two of some combinations, which it takes by position.
func (c *Covariance) Contrasts(xs []Combination) func(i, j int) float64 {
	var largest Combination
	for _, x := range xs {
		largest = append(largest, x...)
	}
	scale := largest.unitScale()
	between := dd.NewMatrix(len(xs), len(xs))
	for i, x := range xs {
		product := c.Times(x.Times(scale))
		for j, other := range xs {
			between.Row(i).Set(j, other.Dot(product).Mul(scale))
		}
	}
	return func(i, j int) float64 {
		variance := between.Row(i).At(i).Add(between.Row(j).At(j)).Sub(between.Row(i).At(j).Ldexp(1))
		return math.Sqrt(max(variance.Hi, 0)) / scale.Hi
	}
}

func (c *Covariance) countInBlock(x Combination) (count int) {
	for _, e := range x {
		if c.matrix.has(e.Index) {
			count++
		}
	}
	return count
}

// wald returns dᵀV⁻¹d, where V is the covariance of some combinations of the parameters.
func (c *Covariance) wald(rows []Combination, d dd.Vector) (dd.Float, error) {
	inBlock := 0
	for _, row := range rows {
		inBlock += min(c.countInBlock(row), 1)
	}
	if inBlock > MostTested {
		return c.waldByIteration(rows, d)
	}
	q := len(rows)
	gram := NewGram(q + 1)
	for a, row := range rows {
		covariances := c.Times(row)
		for b, other := range rows[:a+1] {
			gram.set(a, b, other.Dot(covariances))
		}
		gram.set(a, q, d.At(a))
	}
	return inverseForm(gram, 0)
}

// inverseForm consumes a matrix V that is bordered by a vector d, and returns dᵀV⁻¹d.
func inverseForm(bordered Gram, threads int) (dd.Float, error) {
	q := bordered.n - 1
	floors := make([]float64, q+1)
	for a := range q {
		floors[a] = 1e-12 * math.Sqrt(max(bordered.at(a, a).Hi, 0)) // the scores were summed in float64
	}
	e := eliminate(bordered, floors, floors, math.MaxInt64, threads)
	if e.rank < q {
		return dd.Float{}, ErrSingular
	}
	return e.pivot(q).Neg(), nil // the last pivot is the Schur complement, 0 − dᵀV⁻¹d
}

// waldByIteration is wald by conjugate gradients, for many levels of a block. V is then
// a diagonal plus a matrix of low rank, so there are few steps, and each costs little.
func (c *Covariance) waldByIteration(rows []Combination, d dd.Vector) (chiSquared dd.Float, _ error) {
	q := len(rows)
	inverses := dd.NewVector(q) // of that diagonal
	for k, row := range rows {
		inverses.Set(k, dd.Of(1/c.ownVariance(row)))
	}
	residual := d.Clone()
	scaled, direction := dd.NewVector(q), dd.NewVector(q)
	kernel.MultiplyDD(scaled, residual, inverses)
	kernel.AddScaledDD(direction, scaled, dd.Of(1))
	size := dot(residual, scaled)
	enough := 1e-34 * size.Hi
	for range 10 * q {
		if size.Hi <= enough {
			return chiSquared, nil
		}
		product := c.among(rows, direction)
		curvature := dot(direction, product)
		if !(curvature.Hi > 1e-22*size.Hi) {
			break
		}
		step := size.Div(curvature)
		chiSquared = chiSquared.Add(step.Mul(size))
		kernel.AddScaledDD(residual, product, step.Neg())
		kernel.MultiplyDD(scaled, residual, inverses)
		next, turned := dot(residual, scaled), scaled.Clone()
		kernel.AddScaledDD(turned, direction, next.Div(size))
		size, direction = next, turned
	}
	return dd.Float{}, ErrSingular
}

// ownVariance returns roughly the variance of a combination, less what the levels of the block have in common.
func (c *Covariance) ownVariance(x Combination) (variance float64) {
	for _, e := range x {
		own := c.matrix.at(e.Index, e.Index).Hi
		if c.matrix.has(e.Index) && c.shared == nil {
			own = max(c.coupling().own[c.matrix.place(e.Index)].At(e.Index).Hi, 1e-9*own)
		}
		variance += e.Weight.Hi * e.Weight.Hi * own
	}
	return variance
}

// among returns the covariance of some combinations, times a vector.
func (c *Covariance) among(rows []Combination, v dd.Vector) dd.Vector {
	sum := dd.NewVector(c.matrix.n)
	for k, row := range rows {
		row.addTo(sum, v.At(k))
	}
	covariances := c.Times(Sparse(sum))
	product := dd.NewVector(len(rows))
	for k, row := range rows {
		product.Set(k, row.Dot(covariances))
	}
	return product
}
