package penalty

import (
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

// Searches reports whether there is any penalty to choose.
func (s Search) Searches() bool { return s.AutoRidge || s.AutoLasso }

// Chosen returns the names of the penalties to choose. The last is the one that a path is of.
func (s Search) Chosen() (names []string) {
	if s.AutoRidge {
		names = append(names, "ridge")
	}
	if s.AutoLasso {
		names = append(names, "lasso")
	}
	return names
}

// Along returns the part of a penalty that a path is of.
func (s Search) Along(p Penalty) float64 {
	if s.AutoLasso {
		return p.Lasso
	}
	return p.Ridge
}

// ErrNoSplit is the error of a search that has nothing to hold out.
var ErrNoSplit = errors.New("there are too few rows or folds to choose a penalty by cross-validation; give it as a number")

// Choice is the outcome of a Search.
type Choice struct {
	Penalty
	// Path holds the steps that differ from the best in only the one penalty, the largest first.
	Path []Step
}

// Choose finds the penalty with the least error over the splits of some training folds.
// Where the other folds leave them no split, it uses generalised cross-validation.
func (s Search) Choose(ctx context.Context, data Data, train fold.Set, splits []fold.Split) (Choice, error) {
	splits = slices.DeleteFunc(slices.Clone(splits), func(split fold.Split) bool {
		return data.Rows(split.Train) == 0 || data.Rows(split.Held) == 0
	})
	if len(splits) == 0 && train == nil {
		return Choice{}, ErrNoSplit
	}
	l := data.layout()
	whole := data.problem(train)
	s.Penalty = s.framed(l)
	// A path falls to a share of its first lasso penalty: its depth. As in glmnet, that of a wide
	// problem is shallow, since it soon interpolates. But it goes deeper if it was still gaining.
	const usualDepth, shallow, deeper = 1e-6, 1e-2, 1e-4
	columns := int64(len(whole.live))
	rows := data.Rows(train)
	depth := usualDepth
	if columns > rows {
		depth = shallow
	}
	try := func(depth float64) ([]Step, int, error) {
		paths := s.paths(whole, rows, depth)
		if len(splits) == 0 {
			return bestByGCV(ctx, data, train, paths)
		}
		return s.crossValidate(ctx, data, whole.weight, paths, splits)
	}
	best, step, err := try(depth)
	if err == nil && s.AutoLasso && depth == shallow && stillGaining(best, step) {
		best, step, err = try(deeper)
	}
	if err != nil {
		return Choice{}, err
	}
	chosen := best[step].Penalty
	// A path is in float64, so on columns as dependent as the powers of a year it ends far short of no penalty.
	solvable := s.Lasso == 0 && whole.moments != nil && columns < rows
	if solvable && s.fallsShort(ctx, data, whole, train, best[len(best)-1].Penalty) {
		rmse, err := s.exactError(ctx, data, whole, train, splits)
		if err != nil {
			return Choice{}, err
		}
		if rmse < 0.99*best[step].RMSE {
			chosen = s.Penalty
		}
	}
	for i := range best {
		best[i].Penalty = best[i].plain(l)
		best[i].RMSE = math.Ldexp(best[i].RMSE, -l.TargetFrame().Exponent)
	}
	return Choice{chosen.plain(l), best}, nil
}

// stillGaining reports whether the best step is a path's last, and 1% better than five steps before.
func stillGaining(path []Step, best int) bool {
	return best == len(path)-1 && path[best].RMSE < 0.99*path[best-5].RMSE
}

// crossValidate scores the paths on the splits, and returns the best with its best step.
func (s Search) crossValidate(ctx context.Context, data Data, weight float64, paths [][]Step, splits []fold.Split) ([]Step, int, error) {
	sse := make([][]float64, len(paths)*len(splits))
	heldWeight := make([]float64, len(splits))
	err := parallel.For(s.Threads, len(sse), func(i int) error {
		path, split := paths[i/len(splits)], splits[i%len(splits)]
		p := data.problem(split.Train)
		share := 1.0
		if s.AutoLasso {
			share = p.weight / weight // the same penalty for each row
		}
		score, held := data.scorer(split.Held)
		if i < len(splits) {
			heldWeight[i] = held
		}
		c := make([]float64, data.layout().Width())
		p.follow(ctx, path, share, func(w []float64, _ float64) {
			sse[i] = append(sse[i], score(p.shifted(c, w)))
		})
		return ctx.Err()
	})
	if err != nil {
		return nil, 0, err
	}
	var best []Step
	var step int
	for k, path := range paths {
		for i := range path {
			var squares, weights float64
			for f, own := range sse[k*len(splits):][:len(splits)] {
				squares += own[i]
				weights += heldWeight[f]
			}
			path[i].RMSE = math.Sqrt(squares / weights)
			if best == nil || path[i].RMSE < best[step].RMSE {
				best, step = path, i
			}
		}
	}
	return best, step, nil
}
