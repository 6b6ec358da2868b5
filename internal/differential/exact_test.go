package differential

import (
	"cmp"
	"math/big"
	"slices"
)

// A pivot that has lost lostBits of the precision is a zero. Badly conditioned columns lose under 250.
const precision, lostBits = 512, 350

func zero() *big.Float               { return new(big.Float).SetPrec(precision) }
func exact(x float64) *big.Float     { return zero().SetFloat64(x) }
func add(a, b *big.Float) *big.Float { return zero().Add(a, b) }
func sub(a, b *big.Float) *big.Float { return zero().Sub(a, b) }
func mul(a, b *big.Float) *big.Float { return zero().Mul(a, b) }
func quo(a, b *big.Float) *big.Float { return zero().Quo(a, b) }

// shrunk returns x·2^−bits.
func shrunk(x *big.Float, bits int) *big.Float { return zero().SetMantExp(x, -bits) }

func rounded(x *big.Float) float64 {
	value, _ := x.Float64()
	return value
}

// vector is numbers that change in place.
type vector []big.Float

func newVector(n int) vector {
	v := make(vector, n)
	for i := range v {
		v[i].SetPrec(precision)
	}
	return v
}

// addScaled adds factor·x to the start of v.
func (v vector) addScaled(factor *big.Float, x vector) {
	product, sum := zero(), zero()
	for i := 0; i < len(x) && factor.Sign() != 0; i++ {
		if x[i].Sign() != 0 {
			v[i].Set(sum.Add(&v[i], product.Mul(factor, &x[i])))
		}
	}
}

// dot ignores what v has beyond the length of x.
func (v vector) dot(x vector) *big.Float {
	product, sum := zero(), zero()
	for i := range x {
		if x[i].Sign() != 0 && v[i].Sign() != 0 {
			sum.Add(sum, product.Mul(&v[i], &x[i]))
		}
	}
	return sum
}

func (v vector) zeros() (count int) {
	for i := range v {
		if v[i].Sign() == 0 {
			count++
		}
	}
	return count
}

// factor is LDLᵀ of some columns of a symmetric matrix, less those that depend on the others.
type factor struct {
	columns []int
	lower   []vector
	pivots  []*big.Float
}

// newFactor factors the matrix plus a diagonal. It takes the emptiest columns first, which only saves time.
func newFactor(matrix []vector, diagonal vector, columns []int) *factor {
	zeros := map[int]int{}
	for _, j := range columns {
		zeros[j] = matrix[j].zeros()
	}
	f := &factor{}
	for _, j := range slices.SortedStableFunc(slices.Values(columns), func(a, b int) int { return cmp.Compare(zeros[b], zeros[a]) }) {
		reduced, row := f.forward(matrix[j])
		pivot := sub(add(&matrix[j][j], &diagonal[j]), row.dot(reduced))
		if pivot.Cmp(shrunk(&matrix[j][j], lostBits)) > 0 {
			f.columns = append(f.columns, j)
			f.lower = append(f.lower, row)
			f.pivots = append(f.pivots, pivot)
		}
	}
	return f
}

// forward returns L⁻¹b and D⁻¹L⁻¹b, in the factor's order.
func (f *factor) forward(b vector) (reduced, divided vector) {
	reduced, divided = newVector(len(f.columns)), newVector(len(f.columns))
	for i, j := range f.columns {
		reduced[i].Sub(&b[j], reduced.dot(f.lower[i]))
		divided[i].Quo(&reduced[i], f.pivots[i])
	}
	return reduced, divided
}

// solve returns a solution that is 0 outside the factor's columns.
func (f *factor) solve(b vector) vector {
	_, rest := f.forward(b)
	x := newVector(len(b))
	for i, j := range slices.Backward(f.columns) {
		x[j].Set(&rest[i])
		rest.addScaled(zero().Neg(&x[j]), f.lower[i])
	}
	return x
}
