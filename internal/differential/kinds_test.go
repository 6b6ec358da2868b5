package differential

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/regress/regress"
)

// kind is a kind of model: how to draw its options, and how to judge its optimum.
type kind struct {
	name  string
	draw  func(*rand.Rand, *trial, *regress.Spec)
	judge func(*result)
}

var kinds = []kind{
	{"exact", func(_ *rand.Rand, _ *trial, spec *regress.Spec) { spec.FoldColumn = "fold" }, judgeLeastSquares},
	{"robust", drawRobust, judgeLeastSquares},
	{"ridge", drawPenalties(true, false), judgeRidge},
	{"unscaled-ridge", drawUnscaledRidge, judgeRidge},
	{"lasso", drawPenalties(false, true), judgeLasso},
	{"tiny-lasso", drawTinyLasso, judgeLasso},
	{"elastic", drawPenalties(true, true), judgeLasso},
	{"auto-ridge", drawAutoRidge, judgeAutoRidge},
	{"auto-lasso", drawAutoLasso, judgeLasso},
	{"bounded", drawBounded, judgeBounded},
	{"outliers", drawRobustLoss, judgeRobustLoss},
	{"quantile", drawQuantile, judgeQuantile},
	{"descent", drawDescent, judgeDescent},
}

// drawRobust asks for what needs each row's leverage, as far as the reference can bear it.
func drawRobust(_ *rand.Rand, t *trial, spec *regress.Spec) {
	if len(t.usable)*len(t.blocks())*t.p < t.effort {
		spec.StdErrors = "hc3"
	}
	if len(t.usable)*t.p*t.p*len(t.blocks()) < t.effort {
		spec.Folds = regress.LeaveOneOut
	}
}

// between draws a number whose logarithm is uniform.
func between(rng *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, rng.Float64())
}

func drawPenalties(ridge, lasso bool) func(*rand.Rand, *trial, *regress.Spec) {
	return func(rng *rand.Rand, t *trial, spec *regress.Spec) {
		spec.NoScale = rng.IntN(4) == 0
		if ridge {
			spec.Ridge = regress.Lambda(rounded(t.weight()) * between(rng, 1e-9, 10))
		}
		if lasso {
			spec.Lasso = regress.Lambda(t.optimum(penalty{noScale: spec.NoScale}, nil).ceiling() * between(rng, 1e-5, 2))
		}
		if rng.IntN(2) == 0 && (!lasso || t.p < 30) {
			spec.FoldColumn = "fold"
		} else if len(t.usable)*t.p*t.p < t.effort/100 {
			spec.Folds = regress.LeaveOneOut
		}
	}
}

func drawUnscaledRidge(rng *rand.Rand, t *trial, spec *regress.Spec) {
	spec.Ridge = regress.Lambda(rounded(t.weight()) * between(rng, 1e-9, 1e-3))
	spec.NoScale = true
}

func drawTinyLasso(rng *rand.Rand, t *trial, spec *regress.Spec) {
	spec.Lasso = regress.Lambda(t.optimum(penalty{}, nil).ceiling() * between(rng, 1e-12, 1e-8))
}

func drawAutoRidge(_ *rand.Rand, _ *trial, spec *regress.Spec) {
	spec.Ridge = regress.Auto()
	spec.FoldColumn = "fold"
}

// drawAutoLasso has penalties chosen. The fit must be the optimum of those that it reports.
func drawAutoLasso(rng *rand.Rand, _ *trial, spec *regress.Spec) {
	spec.Lasso = regress.Auto()
	if rng.IntN(4) == 0 {
		spec.Ridge = regress.Auto()
	}
}

func drawDescent(rng *rand.Rand, t *trial, spec *regress.Spec) {
	spec.Solver = pick(rng, regress.GD, regress.SGD, regress.Adam, regress.LBFGS)
	spec.Descent.Memory = pick[int64](rng, 0, 4096)
	if rng.IntN(2) == 0 {
		spec.Ridge = regress.Lambda(rounded(t.weight()) * between(rng, 1e-6, 1))
		spec.NoScale = rng.IntN(4) == 0
	}
}

// tenDigits is what the docs promise of least squares.
const tenDigits = 1e-10

func judgeLeastSquares(r *result) {
	r.compareFit(tenDigits)
	r.compareInference()
	r.compareHeldOut(tenDigits)
}

func judgeRidge(r *result) {
	r.compareObjective()
	r.compareFit(1e-8)
	r.compareHeldOut(1e-8)
}

// judgeAutoRidge also refits the best step of the path, whose error chose the penalty.
func judgeAutoRidge(r *result) {
	r.compareObjective()
	r.compareFit(1e-8)
	path := r.model.History().Path
	if path == nil || r.got.CV == nil { // an update keeps the penalty
		return
	}
	best := slices.Index(path.CVRMSE, slices.Min(path.CVRMSE))
	want := r.trial.heldOut(r.trial.optimum(penalty{ridge: path.Values[best]}, nil), false)
	r.near("error of the path", "", path.CVRMSE[best], want, 1e-3*want) // enough to rank its steps
}

func judgeLasso(r *result) {
	r.compareObjective()
	r.compareFit(1e-6)
	r.checkOptimality()
	r.compareHeldOut(1e-6)
}

// judgeDescent allows for the rule that stops a run: ‖g‖² under 10⁻¹³ of the mean
// squared error. The fit is then off by √10⁻¹³ over the root of the least curvature, and more on a rare level.
func judgeDescent(r *result) {
	r.compareObjective()
	r.compareFit(1e-4)
}
