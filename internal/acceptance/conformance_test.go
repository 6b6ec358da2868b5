package acceptance

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/table"
)

// variant is a spec for the rows of mixed. The tolerance is how far two routes to one prediction may differ.
type variant struct {
	name      string
	spec      regress.Spec
	tolerance float64
}

// variants holds some for each kind of model, by its name in the registry.
var variants = map[string][]variant{
	"least squares": {
		{"plain", regress.Spec{Formula: "y ~ a + b"}, 1e-13},
		{"polynomial", regress.Spec{Formula: "log(y) ~ poly(a, b, 4) + h + g * b"}, 1e-13},
		{"bases", regress.Spec{Formula: "y ~ spline(a, 4):g + rbf(b, 3) + sigmoid(w, 2) + fourier(a, 1, period=3) + hinges(b, 2)"}, 1e-13},
		{"clustered", regress.Spec{Formula: "y ~ a + b", StdErrors: "cluster:g", Folds: 3}, 1e-13},
		{"hc3", regress.Spec{Formula: "y ~ a + b + g", StdErrors: "hc3"}, 1e-13},
		{"hac", regress.Spec{Formula: "y ~ a + b + g", StdErrors: "hac"}, 1e-13},
	},
	"bounded least squares": {
		{"on bounds", regress.Spec{Formula: "y ~ poly(a, b, 2) + g", Bounds: "a <= 0.1, (Intercept) = 1", Nonnegative: true, Folds: 3}, 1e-12},
		{"inside", regress.Spec{Formula: "log(y) ~ a + b", Bounds: "a <= 1e6"}, 1e-13},
	},
	"forecast": {
		{"drift", regress.Spec{Formula: "log(y) ~ a + b + g", Trend: regress.DriftTrend}, 1e-12},
		{"level", regress.Spec{Formula: "y ~ b + poly(a, 2)", Trend: regress.LevelTrend}, 1e-12},
	},
	"curve": {
		{"own", regress.Spec{Formula: "y ~ p*a^k + q*b^2 + r*(b > 0)*exp(s*b)", Params: regress.Params("p", "k", "q", "r", "s")}, 1e-13},
		{"Huber", regress.Spec{Formula: "y ~ p*a^k + q*b", Params: regress.Params("p", "k", "q"), Loss: regress.Huber}, 1e-12},
		{"named", regress.Spec{Formula: "log(y) ~ power_law(a)", StdErrors: "hc1", Bounds: "exponent >= 0"}, 1e-13},
	},
	"robust": {
		{"Huber", regress.Spec{Formula: "y ~ poly(a, b, 2) + g", Loss: regress.Huber}, 1e-13},
		{"clustered", regress.Spec{Formula: "log(y) ~ a + b", Loss: regress.Huber, StdErrors: "cluster:g"}, 1e-13},
		{"MM", regress.Spec{Formula: "y ~ a + b * g", Loss: regress.MM}, 1e-13},
	},
	"quantile": {
		{"curved", regress.Spec{Formula: "log(y) ~ spline(a, 3) + b * g", Quantiles: []float64{0.8}}, 1e-12},
		{"clustered", regress.Spec{Formula: "y ~ a + b + offset(a / 2)", Quantiles: []float64{0.3}, StdErrors: "cluster:g"}, 1e-13},
	},
	"robust ridge": {{"auto", regress.Spec{Formula: "y ~ poly(a, b, 2) + g", Loss: regress.Huber, Ridge: regress.Auto()}, 1e-13}},
	"additive": { // differences round the bends that start at the ends of a smooth
		{"curves", regress.Spec{Formula: "log(y) ~ s(a, k=12) + s(b, by=g, k=6) + (1 | h)"}, 1e-11},
		{"surface", regress.Spec{Formula: "y ~ s(a, b, k=16) + (1 | g/h)"}, 1e-11},
		{"gamma", regress.Spec{Formula: "y ~ a + s(b, k=12) + (1 | g)", Family: regress.Gamma}, 1e-11},
	},
	"absorbed effects": {
		{"two", regress.Spec{Formula: "log(y) ~ a + poly(b, 2) | g + h", StdErrors: "cluster:g,h"}, 1e-12},
		{"crossed", regress.Spec{Formula: "y ~ a + b:g | g:h"}, 1e-12},
	},
	"two-stage least squares": {
		{"plain", regress.Spec{Formula: "y ~ b + g | a ~ I(a^3) + h", StdErrors: "hc1"}, 1e-12},
		{"absorbed", regress.Spec{Formula: "y ~ b | g + h | a ~ I(a^3)"}, 1e-12},
	},
	"generalised linear": {
		{"gamma", regress.Spec{Formula: "y ~ poly(a, b, 2) + g", Family: regress.Gamma}, 1e-13},
		{"Tweedie", regress.Spec{Formula: "y ~ b + g + offset(log(a))", Family: regress.Tweedie(1.5), StdErrors: "hc3"}, 1e-13},
		{"absorbed", regress.Spec{Formula: "y ~ a + b | g", Family: regress.Gamma}, 1e-13},
		{"Poisson", regress.Spec{Formula: "y ~ a + b", Family: regress.Poisson, Link: regress.Identity, StdErrors: "cluster:g"}, 1e-13},
	},
	"penalised generalised linear": {
		{"ridge", regress.Spec{Formula: "y ~ b + g + offset(log(a))", Family: regress.Tweedie(1.5), Ridge: regress.Lambda(9)}, 1e-13},
		{"lasso", regress.Spec{Formula: "y ~ poly(a, b, 2) + g", Family: regress.Gamma, Lasso: regress.Auto()}, 1e-13},
	},
	"penalised": {{"elastic net", regress.Spec{Formula: "y ~ poly(a, b, 2) + g", Ridge: regress.Lambda(1), Lasso: regress.Auto()}, 1e-13}},
	"descent": {
		{"sgd", regress.Spec{Formula: "y ~ a + b + g", Solver: regress.SGD}, 1e-13},
		{"ridge", regress.Spec{Formula: "y ~ a + b + g", Solver: regress.LBFGS, Ridge: regress.Lambda(1)}, 1e-13},
	},
	"net": {
		{"two layers", regress.Spec{
			Formula: "log(y) ~ a + poly(b, 2) + g", Hidden: []int{24, 8}, Descent: regress.Descent{Rate: new(0.01), Epochs: new(3)},
		}, 1e-6},
		{"gamma", regress.Spec{
			Formula: "y ~ b + g + offset(log(a))", Family: regress.Gamma, Hidden: []int{24, 8},
			Descent: regress.Descent{Rate: new(0.01), Epochs: new(3)},
		}, 1e-6},
	},
}

// eachKind runs a test on every variant of every kind in the registry.
func eachKind(t *testing.T, test func(t *testing.T, spec regress.Spec, tolerance float64)) {
	t.Helper()
	for _, kind := range kinds.Single {
		for _, v := range variants[kind.Name] {
			t.Run(kind.Name+"/"+v.name, func(t *testing.T) { test(t, v.spec, v.tolerance) })
		}
	}
}

func TestEveryKindInTheRegistryHasVariants(t *testing.T) {
	for _, kind := range kinds.Single {
		if variants[kind.Name] == nil {
			t.Errorf("the kind %q has no variants", kind.Name)
		}
		for _, v := range variants[kind.Name] {
			mentions(t, saved(t, fitSpec(t, text(mixed(100, 4)), v.spec)), fmt.Sprintf("\n  \"kind\": %q,", kind.Name))
		}
	}
}

func TestCrossValidatesAndJoinsASelection(t *testing.T) {
	eachKind(t, func(t *testing.T, spec regress.Spec, tolerance float64) {
		csv := mixed(300, 10)
		spec.Folds = 3
		alone := fitSpec(t, text(csv), spec).Summary()
		_, selection, err := regress.Select(t.Context(), text(csv), spec, regress.Candidates{Formulas: []string{spec.Formula, spec.Formula}})
		if err != nil {
			t.Fatal(err)
		}
		near(t, "the held-out error", 1e4*tolerance, values(selection.Candidates[0].CVRMSE), alone.CV.RMSE)
		if alone.Verdict == nil || alone.Title == "" {
			t.Errorf("the verdict is %v, and the title %q", alone.Verdict, alone.Title)
		}
	})
}

func TestUpdatesToTheExactFitOrSaysWhyNot(t *testing.T) {
	eachKind(t, func(t *testing.T, spec regress.Spec, _ float64) {
		csv := mixed(300, 11)
		m := fitSpec(t, text(csv), spec)
		updated, err := m.Update(t.Context(), text(csv), regress.UpdateOptions{})
		if errors.Is(err, regress.ErrNoUpdate) {
			return
		}
		before, after := m.Summary(), must(updated, err)(t).Summary()
		near(t, "the rows and the penalties", 0, values(float64(after.Rows), after.Ridge, after.Lasso),
			2*float64(before.Rows), before.Ridge, before.Lasso)
		if after.RMSE > before.RMSE*(1+1e-12) { // the same rows twice halve a penalty's hold
			t.Errorf("the RMSE rose from %v to %v", before.RMSE, after.RMSE)
		}
	})
}

// widestInterval returns that for a new row, but for a quantile, which has only a confidence interval.
func widestInterval(spec regress.Spec) regress.Interval {
	if spec.Quantiles != nil {
		return regress.ConfidenceInterval
	}
	return regress.PredictionInterval
}

func TestReloadsToTheSameBits(t *testing.T) {
	eachKind(t, func(t *testing.T, spec regress.Spec, _ float64) {
		csv, path := mixed(300, 5), t.TempDir()+"/model.json"
		m := fitSpec(t, text(csv), spec)
		if err := m.Save(path); err != nil {
			t.Fatal(err)
		}
		loaded := must(regress.Load(path))(t)
		if saved(t, loaded) != saved(t, m) || loaded.String() != m.String() {
			t.Error("the model changed on reloading")
		}
		options := regress.PredictOptions{Interval: widestInterval(spec)}
		before := must(m.Predict(t.Context(), text(csv), options))(t)
		after := must(loaded.Predict(t.Context(), text(csv), options))(t)
		near(t, "values", 0, after.Values, before.Values...)
		near(t, "low", 0, after.Low, before.Low...)
		near(t, "high", 0, after.High, before.High...)
	})
}

func TestSameBitsOnAnyThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	csv := strings.ReplaceAll(mixed(5000, 6), "\n", ","+strings.Repeat("_", 600)+"\n") + ",_" // several pieces
	eachKind(t, func(t *testing.T, spec regress.Spec, _ float64) {
		var first string
		for _, spec.Threads = range []int{1, 2, 7} {
			m := fitSpec(t, text(csv), spec)
			var all strings.Builder
			must(m.PredictCSV(t.Context(), &all, text(csv), regress.PredictOptions{Threads: spec.Threads, Only: true}))(t)
			score := must(m.Score(t.Context(), text(csv), regress.ScoreOptions{Threads: spec.Threads}))(t)
			fmt.Fprint(&all, saved(t, m), score.RMSE, score.MAE, score.RSquared)
			if first == "" {
				first = all.String()
			} else if all.String() != first {
				t.Errorf("%d threads differ from 1", spec.Threads)
			}
		}
	})
}

func TestRowsOfWeightZeroDoNotCount(t *testing.T) {
	eachKind(t, func(t *testing.T, spec regress.Spec, tolerance float64) {
		csv := mixed(300, 7)
		spec.Weights = "w"
		without, with := fitSpec(t, text(csv), spec), fitSpec(t, text(csv+"\n900,90,g9,h9,0,1e6"), spec)
		near(t, "predictions", tolerance, predict(t, with, csv), predict(t, without, csv)...)
		near(t, "standard errors", tolerance, stdErrors(with), stdErrors(without)...)
	})
}

func TestRowBatchAndScoreAgree(t *testing.T) {
	eachKind(t, func(t *testing.T, spec regress.Spec, tolerance float64) {
		csv := mixed(300, 8)
		m := fitSpec(t, text(csv), spec)
		batch, names := predict(t, m, csv), []string{"b", "w", "a"}
		for _, in := range m.Inputs() {
			if in.Levels != nil {
				names = append(names, in.Name)
			}
		}
		predictor := must(m.Predictor(names...))(t)
		bounded := must(m.IntervalPredictor(widestInterval(spec), 0.9, names...))(t)
		limits := must(m.Predict(t.Context(), text(csv), regress.PredictOptions{Interval: widestInterval(spec), Level: 0.9}))(t)
		var rows, squares, absolute float64
		for i, line := range strings.Split(csv, "\n")[1:] {
			cells := strings.Split(line, ",")
			number := func(j int) float64 {
				if cells[j] == "" {
					return nan
				}
				return must(strconv.ParseFloat(cells[j], 64))(t)
			}
			numbers, levels := values(number(1), number(4), number(0)), []string{}
			for _, name := range names[3:] {
				levels = append(levels, cells[strings.Index("abgh", name)])
			}
			near(t, line, tolerance, values(must(predictor.Predict(numbers, levels...))(t)), batch[i])
			p := must(bounded.Predict(numbers, levels...))(t)
			near(t, line, 100*tolerance, values(p.Value, p.Low, p.High), batch[i], limits.Low[i], limits.High[i])
			if miss := number(5) - batch[i]; !math.IsNaN(miss) {
				rows++
				squares += miss * miss
				absolute += math.Abs(miss)
			}
			both := func() {
				_, _ = predictor.Predict(numbers, levels...)
				_, _ = bounded.Predict(numbers, levels...)
			}
			// The race detector, which only short runs use, makes pools drop what they hold.
			if i == 0 && !testing.Short() && testing.AllocsPerRun(10, both) > 0 {
				t.Error("the predictor allocates")
			}
		}
		score := must(m.Score(t.Context(), text(csv), regress.ScoreOptions{}))(t)
		near(t, "score", 10*tolerance, values(float64(score.Rows), score.RMSE, score.MAE), rows, math.Sqrt(squares/rows), absolute/rows)
	})
}

func TestStopsWhenCancelled(t *testing.T) {
	eachKind(t, func(t *testing.T, spec regress.Spec, _ float64) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := regress.Fit(ctx, text(mixed(300, 9)), spec); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}

func TestOneRowsIntervalFollowsItsWeight(t *testing.T) {
	m := fitSpec(t, text("x,y,w\n1,2,1\n2,4,1\n3,5,1\n4,4,1\n5,5,1\n"), regress.Spec{Formula: "y ~ x", Weights: "w"})
	p := must(m.IntervalPredictor(regress.PredictionInterval, 0))(t)
	// At the mean of x, the reach is t·s·√(1/weight + 1/n), with s² = 2.4/3.
	reach := 3.182446305284263 * math.Sqrt(0.8*(1.0/4+1.0/5))
	got := must(p.PredictWeighted(4, values(3)))(t)
	near(t, "the interval", 1e-10, values(got.Value, got.Low, got.High), 4, 4-reach, 4+reach)
	if _, err := p.PredictWeighted(-1, values(3)); !errors.Is(err, table.ErrBadCell) {
		t.Errorf("a negative weight: got %v", err)
	}
}
