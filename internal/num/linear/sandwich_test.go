package linear

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/numtest"
)

// hc0 returns White's sandwich, whose meat is the moments under the weights (weight·residual)².
func hc0(t *testing.T, m numtest.Model) *Sandwich {
	t.Helper()
	s := Solve(system(t, m), 1)
	residuals := s.Residuals()()
	meat := NewMoments(m.Layout.Design, m.Layout.Levels)
	unit := math.Ldexp(1, m.Layout.WeightExponent) // the adder frames the weights once, and a square needs it twice
	first := 0
	m.EachBlock(t, design.FittingExtended, func(rows *design.Rows, _ []*design.Dictionary) {
		scored := *rows
		scored.Weights = nil
		for r, residual := range residuals.Of(rows) {
			score := m.Weight(first+r) * residual
			scored.Weights = append(scored.Weights, unit*score*score)
		}
		new(Adder).Add(meat, &scored)
		first += rows.N
	})
	return s.Sandwich(meat.System(m.Layout).Gram, 2)
}

// exactHC0 returns the function that multiplies a vector by the covariance of the plain coefficients.
func exactHC0(f numtest.Fit) func(numtest.Vector) numtest.Vector {
	var squares numtest.Vector
	for r, residual := range f.Residuals(f.Coefficients) {
		score := f.Weights[r].Mul(residual)
		squares = append(squares, score.Mul(score))
	}
	meat := f.X.Gram(squares)
	return func(v numtest.Vector) numtest.Vector { return f.Inverse.Times(meat.Times(f.Inverse.Times(v))) }
}

func unitVector(n, j int) numtest.Vector {
	v := numtest.Zeros(n)
	v[j] = numtest.Of(1)
	return v
}

func TestSandwichAgreesWithExactArithmetic(t *testing.T) {
	eachModel(t, func(t *testing.T, m numtest.Model) {
		want := m.Plain().LeastSquares()
		covarianceTimes := exactHC0(want)
		sandwich := hc0(t, m)
		p := m.Layout.Width()

		// The first two columns, one in the middle, and the last two.
		stdErrors := sandwich.StdErrors()
		for _, j := range []int{0, 1, p / 2, p - 2, p - 1} {
			numtest.Near(t, "standard error", stdErrors[j], math.Sqrt(covarianceTimes(unitVector(p, j))[j].Float()), 1e-13)
		}

		// That all the slopes, or the last 8, are 0 means the same for stable columns as for plain ones.
		var tested []int
		for j := max(p-8, 1); j < p; j++ {
			tested = append(tested, j)
		}
		var covariance numtest.Matrix
		for _, j := range tested {
			covariance = append(covariance, covarianceTimes(unitVector(p, j))[tested[0]:])
		}
		b := want.Coefficients[tested[0]:]
		numtest.Near(t, "Wald's F", sandwich.Wald(tested), b.Dot(covariance.Inverse().Times(b)).Float()/float64(len(b)), 1e-11)

		saved := sandwich.Covariance(10, nil).Save()
		loaded, err := saved.Load(m.Layout)
		numtest.Must(t, err)
		fitted := fittedErrors(t, m, loaded)
		for _, r := range []int{0, 1, 100, 529} {
			numtest.Near(t, "a fitted value's error", fitted[r], math.Sqrt(want.X[r].Dot(covarianceTimes(want.X[r])).Float()), 1e-12)
		}
	})
}

func fittedErrors(t *testing.T, m numtest.Model, c *Covariance) (all []float64) {
	t.Helper()
	m.EachBlock(t, design.Predicting, func(rows *design.Rows, _ []*design.Dictionary) {
		stdErrors := make([]float64, rows.N)
		var gradient Gradient
		gradient.SetColumns(m.Layout, rows)
		c.StdErrors(stdErrors, &gradient)
		for _, framed := range stdErrors {
			all = append(all, framed/m.Layout.TargetFrame().Scale())
		}
	})
	return all
}

func TestWaldOfASingularCovarianceIsNaN(t *testing.T) {
	m := numtest.NewModel(t, numtest.Random(10, 50), "y ~ x + z", "")
	oneCluster := system(t, m.Where(func(r int) bool { return r == 0 })).Gram
	sandwich := Solve(system(t, m), 1).Sandwich(oneCluster, 1)
	if one, two := sandwich.Wald([]int{1}), sandwich.Wald([]int{1, 2}); !(one > 0) || !math.IsNaN(two) {
		t.Errorf("got %g for one coefficient, and %g for two", one, two)
	}
}

func TestUnknownColumnGivesItsRowsNoError(t *testing.T) {
	m := numtest.NewModel(t, numtest.Random(11, 50), "y ~ z + g", "")
	unknown := slices.Index(m.Layout.Names(), "g[g02]")
	for r, got := range fittedErrors(t, m, hc0(t, m).Covariance(10, []int{unknown})) {
		if level := m.Table.Levels["g"][r]; math.IsNaN(got) != (level == "g02") {
			t.Errorf("a row of %s has the error %g", level, got)
		}
	}
}

func TestCovarianceOfAnotherShapeIsRefused(t *testing.T) {
	m := numtest.NewModel(t, numtest.Random(12, 50), "y ~ x + z", "")
	for _, diagonal := range [][2]int{{-1, 0}, {2, 1}, {0, 4}, {0, 2}} {
		saved := hc0(t, m).Covariance(10, nil).Save()
		saved.Diagonal = diagonal
		if _, err := saved.Load(m.Layout); !errors.Is(err, errMisfit) {
			t.Errorf("%v: got %v", diagonal, err)
		}
	}
}
