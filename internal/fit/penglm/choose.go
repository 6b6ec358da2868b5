package penglm

import (
	"context"
	"math"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
)

// choose gives the run the penalty of least held-out deviance, and fits under it. It returns the path that holds it.
//
// Deviances compare only under one θ. A negative binomial's path is followed under the null model's, and then under that of its choice.
func (r *run) choose(ctx context.Context, search penalty.Search) (chosen *path, err error) {
	c, err := newChooser(r, search)
	if err != nil {
		return nil, err
	}
	if r.oneOutcome {
		return nil, r.descend(ctx)
	}
	rounds := 1
	if r.family.Name == family.NegBin {
		null, err := r.null(ctx)
		if err != nil {
			return nil, err
		}
		if null.Layout.Intercept {
			err = null.fitTheta(ctx)
		}
		if err != nil {
			return nil, err
		}
		r.family, rounds = null.family, 2
	}
	for range rounds {
		if chosen, err = c.followAll(ctx, r); err != nil {
			return nil, err
		}
		r.penalty, r.Fit = chosen.penalties[chosen.best], chosen.fits[chosen.best]
		if err := r.fit(ctx); err != nil {
			return nil, err
		}
	}
	return chosen, nil
}

// chooser is what the paths of one search share.
type chooser struct {
	search     penalty.Search
	splits     []fold.Split
	heldWeight float64
	// shares says that the table is long enough for the splits to try a step from the whole's sums.
	shares bool
	// stride is the steps of a grid from one penalty to the next, and reach is where the search for each ends.
	stride int
	reach  family.Reach

	// The paths start from these: the null model of the whole, and of each split.
	null  *run
	nulls []*run
}

// fine leaves six digits of the coefficients. A search within a fold is repeated for each, so it makes do with coarse.
var fine, coarse = family.Reach{Deviance: 1e-6, Size: 0.01}, family.Reach{Deviance: 1e-3, Size: 0.1}

func newChooser(r *run, search penalty.Search) (*chooser, error) {
	c := &chooser{search: search, shares: r.foldsNear(), stride: 1, reach: fine}
	mostSplits := math.MaxInt
	if r.Train != nil {
		mostSplits, c.stride = rows.DefaultFolds/2, 3
		c.reach = coarse
	}
	for _, split := range r.Folds.Splits(r.Train, mostSplits) {
		if r.Rows(split.Train) > 0 && r.Rows(split.Held) > 0 {
			weight, _, _ := r.own.Response(split.Held)
			c.heldWeight += math.Ldexp(weight, -r.Layout.WeightExponent)
			c.splits = append(c.splits, split)
		}
	}
	if c.splits == nil && r.Train == nil {
		return nil, penalty.ErrNoSplit
	}
	return c, nil
}

// followAll follows each grid of a run's penalties, and returns the path with the least score.
func (c *chooser) followAll(ctx context.Context, r *run) (best *path, err error) {
	if err := c.start(ctx, r); err != nil {
		return nil, err
	}
	first, err := r.expand(ctx, r.at(c.null.Stable), r.Train, design.Fitting)
	if err != nil {
		return nil, err
	}
	if math.IsNaN(first.deviance) {
		return nil, fit.ErrNoStart(r.Data, &r.family)
	}
	for _, grid := range r.standard.Grids(c.search, first, r.Rows(r.Train)) {
		p, err := c.follow(ctx, grid)
		if err != nil {
			return nil, err
		}
		if best == nil || p.scores[p.best] < best.scores[best.best] {
			best = p
		}
	}
	return best, nil
}

// start fits the null model of the whole. The splits start from its coefficients, which are near enough.
func (c *chooser) start(ctx context.Context, r *run) (err error) {
	if c.null, err = r.null(ctx); err != nil {
		return err
	}
	c.null.standard = r.standard
	if !r.Layout.Intercept && !r.family.KeepsRange() { // coefficients of 0 would be outside the range
		if err := c.null.begin(ctx); err != nil {
			return err
		}
	}
	c.nulls = make([]*run, len(c.splits))
	return parallel.For(r.Threads, len(c.splits), func(k int) (err error) {
		if c.nulls[k], err = newRun(r.surface, fit.Job{Train: c.splits[k].Train}, r.family); err != nil {
			return err
		}
		if c.nulls[k].oneOutcome {
			return c.nulls[k].begin(ctx)
		}
		c.nulls[k].Fit = c.null.Fit
		return nil
	})
}
