package penalty

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/rows/fold"
)

// Search says which penalties to choose, and gives the others.
type Search struct {
	Penalty
	AutoRidge, AutoLasso bool
	Threads              int
}

// Step is a penalty that was tried.
type Step struct {
	Penalty
	// RMSE is the cross-validated error, on the fitted scale.
	RMSE float64
}

// Choice is the outcome of a Search.
type Choice struct {
	Penalty
	// Path holds the steps that differ from the best in only the one penalty, the largest first.
	Path []Step
}

// Choose finds the penalty with the least error over the splits of some training folds.
// Where the other folds leave them no split, it uses generalised cross-validation.
func (s Search) Choose(ctx context.Context, data Data, train fold.Set, splits []fold.Split) (Choice, error) {
	splits = slices.DeleteFunc(slices.Clone(splits), func(s fold.Split) bool { return data.Rows(s.Train) == 0 || data.Rows(s.Held) == 0 })
	if len(splits) == 0 && train == nil {
		return Choice{}, errors.New("there are too few rows or folds to choose a penalty by cross-validation; give it as a number")
	}
	l, whole := data.layout(), data.problem(train)
	s.Penalty = s.framed(l, 1)
	// As in glmnet, a wide problem stops early, since it soon interpolates. But it goes on if it was still gaining.
	depth, size := 1e-6, len(whole.live)
	if int64(size) > data.Rows(train) {
		depth = 1e-2
	}
	try := func(depth float64) ([]Step, int, error) {
		paths := s.paths(whole, data.Rows(train), depth)
		if len(splits) == 0 {
			return tryWithin(ctx, data, train, paths)
		}
		return s.try(ctx, data, whole.weight, paths, splits)
	}
	best, step, err := try(depth)
	if err == nil && s.AutoLasso && depth == 1e-2 && step == len(best)-1 && best[step].RMSE < 0.99*best[step-5].RMSE {
		best, step, err = try(1e-4)
	}
	if err != nil {
		return Choice{}, err
	}
	chosen := best[step].Penalty
	// A path is in float64, so on columns as dependent as the powers of a year it ends far short of no penalty.
	if s.Lasso == 0 && whole.moments != nil && int64(size) < data.Rows(train) && s.fallsShort(data, whole, train, best[len(best)-1].Penalty) {
		rmse, err := s.exactError(ctx, data, whole, train, splits)
		if err != nil {
			return Choice{}, err
		}
		if rmse < 0.99*best[step].RMSE {
			chosen = s.Penalty
		}
	}
	for i := range best {
		best[i].Penalty, best[i].RMSE = best[i].framed(l, -1), math.Ldexp(best[i].RMSE, -l.TargetFrame().Exponent)
	}
	return Choice{chosen.framed(l, -1), best}, nil
}

// geometric returns n values that fall from top to top·depth.
func geometric(top, depth float64, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = top * math.Pow(depth, float64(i)/float64(n-1))
	}
	return values
}

// paths returns the penalties to try. Along each path they fall, so that each fit can start from the last.
func (s Search) paths(p *problem, rows int64, depth float64) (paths [][]Step) {
	ridges, lassos := []float64{s.Ridge}, []float64{s.Lasso}
	if s.AutoLasso {
		lassos = geometric(max(newDescent(p).ceiling, 0x1p-500), depth, 100)
	}
	if s.AutoRidge {
		// From far above the greatest eigenvalue to far below any that matters.
		greatest, least := p.weight, p.weight
		if len(p.diagonal) > 0 {
			greatest, least = slices.Max(p.diagonal), slices.Min(p.diagonal)
		}
		top := 1e3 * greatest * max(1, float64(len(p.live))/float64(rows))
		if ridges = geometric(top, max(1e-10*least, 1e-14*greatest)/top, 80); s.AutoLasso {
			ridges = geometric(least, 1e-4, 5)
		}
	}
	for _, ridge := range ridges {
		if s.AutoLasso || paths == nil {
			paths = append(paths, nil)
		}
		for _, lasso := range lassos {
			paths[len(paths)-1] = append(paths[len(paths)-1], Step{Penalty: Penalty{ridge, lasso}})
		}
	}
	return paths
}

// try cross-validates the paths, and returns the best with its best step.
func (s Search) try(ctx context.Context, data Data, weight float64, paths [][]Step, splits []fold.Split) (best []Step, step int, err error) {
	sse, heldWeight := make([][]float64, len(paths)*len(splits)), make([]float64, len(splits))
	err = parallel.For(s.Threads, len(sse), func(i int) error {
		path, split := paths[i/len(splits)], splits[i%len(splits)]
		p, share := data.problem(split.Train), 1.0
		if s.AutoLasso {
			share = p.weight / weight // the same penalty for each row
		}
		judge, held := data.judge(split.Held)
		if i < len(splits) {
			heldWeight[i] = held
		}
		c := make([]float64, data.layout().Width())
		p.follow(ctx, path, share, func(w []float64, _ float64) { sse[i] = append(sse[i], judge(p.shifted(c, w))) })
		return ctx.Err()
	})
	if err != nil {
		return nil, 0, err
	}
	for k, path := range paths {
		for i := range path {
			var squares, weights float64
			for f, own := range sse[k*len(splits):][:len(splits)] {
				squares, weights = squares+own[i], weights+heldWeight[f]
			}
			if path[i].RMSE = math.Sqrt(squares / weights); best == nil || path[i].RMSE < best[step].RMSE {
				best, step = path, i
			}
		}
	}
	return best, step, nil
}

// follow visits the solution at each step of a path, and its effective number of slopes.
// The lasso penalty is multiplied by a share.
func (p *problem) follow(ctx context.Context, path []Step, share float64, visit func(w []float64, slopes float64)) {
	if path[0].Lasso == 0 {
		solve, w := p.newForm().ridge(), make([]float64, len(p.live))
		for _, step := range path {
			visit(w, solve(w, step.Ridge))
		}
		return
	}
	d := newDescent(p)
	for _, step := range path {
		d.solve(ctx, Penalty{step.Ridge, share * step.Lasso}, roughly)
		visit(d.w, float64(len(d.support())))
	}
}

// Trace returns the columns whose standardised coefficients grow largest along
// a path on all the rows, at most so many, and those coefficients at each step.
func Trace(ctx context.Context, data Data, path []Step, most int) (columns []int, traces [][]float64) {
	l, p := data.layout(), data.problem(nil)
	path = slices.Clone(path)
	for i := range path {
		path[i].Penalty = path[i].framed(l, 1)
	}
	var steps [][]float64
	sizes, order := make([]float64, len(p.live)), make([]int, len(p.live))
	p.follow(ctx, path, 1, func(w []float64, _ float64) {
		steps = append(steps, slices.Clone(w))
		for i := range w {
			sizes[i], order[i] = sizes[i]+math.Abs(w[i]), i
		}
	})
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	for _, i := range order[:min(len(order), most)] {
		trace := make([]float64, len(steps))
		for k, w := range steps {
			trace[k] = math.Ldexp(w[i], -l.TargetFrame().Exponent)
		}
		columns, traces = append(columns, p.live[i]), append(traces, trace)
	}
	return columns, traces
}
