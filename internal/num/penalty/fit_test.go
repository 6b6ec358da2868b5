package penalty

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows/fold"
)

// A row's fold is the remainder of its position.
const folds = 3

func rowsIn(m numtest.Model, set fold.Set) numtest.Model {
	return m.Where(func(r int) bool { return set.Has(r % folds) })
}

func momentsOf(t *testing.T, m numtest.Model, standardise bool) Data {
	t.Helper()
	parts := make([]*linear.Moments, folds)
	for k := range parts {
		parts[k] = linear.NewMoments(m.Layout.Design, m.Layout.Levels)
		own := m.Where(func(r int) bool { return r%folds == k })
		own.EachBlock(t, design.FittingExtended, func(rows *design.Rows, _ []*design.Dictionary) {
			new(linear.Adder).Add(parts[k], rows)
		})
	}
	folded, err := linear.NewFolded(m.Layout.Design, parts)
	numtest.Must(t, err)
	return Moments{Folded: folded, Standardise: standardise, Threads: 1}
}

func wideOf(t *testing.T, m numtest.Model, standardise bool) Data {
	t.Helper()
	wide, err := NewWide(m.Layout, m.Sample(), m.Rules, fold.ByRemainder(folds, false), standardise)
	numtest.Must(t, err)
	return wide
}

// example is data to fit, and the same as the reference sees it.
type example struct {
	numtest.Model
	data        Data
	standardise bool
}

// scales returns what a coefficient is multiplied by before it is penalised.
func (e example) scales(p numtest.Plain) []float64 {
	scales := p.SDs()
	for j, sd := range scales {
		if !e.standardise && sd > 1e-30 {
			scales[j] = 1
		}
	}
	return scales
}

// eachForm runs a test on data that takes each form, standardised and not.
func eachForm(t *testing.T, test func(t *testing.T, e example)) {
	t.Helper()
	wide := numtest.Random(3, 15)
	formula := "y ~ x + z"
	for j := range uint64(18) {
		name := fmt.Sprint("u", j)
		wide.Numbers[name] = numtest.Random(100+j, wide.Rows).Numbers["u"]
		formula += " + " + name
	}
	for _, c := range []struct {
		form, formula string
		table         numtest.Table
		data          func(*testing.T, numtest.Model, bool) Data
	}{
		{"gram", "y ~ poly(x, 2) + z + u + g + h", numtest.Random(1, 150), momentsOf},
		{"levels", "y ~ z + id + x", numtest.Random(2, 210), momentsOf},
		{"rows", formula, wide, wideOf},
	} {
		for _, standardise := range []bool{true, false} {
			t.Run(fmt.Sprint(c.form, "/standardise=", standardise), func(t *testing.T) {
				m := numtest.NewModel(t, c.table, c.formula, "w")
				data := c.data(t, m, standardise)
				if got := fmt.Sprintf("%T", data.problem(nil).newForm()); got != "*penalty."+c.form {
					t.Fatalf("the form is %s", got)
				}
				test(t, example{m, data, standardise})
			})
		}
	}
}

func TestRidgeAgreesWithItsClosedForm(t *testing.T) {
	eachForm(t, func(t *testing.T, e example) {
		for ridge, train := range map[float64]fold.Set{0.01: nil, 300: {true, false, true}} {
			plain := rowsIn(e.Model, train).Plain()
			want := plain.Ridge(ridge, e.scales(plain))
			fit, err := Solve(t.Context(), e.data, train, Penalty{Ridge: ridge})
			numtest.Must(t, err)
			numtest.AllNear(t, "estimates", fit.Estimates, want.Coefficients.Floats(), 1e-11)
			numtest.Near(t, "parameters", fit.Parameters, want.Parameters, 1e-12)
			numtest.Near(t, "SSE", e.data.Measure(train, fit).SSE, want.SSE, 1e-8)
		}
	})
}

func TestNoPenaltyIsLeastSquares(t *testing.T) {
	m := numtest.NewModel(t, numtest.Random(4, 100), "y ~ poly(x, 8) + g", "w")
	fit, err := Solve(t.Context(), momentsOf(t, m, true), nil, Penalty{})
	numtest.Must(t, err)
	numtest.AllNear(t, "estimates", fit.Estimates, m.Plain().LeastSquares().Coefficients.Floats(), 1e-14)
}

// gradient returns XᵀW(y − Xb) for the standardised columns. Its first element is the intercept's, unscaled.
func gradient(p numtest.Plain, scales, estimates []float64) []float64 {
	g := p.Cross(p.Residuals(numtest.VectorOf(estimates))).Floats()
	for j := 1; j < len(g); j++ {
		g[j] /= scales[j]
	}
	return g
}

// lassoCeiling returns the least lasso penalty at which every slope is 0.
func (e example) lassoCeiling() float64 {
	plain := e.Plain()
	mean := make([]float64, e.Layout.Width())
	mean[0] = e.Plain(e.Layout.Names()[1:]...).LeastSquares().Coefficients[0].Float()
	g := gradient(plain, e.scales(plain), mean)[1:]
	return max(slices.Max(g), -slices.Min(g))
}

// assertOptimal checks the Karush–Kuhn–Tucker conditions, and returns the size of the support.
func (e example) assertOptimal(t *testing.T, fit *Fit, penalty Penalty) (support int) {
	t.Helper()
	plain := e.Plain()
	scales := e.scales(plain)
	tolerance := 1e-7 * penalty.Lasso
	for j, slope := range gradient(plain, scales, fit.Estimates) {
		w := fit.Estimates[j] * scales[j]
		var breach float64
		switch {
		case j == 0:
			breach = math.Abs(slope)
		case w == 0:
			breach = math.Abs(slope) - penalty.Lasso
		default:
			breach = math.Abs(slope - penalty.Ridge*w - math.Copysign(penalty.Lasso, w))
			support++
		}
		if !(breach <= tolerance) {
			t.Errorf("%+v: coefficient %d is %g, and breaches its condition by %g", penalty, j, w, breach)
		}
	}
	return support
}

func TestLassoMeetsItsOptimalityConditions(t *testing.T) {
	eachForm(t, func(t *testing.T, e example) {
		ceiling := e.lassoCeiling()
		for _, penalty := range []Penalty{{0, 1.001 * ceiling}, {0, 0.3 * ceiling}, {0, 1e-3 * ceiling}, {20, 0.01 * ceiling}} {
			fit, err := Solve(t.Context(), e.data, nil, penalty)
			numtest.Must(t, err)
			support := e.assertOptimal(t, fit, penalty)
			if !fit.Converged || fit.Parameters != float64(1+support) || (support == 0) != (penalty.Lasso > ceiling) {
				t.Errorf("%+v: %d slopes, %g parameters, converged %v", penalty, support, fit.Parameters, fit.Converged)
			}
		}
	})
}

// Solve runs both of these in turn, so either could hide a fault in the other.
func TestDescentAndActiveSetEachReachTheOptimum(t *testing.T) {
	eachForm(t, func(t *testing.T, e example) {
		p := e.data.problem(nil)
		d := newDescent(p)
		ceiling := e.lassoCeiling()
		numtest.Near(t, "ceiling", Penalty{Lasso: d.ceiling}.plain(e.Layout).Lasso, ceiling, 1e-10)
		for _, penalty := range []Penalty{{0, 0.2 * ceiling}, {0, 2e-3 * ceiling}, {5, 0.05 * ceiling}} {
			if !d.solve(t.Context(), penalty.framed(e.Layout), finalTolerance) {
				t.Errorf("%+v: descent did not converge", penalty)
			}
			e.assertOptimal(t, p.fitOf(d.w, 0), penalty)
			if p.moments != nil {
				wrongSigns := slices.Repeat([]float64{-0.01}, len(p.live))
				e.assertOptimal(t, p.finishLasso(t.Context(), wrongSigns, penalty.framed(e.Layout)), penalty)
			}
		}
	})
}

func TestConstantColumnIsLeftOut(t *testing.T) {
	table := numtest.Random(5, 60)
	table.Derive("constant", func(int) float64 { return 0.1 })
	m := numtest.NewModel(t, table, "y ~ z + x + constant", "w")
	plain := m.Plain("constant")
	for _, data := range []Data{momentsOf(t, m, true), wideOf(t, m, true)} {
		fit, err := Solve(t.Context(), data, nil, Penalty{Ridge: 10})
		numtest.Must(t, err)
		numtest.AllNear(t, "the rest", fit.Estimates[:3], plain.Ridge(10, plain.SDs()).Coefficients.Floats(), 1e-12)
		if !math.IsNaN(fit.Estimates[3]) {
			t.Errorf("%T: the constant has the estimate %g", data, fit.Estimates[3])
		}
	}
}

func TestSolveRefusesAndStops(t *testing.T) {
	m := numtest.NewModel(t, numtest.Random(6, 4), "y ~ x + z + u + w + odd", "")
	if _, err := Solve(t.Context(), wideOf(t, m, true), nil, Penalty{Ridge: 1e-40}); !errors.Is(err, errTinyRidge) {
		t.Errorf("a tiny ridge: got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Solve(ctx, momentsOf(t, m, true), nil, Penalty{Lasso: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}
