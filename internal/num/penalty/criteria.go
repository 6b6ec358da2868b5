package penalty

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/rows/fold"
)

// gcv returns the RMSE that generalised cross-validation expects of a
// fit to so many rows, from its own error and its effective number of slopes.
// Each counts 1.4 times, which keeps the criterion from interpolating few rows.
func (p *problem) gcv(sse, slopes float64, rows int64) float64 {
	return math.Sqrt(max(sse/p.weight, math.SmallestNonzeroFloat64)) * Optimism(slopes, p.intercept, rows)
}

// Optimism is the ratio of that RMSE to the fit's own.
func Optimism(slopes float64, intercept bool, rows int64) float64 {
	df := float64(rows) - 1.4*slopes
	if intercept {
		df--
	}
	return float64(rows) / max(df, 0)
}

// bestByGCV is crossValidate for training folds that cannot be split.
func bestByGCV(ctx context.Context, data Data, train fold.Set, paths [][]Step) (best []Step, step int, err error) {
	score, _ := data.scorer(train)
	c := make([]float64, data.layout().Width())
	rows := data.Rows(train)
	for _, path := range paths {
		p := data.problem(train)
		i := 0
		p.follow(ctx, path, 1, func(w []float64, slopes float64) {
			path[i].RMSE = p.gcv(score(p.shifted(c, w)), slopes, rows)
			if best == nil || path[i].RMSE < best[step].RMSE {
				best, step = path, i
			}
			i++
		})
	}
	return best, step, ctx.Err()
}

// fallsShort reports whether the fit at the end of a path may be 1% worse, on its own rows, than with no penalty chosen.
func (s Search) fallsShort(ctx context.Context, data Data, whole *problem, train fold.Set, end Penalty) bool {
	exact := whole.solveExactly(ctx, s.Ridge)
	return whole.penaltyOf(exact, Penalty{end.Ridge - s.Ridge, end.Lasso}) > 0.01*sseOf(data, train, exact, whole.weight)
}

// exactError returns the RMSE, by the criterion of a path, of a ridge penalty that is solved in double-double.
func (s Search) exactError(ctx context.Context, data Data, whole *problem, train fold.Set, splits []fold.Split) (float64, error) {
	if len(splits) == 0 {
		fit := whole.solveExactly(ctx, s.Ridge)
		sse := sseOf(data, train, fit, whole.weight)
		return whole.gcv(sse, whole.withoutIntercept(fit.Parameters), data.Rows(train)), nil
	}
	sse, weights := make([]float64, len(splits)), make([]float64, len(splits))
	err := parallel.For(s.Threads, len(splits), func(i int) error {
		_, weights[i] = data.scorer(splits[i].Held)
		fit := data.problem(splits[i].Train).solveExactly(ctx, s.Ridge)
		sse[i] = sseOf(data, splits[i].Held, fit, weights[i])
		return ctx.Err()
	})
	return math.Sqrt(floats.Sum(sse) / floats.Sum(weights)), err
}

// sseOf returns a fit's framed SSE, to full precision, on some folds, given their framed weight.
func sseOf(data Data, set fold.Set, fit *Fit, weight float64) float64 {
	rmse := math.Ldexp(data.Measure(set, fit).RMSE, data.layout().TargetFrame().Exponent)
	return rmse * rmse * weight
}
