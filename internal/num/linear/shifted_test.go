package linear

import (
	"math"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/numtest"
)

// framedSquares returns a sum of squared residuals, framed.
func framedSquares(l *design.Layout, squares float64) float64 {
	return math.Ldexp(squares, 2*l.TargetFrame().Exponent+l.WeightExponent)
}

func TestShiftedColumnsAreThePlainOnesButForAConstant(t *testing.T) {
	eachModel(t, func(t *testing.T, m numtest.Model) {
		plain := m.Plain()
		shifted := system(t, m).Shift(true)
		for j, sd := range plain.SDs()[1:] {
			numtest.Near(t, "scale", shifted.Scales[1+j]/shifted.Basis.Unit(1+j), sd, 1e-14)
		}

		// Any plain coefficients must keep their SSE, and come back.
		estimates := make([]float64, m.Layout.Width())
		for j := range estimates {
			estimates[j] = 1 / float64(1+j*j*j)
		}
		want := framedSquares(m.Layout, plain.Squares(plain.Residuals(numtest.VectorOf(estimates))))
		c := shifted.Basis.FromEstimates(estimates)
		back := shifted.Basis.FromShifted(c)
		numtest.Near(t, "the SSE in shifted columns", shifted.SSE(c.Hi), want, 1e-8)
		numtest.Near(t, "the SSE in stable columns", system(t, m).SSE(back.Stable), want, 1e-13)
		numtest.AllNear(t, "slopes", back.Estimates[1:], estimates[1:], 0)
		numtest.Near(t, "intercept", back.Estimates[0], estimates[0], 1e-6) // beside terms as large as 50⁵
	})
}

func TestFeaturesOfRowsMatchTheirMoments(t *testing.T) {
	m := numtest.NewModel(t, numtest.Random(13, 200), "y ~ poly(x, 2) + g*z", "")
	plain := m.Plain()
	for _, standardise := range []bool{true, false} {
		shifted := system(t, m).Shift(standardise)
		features, _ := shifted.Features(standardise)
		cross := shifted.Cross(features)
		panel := kernel.NewPanel(m.Table.Rows, m.Layout.Width())
		m.EachBlock(t, design.Fitting, func(rows *design.Rows, _ []*design.Dictionary) {
			shifted.Basis.Standardise(panel, m.Layout, rows, features)
		})
		for a, feature := range features {
			column := panel.Column(a, m.Table.Rows)
			if standardise {
				numtest.Near(t, "mean square", kernel.Dot(column, column), float64(m.Table.Rows), 1e-13)
			} else {
				numtest.Near(t, "plain value", column[7], plain.X[7][feature.Column].Float(), 1e-13)
			}
			for b := range features {
				other := panel.Column(b, m.Table.Rows)
				norms := math.Sqrt(kernel.Dot(column, column) * kernel.Dot(other, other))
				if got, want := cross[a*len(features)+b], kernel.Dot(column, other); !(math.Abs(got-want) <= 1e-13*norms) {
					t.Errorf("features %d and %d: got the product %g, want %g", a, b, got, want)
				}
			}
		}
	}
}

// On orthonormal combinations, each coefficient is simply its product with the response.
func TestOrthogonalCombinationsGiveTheFit(t *testing.T) { eachModel(t, checkOrthogonal) }

func checkOrthogonal(t *testing.T, m numtest.Model) {
	t.Helper()
	plain := m.Plain()
	weight := system(t, m).Weight.Hi
	const ridge = 30
	framedRidge := math.Ldexp(ridge, m.Layout.WeightExponent)
	for o, want := range map[*Orthogonal]numtest.Fit{
		Solve(system(t, m), 1).Orthogonal():                 plain.LeastSquares(),
		system(t, m).Shift(true).Orthogonal(framedRidge, 1): plain.Ridge(ridge, plain.SDs()),
	} {
		w := make([]float64, len(o.Response))
		kernel.AddScaled(w, o.Response, 1/weight)
		c := o.Coefficients(w)
		numtest.AllNear(t, "estimates", c.Estimates, want.Coefficients.Floats(), 1e-10)
		numtest.AllNear(t, "start", o.Start(c.Stable), w, 1e-10)
	}
}

func TestRidgeAgreesWithItsClosedForm(t *testing.T) {
	const ridge = 30
	for _, formula := range []string{"y ~ poly(x, 6) + g*z", "y ~ 0 + x + z", "y ~ z + id + x"} {
		m := numtest.NewModel(t, numtest.Random(16, 200), formula, "w")
		plain := m.Plain()
		want := plain.Ridge(ridge, plain.SDs())
		shifted := system(t, m).Shift(true)
		c, parameters := shifted.Ridge(math.Ldexp(ridge, m.Layout.WeightExponent), 1)
		numtest.AllNear(t, formula, shifted.Basis.FromShifted(c).Estimates, want.Coefficients.Floats(), 1e-12)
		numtest.Near(t, "parameters", parameters, want.Parameters, 1e-13)
	}
}

func TestLassoFromZeroMeetsItsOptimalityConditions(t *testing.T) {
	const lasso = 300
	m := numtest.NewModel(t, numtest.Random(17, 200), "y ~ poly(x, 3) + z + id + u", "")
	shifted := system(t, m).Shift(true)
	c := dd.NewVector(m.Layout.Width())
	if !shifted.Lasso(t.Context(), c, 0, lasso*m.Layout.TargetFrame().Scale(), 1) {
		t.Error("the optimum was not reached")
	}
	plain := m.Plain()
	estimates := shifted.Basis.FromShifted(c).Estimates
	gradient := plain.Cross(plain.Residuals(numtest.VectorOf(estimates))).Floats()
	for j, sd := range plain.SDs() {
		switch {
		case j > 0 && estimates[j] != 0:
			numtest.Near(t, "the gradient on the support", gradient[j], math.Copysign(lasso*sd, estimates[j]), 1e-10)
		case math.Abs(gradient[j]) > lasso*sd+1e-9:
			t.Errorf("column %d has the gradient %g, and a penalty of %g", j, gradient[j], lasso*sd)
		}
	}
}
