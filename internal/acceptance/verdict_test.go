package acceptance

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// wave is so many rows of a noisy sine, with x in a stretch of length 6.
func wave(rng *rand.Rand, rows int, from float64) table.Source {
	return drawn("x,y", rows, func(int) []float64 {
		x := from + 6*rng.Float64()
		return values(x, math.Sin(x)+rng.NormFloat64()/10)
	})
}

func TestTheVerdictHeedsTheTest(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	rows := wave(rng, 300, 0)
	for from, kind := range map[float64]string{0: summary.Sound, 6: summary.FailedTest} {
		test := wave(rand.New(rand.NewPCG(3, 4)), 24, from)
		fitted := fitSpec(t, rows, regress.Spec{Formula: "y ~ poly(x, 5)", Folds: 10, Test: test}).Summary()
		_, selection := selectOf(t, rows, regress.Spec{Formula: "y ~ poly(x, 3..6)", Test: test}, regress.Candidates{})
		for _, s := range []summary.Fit{fitted, selection.Best} {
			mentions(t, s.Verdict.Text, "24 test rows")
			if s.Verdict.Kind != kind {
				t.Errorf("test R² %v: %s", s.Test.RSquared, s.Verdict.Text)
			}
		}
	}
}

func TestAWeakModelIsNotSoundWhereItsEffectIsGone(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	line := func(slope float64) table.Source {
		return drawn("x,y", 2000, func(int) []float64 {
			x := rng.NormFloat64()
			return values(x, slope*x+rng.NormFloat64())
		})
	}
	for _, slope := range []float64{0.4, 0.9} {
		s := fitSpec(t, line(slope), regress.Spec{Folds: 10, Test: line(0)}).Summary()
		if s.Verdict.Untested.Kind != summary.Sound || s.Verdict.Kind == summary.Sound {
			t.Errorf("test R² %v: %s", s.Test.RSquared, s.Verdict.Text)
		}
	}
}

func TestASmallTestOfLikeRowsSeldomOverrulesTheVerdict(t *testing.T) {
	slow(t)
	const tables = 200
	rng := rand.New(rand.NewPCG(5, 6))
	for name, noise := range map[string]func() float64{"normal": rng.NormFloat64, "skewed": rng.ExpFloat64} {
		row := func(int) []float64 {
			x := rng.NormFloat64()
			return values(x, x+noise())
		}
		for _, rows := range []int{1, 3, 10, 50} {
			overruled := 0
			for range tables {
				spec := regress.Spec{Formula: "y ~ x", Folds: 10, Test: drawn("x,y", rows, row)}
				if v := fitSpec(t, drawn("x,y", 100, row), spec).Summary().Verdict; v.Kind != v.Untested.Kind {
					overruled++
				}
			}
			t.Logf("%s noise, %d test rows: %d of %d", name, rows, overruled, tables)
			if overruled > tables/50 {
				t.Errorf("%s noise, %d test rows: %d of %d verdicts were overruled", name, rows, overruled, tables)
			}
		}
	}
}

func TestTheLearningCurveEndsAtTheCrossValidatedError(t *testing.T) {
	slow(t)
	// Past 4,096 rows, a net or a logged response is judged on a sample.
	for _, rows := range []int{200, 6000} {
		rng := rand.New(rand.NewPCG(7, 8))
		source := drawn("a,b,y", rows, func(int) []float64 {
			a, b := rng.NormFloat64(), rng.NormFloat64()
			return values(a, b, 100*math.Exp((a+b+rng.NormFloat64())/4))
		})
		for name, spec := range map[string]regress.Spec{
			"plain": {Folds: 10}, "many folds": {Folds: 20}, "in time": {TimeOrdered: true}, "lasso": {Folds: 10, Lasso: regress.Auto()},
			"log": {Formula: "log(y) ~ a + b", Folds: 10}, "log, leaving one out": {Formula: "log(y) ~ a + b", Folds: regress.LeaveOneOut},
			"net": {Folds: 5, Hidden: []int{3}},
		} {
			s := fitSpec(t, source, spec).Summary()
			last := s.Verdict.Learning[len(s.Verdict.Learning)-1]
			near(t, name, 0, values(last.CVRMSE), s.CV.RMSE)
			if math.Abs(last.TrainRMSE/last.CVRMSE-1) > 0.2 {
				t.Errorf("%s on %d rows: the curve ends at %+v", name, rows, last)
			}
		}
	}
}
