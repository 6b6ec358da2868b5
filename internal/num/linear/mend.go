package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/regress/regress/internal/num/dd"
)

// Mend makes the covariance of some plain coefficients positive semi-definite, by raising its
// negative eigenvalues to 0 (Cameron, Gelbach and Miller, 2011). It reports whether there were any.
// A meat that is a difference of sums, as that of two-way clusters is, may need it.
func (w *Sandwich) Mend(columns []int) bool {
	negative, _ := w.split(columns)
	w.addPlainSquares(columns, negative)
	return negative != nil
}

// MendCorrelations is Mend for all the coefficients that have estimates, but then gives
// each its old variance again if that was positive, as robustbase::lmrob does.
func (w *Sandwich) MendCorrelations() {
	var columns []int
	for j := range w.solution.Layout.Width() {
		if w.solution.elimination.kept(j) {
			columns = append(columns, j)
		}
	}
	negative, positive := w.split(columns)
	if negative == nil {
		return
	}
	stdErrors := w.StdErrors()
	for a, j := range columns {
		var mended float64
		for _, u := range positive {
			mended = math.Hypot(mended, u[a])
		}
		for k := 0; k < len(positive) && stdErrors[j] > 0; k++ {
			positive[k][a] *= stdErrors[j] / mended
		}
	}
	w.stable.scaled = nil
	w.products = nil
	w.sizes = nil
	w.addPlainSquares(columns, positive)
}

// split writes an indefinite covariance of some plain coefficients as the sum of the squares of some eigenvectors,
// less those of others. It returns none if the covariance is sound, or too large to tell.
func (w *Sandwich) split(columns []int) (negative, positive [][]float64) {
	if len(columns) == 0 || len(columns) > MostTested || slices.ContainsFunc(columns, w.solution.elimination.has) {
		return nil, nil
	}
	covariance := w.plainCovariance(columns)
	var eigen mat.EigenSym
	if !indefinite(covariance) || !eigen.Factorize(covariance, true) {
		return nil, nil
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	for k, value := range eigen.Values(nil) {
		u := mat.Col(nil, k, &vectors)
		floats.Scale(math.Sqrt(math.Abs(value)), u)
		if value < 0 {
			negative = append(negative, u)
		} else {
			positive = append(positive, u)
		}
	}
	return negative, positive
}

// addPlainSquares is addSquares for vectors of some plain coefficients.
func (w *Sandwich) addPlainSquares(columns []int, vectors [][]float64) {
	var stable [][]float64
	for _, u := range vectors {
		plain := make([]float64, w.solution.Layout.Width())
		for a, j := range columns {
			plain[j] = u[a]
		}
		stable = append(stable, w.solution.basis.FromPlain(plain))
	}
	if stable != nil {
		w.addSquares(stable)
	}
}

// plainCovariance returns that of some coefficients, in the user's units.
func (w *Sandwich) plainCovariance(columns []int) *mat.SymDense {
	b, p := w.solution.basis, w.solution.Layout.Width()
	half := dd.NewMatrix(len(columns), p) // plain by stable
	for j := range p {
		covariances := w.column(j)
		b.toPlain(covariances)
		for a, i := range columns {
			half.Row(a).Set(j, covariances.At(i))
		}
	}
	covariance := mat.NewSymDense(len(columns), nil)
	for a, i := range columns {
		b.toPlain(half.Row(a))
		for c, j := range columns {
			covariance.SetSym(a, c, b.toUnits(i, b.toUnits(j, half.Row(a).Hi[j])))
		}
	}
	return covariance
}

// indefinite reports whether a matrix has an eigenvalue that is negative beyond rounding, whatever the units of its columns.
func indefinite(m *mat.SymDense) bool {
	n := m.SymmetricDim()
	scaled := mat.NewSymDense(n, nil)
	for i := range n {
		for j := range i + 1 {
			scaled.SetSym(i, j, m.At(i, j)/math.Sqrt(math.Abs(m.At(i, i)))/math.Sqrt(math.Abs(m.At(j, j))))
		}
	}
	var eigen mat.EigenSym
	finite := math.Abs(mat.Sum(scaled)) <= math.MaxFloat64
	return finite && eigen.Factorize(scaled, false) && eigen.Values(nil)[0] < -1e-12
}

// addSquares adds u·uᵀ to the covariance for some vectors u of stable coefficients. Each is a combination that has 1 for its own meat.
func (w *Sandwich) addSquares(vectors [][]float64) {
	old, n := len(w.stable.scaled), len(w.stable.scaled)+len(vectors)
	between := dd.NewMatrix(n, n)
	for k := range old {
		copy(between.Row(k).Hi, w.between.Row(k).Hi)
		copy(between.Row(k).Lo, w.between.Row(k).Lo)
	}
	for k, u := range vectors {
		between.Row(old + k).Hi[old+k] = 1
		w.stable.scaled = append(w.stable.scaled, dd.Vector{Hi: u, Lo: make([]float64, len(u))})
		w.products = append(w.products, dd.NewVector(len(u)))
		w.sizes = append(w.sizes, 1)
	}
	w.between = between
}
