package penalty

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/rows/fold"
)

// generalised returns the RMSE that generalised cross-validation expects of a
// fit to so many rows, from its own error and its effective number of slopes.
// Each counts 1.4 times, which keeps the criterion from interpolating few rows.
func (p *problem) generalised(sse, slopes float64, rows int64) float64 {
	free := float64(rows) - 1.4*slopes
	if p.intercept {
		free--
	}
	if free <= 0 {
		return math.Inf(1)
	}
	return math.Sqrt(sse/p.weight) * float64(rows) / free
}

// tryWithin is try for training folds that cannot be split.
func tryWithin(ctx context.Context, data Data, train fold.Set, paths [][]Step) (best []Step, step int, err error) {
	judge, _ := data.judge(train)
	c, rows := make([]float64, data.layout().Width()), data.Rows(train)
	for _, path := range paths {
		p, i := data.problem(train), 0
		p.follow(ctx, path, 1, func(w []float64, slopes float64) {
			if path[i].RMSE = p.generalised(judge(p.shifted(c, w)), slopes, rows); best == nil || path[i].RMSE < best[step].RMSE {
				best, step = path, i
			}
			i++
		})
	}
	return best, step, ctx.Err()
}

// fallsShort reports whether the fit at the end of a path may be 1% worse, on its own rows, than with no penalty chosen.
func (s Search) fallsShort(data Data, whole *problem, train fold.Set, end Penalty) bool {
	exact := whole.solveExactly(s.Ridge)
	return whole.cost(exact, Penalty{end.Ridge - s.Ridge, end.Lasso}) > 0.01*sseOf(data, train, exact, whole.weight)
}

// exactError returns the RMSE, by the criterion of a path, of a ridge penalty that is solved in double-double.
func (s Search) exactError(ctx context.Context, data Data, whole *problem, train fold.Set, splits []fold.Split) (float64, error) {
	if len(splits) == 0 {
		fit := whole.solveExactly(s.Ridge)
		return whole.generalised(sseOf(data, train, fit, whole.weight), whole.slopes(fit.Parameters), data.Rows(train)), nil
	}
	sse, weights := make([]float64, len(splits)), make([]float64, len(splits))
	err := parallel.For(s.Threads, len(splits), func(i int) error {
		_, weights[i] = data.judge(splits[i].Held)
		sse[i] = sseOf(data, splits[i].Held, data.problem(splits[i].Train).solveExactly(s.Ridge), weights[i])
		return ctx.Err()
	})
	return math.Sqrt(floats.Sum(sse) / floats.Sum(weights)), err
}

// sseOf returns a fit's framed SSE, to full precision, on some folds of a weight.
func sseOf(data Data, set fold.Set, fit *Fit, weight float64) float64 {
	rmse := math.Ldexp(data.Measure(set, fit).RMSE, data.layout().TargetFrame().Exponent)
	return rmse * rmse * weight
}
