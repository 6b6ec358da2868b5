package differential

import (
	"math"
	"math/big"
	"slices"
)

// penalty is that of ½ Σ weight·(y − ŷ)² + ½ ridge·‖w‖² + lasso·‖w‖₁, where w is the coefficients times their scales.
type penalty struct {
	ridge, lasso float64
	noScale      bool
}

// optimum is the minimum of that objective.
type optimum struct {
	*moments
	penalty
	live   []int  // the columns that are not constant, and the intercept
	scales vector // 0 for the intercept
	b      vector
	factor *factor
}

// minimise solves the problem. A guess of the coefficients only saves a lasso some time.
func minimise(m *moments, p penalty, guess vector) *optimum {
	o := &optimum{moments: m, penalty: p, scales: newVector(m.p)}
	diagonal := newVector(m.p)
	for j := range m.p {
		variance := quo(m.centred(j), m.weight())
		switch {
		case m.intercept && j == 0:
		case m.squares(j) == 0:
			continue
		case p.noScale:
			o.scales[j].SetInt64(1)
		case variance.Sign() == 0: // a constant, in a model with no intercept
			o.scales[j].Sqrt(quo(&m.sums[j][j], m.weight()))
		default:
			o.scales[j].Sqrt(variance)
		}
		o.live = append(o.live, j)
		diagonal[j].Mul(exact(p.ridge), mul(&o.scales[j], &o.scales[j]))
	}
	if p.lasso > 0 {
		o.searchSupport(diagonal, guess)
		return o
	}
	o.factor = newFactor(m.sums, diagonal, o.live)
	o.b = o.factor.solve(m.sums[m.p][:m.p])
	return o
}

// searchSupport solves a lasso by active sets. It moves towards the optimum for the present signs,
// drops a column that reaches 0 on the way, and on arrival adds the one that most wants to join.
func (o *optimum) searchSupport(diagonal, guess vector) {
	signs := make([]int, o.p)
	o.b = newVector(o.p)
	for _, j := range o.live {
		diagonal[j].Add(&diagonal[j], shrunk(&o.sums[j][j], 280)) // so that dependent columns have one optimum
		o.b[j].Set(&guess[j])
		signs[j] = guess[j].Sign()
	}
	for {
		target := o.solveFor(signs, diagonal)
		length := exact(1)
		blocked := -1
		for j, sign := range signs {
			if sign*target[j].Sign() >= 0 || o.scales[j].Sign() == 0 {
				continue
			}
			if reach := quo(&o.b[j], sub(&o.b[j], &target[j])); reach.Cmp(length) < 0 {
				length, blocked = reach, j
			}
		}
		target.addScaled(exact(-1), o.b)
		o.b.addScaled(length, target)
		if blocked >= 0 {
			o.b[blocked].SetInt64(0)
			signs[blocked] = 0
			continue
		}
		joiner, sign := o.joiner(signs)
		if sign == 0 {
			return
		}
		signs[joiner] = sign
	}
}

// solveFor returns the optimum of the columns that have a sign, as if they were sure to keep it.
func (o *optimum) solveFor(signs []int, diagonal vector) vector {
	active := slices.DeleteFunc(slices.Clone(o.live), func(j int) bool { return signs[j] == 0 && o.scales[j].Sign() != 0 })
	right := newVector(o.p)
	for _, j := range active {
		right[j].Sub(&o.sums[j][o.p], mul(exact(o.lasso*float64(signs[j])), &o.scales[j]))
	}
	return newFactor(o.sums, diagonal, active).solve(right)
}

// joiner returns the column at 0 whose slope most exceeds the lasso, and its sign; that is 0 if none does.
func (o *optimum) joiner(signs []int) (column, sign int) {
	most := add(exact(o.lasso), shrunk(exact(o.lasso), 100))
	for _, j := range o.live {
		if signs[j] != 0 || o.scales[j].Sign() == 0 {
			continue
		}
		slope := quo(o.slope(j, o.b), &o.scales[j])
		if size := zero().Abs(slope); size.Cmp(most) > 0 {
			most = size
			column = j
			sign = slope.Sign()
		}
	}
	return column, sign
}

func (o *optimum) sse() float64 {
	sse := o.slope(o.p, o.b)
	for j := range o.p {
		sse = sub(sse, mul(&o.b[j], o.slope(j, o.b)))
	}
	return max(rounded(sse), 0)
}

// cost returns what the penalty adds to the objective of some coefficients.
func (o *optimum) cost(b vector) (sum float64) {
	for j := range b {
		w := rounded(mul(&b[j], &o.scales[j]))
		sum += o.ridge*w*w/2 + o.lasso*math.Abs(w)
	}
	return sum
}

// ceiling returns the least lasso that keeps every slope at 0.
func (o *optimum) ceiling() (most float64) {
	b := o.withBestIntercept(newVector(o.p))
	for _, j := range o.live {
		if o.scales[j].Sign() != 0 {
			most = max(most, math.Abs(rounded(quo(o.slope(j, b), &o.scales[j]))))
		}
	}
	return most
}

// withBestIntercept changes the intercept of b, if it has one, so that the residuals sum to 0.
func (o *optimum) withBestIntercept(b vector) vector {
	if o.intercept {
		b[0].Add(&b[0], quo(o.slope(0, b), o.weight()))
	}
	return b
}

func (o *optimum) rank() int { return len(o.factor.columns) }

// inverse returns (XᵀWX)⁻¹, for least squares.
func (o *optimum) inverse() (rows []vector) {
	for j := range o.p {
		unit := newVector(o.p)
		unit[j].SetInt64(1)
		rows = append(rows, o.factor.solve(unit))
	}
	return rows
}

// influence returns u = (XᵀWX)⁻¹x, and xᵀu.
func (r row) influence(inverse []vector) (u vector, h *big.Float) {
	u = newVector(len(inverse))
	for k, j := range r.columns {
		u.addScaled(&r.values[k], inverse[j])
	}
	return u, r.times(u)
}
