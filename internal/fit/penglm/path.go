package penglm

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit/penalised"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/summary"
)

// path is the penalties that were tried, the largest first.
type path struct {
	penalties []penalty.Penalty
	fits      []*penalty.Fit // to all the training rows
	deviances []float64      // of those
	scores    []float64      // the cross-validated mean deviances
	best      int
}

func (p *path) describe(r *run, search penalty.Search) *summary.Path {
	steps := make([][]float64, len(p.fits))
	for k, fit := range p.fits {
		steps[k] = r.standard.Standardised(fit.Stable)
	}
	columns, traces := penalty.Largest(steps, penalised.Traced)
	for len(columns) > 0 && floats.Norm(traces[len(columns)-1], 1) == 0 { // the intercept, and any that never joined
		columns = columns[:len(columns)-1]
	}
	return penalised.Describe(&summary.Path{CVMeanDeviance: p.scores}, r.Layout, search, p.penalties, columns, traces)
}

// walk takes the fit of all the training rows, and that of each split, down a grid of penalties together.
type walk struct {
	*chooser
	path
	whole  *track
	splits []*track

	last   expansion // of the whole
	shared byFold    // nil unless the splits may start from it
}

// follow goes down a grid until there is no more to gain.
func (c *chooser) follow(ctx context.Context, grid []penalty.Penalty) (*path, error) {
	w := &walk{chooser: c, whole: &track{run: new(*c.null)}}
	for k, split := range c.splits {
		w.splits = append(w.splits, &track{run: new(*c.nulls[k]), held: split.Held})
	}
	for k := 0; k < len(grid); k += c.stride {
		if err := w.visit(ctx, grid[k]); err != nil {
			return nil, err
		}
		if done, err := w.done(ctx, k); done || err != nil {
			return &w.path, err
		}
	}
	return &w.path, nil
}

// visit adds a penalty to the path.
func (w *walk) visit(ctx context.Context, next penalty.Penalty) error {
	t := w.whole
	t.penalty = next
	if err := w.move(ctx); err != nil {
		return err
	}
	t.record()
	_, rise := w.last.Move(t.Stable)
	w.penalties, w.fits = append(w.penalties, next), append(w.fits, t.Fit)
	w.deviances = append(w.deviances, w.last.deviance+rise)
	score, err := w.score(ctx, next)
	w.scores = append(w.scores, score)
	if score < w.scores[w.best] {
		w.best = len(w.scores) - 1
	}
	return err
}

// move takes the whole to its present penalty. On a long table, the last pass foresees
// which columns join, so that one more is enough, or late in the path none.
func (w *walk) move(ctx context.Context) (err error) {
	t := w.whole
	search := t.foresee()
	if w.shared != nil && !math.IsNaN(w.last.deviance) {
		if t.Fit, err = t.standard.RoughStep(ctx, w.last, t.penalty); err != nil || t.covers(fine, w.last, t.Stable) {
			return err
		}
		search.At = t.Stable
	}
	return t.newton(ctx, w.method(ctx), search)
}

// method returns that of the whole's steps, which keeps their last expansion.
func (w *walk) method(ctx context.Context) method {
	t := w.whole
	m := t.roughly(ctx, w.reach)
	if w.splits == nil { // the score then needs the number of parameters
		m = t.exactly(ctx)
	}
	expand := m.expand
	m.expand = func(stable []float64, taken int) (_ expansion, err error) {
		if !w.shares {
			w.last, err = expand(stable, taken)
			return w.last, err
		}
		w.shared, err = t.expandFolds(ctx, t.at(stable), t.Train)
		w.last = w.shared(t.Train)
		return w.last, err
	}
	return m
}

// score returns the cross-validated mean deviance at a penalty. With no splits, it is that of generalised cross-validation.
func (w *walk) score(ctx context.Context, next penalty.Penalty) (float64, error) {
	whole := w.whole
	if w.splits == nil {
		optimism := penalty.Optimism(whole.Parameters, false, whole.Rows(whole.Train))
		return w.deviances[len(w.deviances)-1] * optimism * optimism, nil
	}
	deviances := make([]float64, len(w.splits))
	err := parallel.For(whole.Threads, len(w.splits), func(k int) (err error) {
		t := w.splits[k]
		t.penalty = next
		if w.search.AutoLasso {
			t.penalty.Lasso *= t.weight / whole.weight // the same penalty for each row
		}
		deviances[k], err = t.score(ctx, w.shared, w.reach)
		return err
	})
	return floats.Sum(deviances) / w.heldWeight, err
}

// done reports whether to stop at a step of the grid.
func (w *walk) done(ctx context.Context, step int) (bool, error) {
	const (
		usual    = 100  // steps, past which a path goes on only while it gains
		patience = 10   // steps past the best
		worse    = 1.1  // a ratio of held-out deviances that shows over-fitting
		flat     = 1e-5 // a fall in the deviance over one step, as a share of it
		perfect  = 1e-7 // a share of the first deviance
	)
	last := len(w.scores) - 1
	deviance := w.deviances[last]
	switch {
	case step+w.stride >= usual && w.best < last,
		(last-w.best)*w.stride >= patience && !(w.scores[last] < worse*w.scores[w.best]),
		deviance < perfect*w.deviances[0]:
		return true, nil
	case step < patience || w.whole.Moments == nil || math.Abs(w.deviances[last-1]-deviance) > flat*float64(w.stride)*deviance:
		return false, nil
	}
	// A path may be flat for a while before a column of small scale joins it, so ask what the rest of it could gain.
	t := w.whole
	e, err := t.expand(ctx, t.at(t.Stable), t.Train, design.Fitting)
	if err != nil || math.IsNaN(e.deviance) {
		return true, err
	}
	end, err := t.standard.Step(ctx, e, w.search.Penalty)
	if err != nil {
		return true, err
	}
	_, rise := e.Move(end.Stable)
	return -rise < 10*flat*min(deviance, w.deviances[0]-deviance), nil
}
