package smooth

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/reml"
	"github.com/regress/regress/summary"
)

// testCurve tests that a curve is 0, as in Wood (2013), Biometrika 100, 221–228.
//
// The statistic is fᵀV⁻f, for the curve's values f on the rows, and a pseudo-inverse of their covariance. That keeps as many
// of the best-known directions as the curve has degrees of freedom, since the penalty has shrunk the others to nothing.
func (s *solution) testCurve(t *term, described *summary.Smooth, variance, residualDF float64) {
	scores := s.scores(t, variance)
	if len(scores) == 0 {
		return
	}
	rank := min(max(s.ReferenceDF(t.from, t.to), 1), float64(len(scores)))
	whole := int(rank)
	var sum float64
	for _, z := range scores[:whole] {
		sum += z * z
	}
	// A fraction of a direction is shared with the one before, so that the statistic keeps the mean and the variance
	// of χ² on so many degrees of freedom. Their signs mean nothing, so both ways are taken.
	var shared float64
	if fraction := rank - float64(whole); fraction > 0 {
		sum += fraction * scores[whole] * scores[whole]
		shared = math.Sqrt(2*fraction*(1-fraction)) * scores[whole-1] * scores[whole]
	}
	tail := func(chiSquared float64) float64 { return linear.FTail(max(chiSquared, 0)/rank, rank, residualDF) }
	described.ChiSquared, described.DF = sum, rank
	described.P = (tail(sum+shared) + tail(sum-shared)) / 2
}

// scores returns a curve's values along the principal axes of their covariance, from the greatest, each over its standard deviation.
func (s *solution) scores(t *term, variance float64) (scores []float64) {
	n := t.to - t.from
	if n == 0 {
		return nil
	}
	own := func(m reml.Matrix) *mat.SymDense {
		part := mat.NewSymDense(n, nil)
		for i, row := range m[t.from:t.to] {
			for j, value := range row[t.from:][:i+1] {
				part.SetSym(i, j, value)
			}
		}
		return part
	}
	// The values are Xβ, and any R with RᵀR = XᵀX has the same lengths and angles.
	sizes, root := eigen(own(s.Gram))
	root.Apply(func(_, j int, x float64) float64 { return x * math.Sqrt(max(sizes[j], 0)) }, root)
	var covariance mat.Dense
	covariance.Product(root.T(), own(s.Inverse), root)
	spreads, axes := eigen(mat.NewSymDense(n, covariance.RawMatrix().Data))
	var values, along mat.VecDense
	values.MulVec(root.T(), mat.NewVecDense(n, s.Coefficients[t.from:t.to]))
	along.MulVec(axes.T(), &values)
	for k, spread := range slices.Backward(spreads) {
		if spread > 1e-14*spreads[n-1] {
			scores = append(scores, along.AtVec(k)/math.Sqrt(variance*spread))
		}
	}
	return scores
}

// eigen returns the ascending eigenvalues of a matrix, and its eigenvectors. They are all 0 if it is not finite.
func eigen(m *mat.SymDense) ([]float64, *mat.Dense) {
	n := m.SymmetricDim()
	values, vectors := make([]float64, n), mat.NewDense(n, n, nil)
	var e mat.EigenSym
	if e.Factorize(m, true) {
		e.Values(values)
		e.VectorsTo(vectors)
	}
	return values, vectors
}

// testRandom tests that a random intercept has no variance, by the restricted likelihood ratio.
// That lies on the edge of what is possible, so the statistic is 0 half of the time, and else χ² on 1 (Self and Liang, 1987).
func (s *solution) testRandom(ctx context.Context, t *term, described *summary.Smooth) error {
	described.DF = 1
	if slices.Contains(s.vanished, t.weight) {
		described.ChiSquared, described.P = 0, 1
		return nil
	}
	without, err := s.q.without(t).Choose(ctx, reml.Search{Tolerance: 1e-4})
	if err != nil {
		return err
	}
	described.ChiSquared = max(without.Criterion-s.Criterion, 0)
	described.P = linear.FTail(described.ChiSquared, 1, math.Inf(1)) / 2
	return nil
}
