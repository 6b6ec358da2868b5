package acceptance

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

var steppers = []regress.Solver{regress.GD, regress.SGD, regress.Adam, regress.LBFGS}

func textbook(formula string, solver regress.Solver, rate float64, epochs int, init ...float64) regress.Spec {
	return regress.Spec{Formula: formula, Solver: solver, NoScale: true, Descent: regress.Descent{Rate: &rate, Epochs: &epochs, Init: init}}
}

func TestTextbookGradientDescent(t *testing.T) {
	var trace strings.Builder
	spec := textbook("y ~ x", regress.GD, 0.02, 1001, 0)
	spec.Descent.Trace, spec.Descent.CheckGradient = &trace, true
	m := fitSpec(t, text("x,y\n1,1\n2,2\n3,3"), spec)
	near(t, "the end", 2e-9, m.Coefficients(), 0.0331292832, 0.9854263714)
	near(t, "the gradient", 1e-6, m.Summary().Solver.GradientCheck.Numeric, -6, -14)
	lines := strings.Split(trace.String(), "\n")
	if len(lines) != 1004 || lines[0] != "epoch,sse,(Intercept),x" || lines[1] != "0,14,0,0" {
		t.Fatalf("the trace has %d lines, and starts %q", len(lines), lines[:2])
	}
	first := strings.Split(lines[2], ",")
	near(t, "epoch 1", 1e-14, values(must(strconv.ParseFloat(first[2], 64))(t), must(strconv.ParseFloat(first[3], 64))(t)), 0.04, 0.28/3)
	if epochs := m.History().Epochs; len(epochs) > 400 || epochs[1].Epoch != 1 || epochs[len(epochs)-1].Epoch != 1001 {
		t.Errorf("%d epochs were kept", len(epochs))
	}
}

func TestTextbookStepsOnStandardisedColumns(t *testing.T) {
	// From 0, one step of rate ½ on a standardised column goes half way.
	for _, solver := range []regress.Solver{regress.GD, regress.SGD} {
		spec := textbook("y ~ x", solver, 0.5, 1, 0)
		spec.NoScale = false
		if solver == regress.SGD {
			spec.Descent.Batch = 5
		}
		near(t, string(solver), 1e-14, fitSpec(t, text(base), spec).Coefficients(), 1.1, 0.3)
		spec.Descent.Epochs = new(0)
		spec.Descent.Init = values(3.5, -2)
		near(t, "the start", 1e-14, fitSpec(t, text(base), spec).Coefficients(), 3.5, -2)
	}
}

func TestTextbookSGDOnDiabetes(t *testing.T) {
	for epochs, want := range map[int][]float64{1: {99.40935565, 587.86545400}, 99: {123.39414383, 913.59733643}} {
		spec := textbook("target ~ bmi", regress.SGD, 1, epochs, 1)
		spec.Descent.Batch, spec.Descent.NoShuffle = 1, true
		m := fitSpec(t, table.File(diabetes), spec)
		near(t, "coefficients", 1e-10, m.Coefficients(), want...)
		if epochs == 99 {
			near(t, "prediction", 1e-10, predict(t, m, "bmi\n0.18"), 287.84166439)
		}
	}
	automatic := fitSpec(t, table.File(diabetes), regress.Spec{Formula: "target ~ bmi", Solver: regress.SGD})
	near(t, "left to itself", 1e-6, automatic.Coefficients(), 152.13348, 949.43526)
}

func TestLessonDescent(t *testing.T) {
	dose := table.File(reference(t, "lesson/dose_train.csv"))
	test := table.File(reference(t, "lesson/dose_test.csv"))
	j := func(source table.Source, spec regress.Spec) []float64 {
		return values(fitSpec(t, source, spec).Summary().SSE / 2)
	}
	near(t, "a guessed line", 1e-14, j(dose, textbook("y ~ x", regress.GD, 0.1, 0, 3.5, -2)), 6.171744429866503)
	near(t, "a guessed cubic", 1e-14, j(dose, textbook("y ~ poly(x, 3)", regress.GD, 0.1, 0, 3.5, -5, 3, -0.7)), 4.965242925784168)
	for _, formula := range []string{"y ~ x", "y ~ poly(x, 3)", "y ~ poly(x, 6)"} {
		near(t, formula, 1e-8, j(dose, regress.Spec{Formula: formula, Solver: regress.LBFGS}), j(dose, regress.Spec{Formula: formula})...)
	}
	for _, solver := range steppers {
		near(t, "degree 12", 1e-8, j(test, regress.Spec{Formula: "y ~ poly(x, 12)", Solver: solver}), 4.468995206073)
	}
	near(t, "mini-batches", 1e-3, j(test, regress.Spec{Solver: regress.SGD, Descent: regress.Descent{Batch: 10}}), j(test, regress.Spec{})...)
}

func converges(t *testing.T, source table.Source, spec regress.Spec, tolerance float64) {
	t.Helper()
	exact := fitSpec(t, source, spec).Summary()
	for _, spec.Solver = range steppers {
		s := fitSpec(t, source, spec).Summary()
		near(t, fmt.Sprint(spec.Formula, " by ", spec.Solver), tolerance, values(s.SSE), exact.SSE)
		if !s.Solver.Converged || s.Solver.Stop == "" {
			t.Errorf("%s: %+v", spec.Formula, s.Solver)
		}
	}
}

func TestSolversConvergeOnRealTables(t *testing.T) {
	for _, r := range readJSON[[]struct{ File, Formula, Weights string }](t, "testdata/r/lm.json") {
		if !testing.Short() || r.File != "diamonds.csv" && r.File != "california_housing.csv" {
			spec := regress.Spec{Formula: r.Formula, Weights: r.Weights, Checks: regress.NoChecks}
			converges(t, table.File(reference(t, "real/"+r.File)), spec, 1e-8)
		}
	}
}

func TestSolversShareOneObjective(t *testing.T) {
	x, y := sparse(200, 4, 3)
	weights := make([]float64, len(y))
	for i := range weights {
		weights[i] = 1000 * float64(1+i%3)
	}
	source := table.Rows(x, nil, table.Numbers("y", y), table.Numbers("w", weights))
	for _, spec := range []regress.Spec{
		{Formula: "y ~ x1 + x2", Ridge: regress.Lambda(30)},
		{Formula: "y ~ x1 + x2", Ridge: regress.Lambda(30_000), Weights: "w"},
		{Formula: "y ~ poly(x4, 5) + x1", Ridge: regress.Lambda(30_000), Weights: "w", NoScale: true},
		{Formula: "y ~ 0 + x1 * x2", Ridge: regress.Auto()},
		{Formula: "y ~ x1 + I(2 * x1) + x3"},
	} {
		converges(t, source, spec, 1e-6)
		exact := fitSpec(t, source, spec).Coefficients()
		spec.Solver = regress.LBFGS
		near(t, spec.Formula, 1e-6, fitSpec(t, source, spec).Coefficients(), exact...)
	}
}

func TestOrdinaryUnitsDoNotExplode(t *testing.T) {
	const csv = "x,y\n1000,250\n2000,450\n3000,650\n4000,850"
	for _, solver := range steppers {
		near(t, string(solver), 1e-8, fitSpec(t, text(csv), regress.Spec{Solver: solver}).Coefficients(), 50, 0.2)
	}
	for _, solver := range steppers[:2] {
		m, err := regress.Fit(t.Context(), text(csv), textbook("y ~ x", solver, 1, 100))
		fails(t, err, "learning rate 1 ", "Spec.Descent.Rate")
		if m != nil || !errors.As(err, new(*regress.DivergedError)) {
			t.Errorf("got %v and a %T", m, err)
		}
	}
}

func TestSpooledRowsTrainAsWell(t *testing.T) {
	csv := curved(20_000)
	spec := regress.Spec{Formula: "y ~ poly(a, 2) + b", Solver: regress.SGD, Descent: regress.Descent{Memory: 1 << 10}}
	near(t, "coefficients", 1e-6, fitSpec(t, pipe(csv), spec).Coefficients(), fit(t, spec.Formula, csv).Coefficients()...)
}

func TestContradictionsAreRefusedBeforeReading(t *testing.T) {
	for option, spec := range map[string]regress.Spec{
		"--lr":         {Solver: regress.GD, Descent: regress.Descent{Rate: new(0.0)}},
		"--epochs":     {Descent: regress.Descent{Epochs: new(3)}},
		"--batch":      {Solver: regress.LBFGS, Descent: regress.Descent{Batch: 8}},
		"--betas":      {Solver: regress.SGD, Descent: regress.Descent{Betas: &[2]float64{0.9, 0.99}}},
		"--momentum":   {Solver: regress.SGD, Descent: regress.Descent{Momentum: math.Inf(1)}},
		"--solver":     {Solver: regress.Exact, Hidden: []int{3}},
		"--lasso":      {Hidden: regress.AutoHidden(), Lasso: regress.Auto()},
		"--activation": {Activation: "tanh"},
		"--hidden":     {Hidden: []int{100_000, 100_000}},
	} {
		_, err := regress.Fit(t.Context(), table.File("nowhere.csv"), spec)
		if refused, _ := errors.AsType[*regress.OptionError](err); refused == nil || refused.Option != option {
			t.Errorf("%s: got %v", option, err)
		}
	}
}

func TestSlowDivergenceIsAnError(t *testing.T) {
	const csv = "x,y\n1,2\n2,4\n3,5\n4,4\n5,5" // standardised, gd is stable below a rate of 2·(1 + momentum)
	for _, c := range []struct {
		solver         regress.Solver
		rate, momentum float64
		epochs         int
		diverges       bool
	}{
		{regress.GD, 2.05, 0, 100, true},
		{regress.GD, 2.001, 0, 3, true},
		{regress.GD, 3.02, 0.5, 100, true},
		{regress.GD, 3.001, 0.5, 20, true},
		{regress.GD, 3.801, 0.9, 2, true},
		{regress.GD, 2.999, 0.5, 20, false},
		{regress.Adam, 1000, 0, 3, true},
		{regress.GD, 1.99, 0, 3, false},
		{regress.GD, 1, 0, 1000, false},
		{regress.GD, 2.5, 0.9, 2, false},
		{regress.SGD, 0.5, 0, 100, false},
		{regress.Adam, 1, 0, 100, false},
	} {
		spec := regress.Spec{Solver: c.solver, Descent: regress.Descent{Rate: &c.rate, Epochs: &c.epochs, Momentum: c.momentum}}
		m, err := regress.Fit(t.Context(), text(csv), spec)
		if errors.As(err, new(*regress.DivergedError)) != c.diverges || (m == nil) != c.diverges {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestAPoorTextbookRunSaysSo(t *testing.T) {
	spec := regress.Spec{Solver: regress.GD, Descent: regress.Descent{Rate: new(2.999), Epochs: new(20), Momentum: 0.5}}
	warns(t, fitSpec(t, text(base), spec), "worse than a constant")
}

func TestAnAutomaticRunSaysWhatItOverruled(t *testing.T) {
	spec := regress.Spec{Solver: regress.GD, NoScale: true, Descent: regress.Descent{Rate: new(5.0)}}
	m := fitSpec(t, text(base), spec)
	near(t, "coefficients", 1e-6, m.Coefficients(), 2.2, 0.6)
	warns(t, m, "--lr 5 was only the first rate", "despite --no-scale", "--epochs")
	mentions(t, m.String(), "\nwarning: the solver tuned itself")
}

func TestNoHiddenLayersIsALinearModel(t *testing.T) {
	near(t, "coefficients", 1e-15, fitSpec(t, text(base), regress.Spec{Hidden: []int{}}).Coefficients(), 2.2, 0.6)
}

func TestLBFGSTakesTheColumnsAsTheyAreWhereItCan(t *testing.T) {
	csv := curve(20, func(i int) float64 { return 10 + float64(i) }, math.Sqrt)
	for formula, asGiven := range map[string]bool{"y ~ x": true, "y ~ poly(x, 8)": false} {
		exact := fitSpec(t, text(csv), regress.Spec{Formula: formula})
		m := fitSpec(t, text(csv), regress.Spec{Formula: formula, Solver: regress.LBFGS, NoScale: true, Checks: regress.NoChecks})
		near(t, formula, 1e-6, m.Coefficients(), exact.Coefficients()...)
		s := m.Summary()
		if learnt := s.Solver.Epochs > 2 && len(s.Warnings) == 0; learnt != asGiven || s.Solver.Orthonormal == asGiven {
			t.Errorf("%s:\n%v", formula, m)
		}
	}
}
