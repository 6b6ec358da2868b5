package penglm

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/rows/fold"
)

// track is a run that follows a path of penalties.
type track struct {
	*run
	held fold.Set    // the folds that score it, if any
	past [][]float64 // its stable coefficients at the last three penalties, the latest first
}

// record notes the coefficients at the present penalty.
func (t *track) record() { t.past = slices.Insert(t.past[:min(len(t.past), 2)], 0, t.Stable) }

// foresee returns a search for the coefficients at the next penalty. It starts by repeating their last move, grown as that one grew.
func (t *track) foresee() *family.Search {
	search := family.NewSearch(t.family.Link, slices.Clone(t.Stable))
	search.Best = t.Stable
	if len(t.past) < 3 {
		return search
	}
	last, before := difference(t.past[0], t.past[1]), difference(t.past[1], t.past[2])
	if growth := floats.Dot(last, before) / floats.Dot(before, before); growth > 0 {
		floats.AddScaled(search.At, min(growth, 1.5), last)
	}
	return search
}

// covers reports whether the step from an expansion to some coefficients is within reach.
func (r *run) covers(limit family.Reach, e expansion, to []float64) bool {
	squared, _ := e.Move(to)
	return limit.Covers(r.family.Link, e.at, difference(to, e.at), squared, e.deviance)
}

// roughly is the method of a path, which ends on a step within some reach.
func (t *track) roughly(ctx context.Context, limit family.Reach) method {
	return method{
		expand: func(stable []float64, _ int) (expansion, error) {
			return t.sketch(ctx, t.at(stable), t.Train)
		},
		step: t.standard.RoughStep,
		near: func(e expansion, _ float64) bool { return t.covers(limit, e, t.Stable) },
	}
}

// score moves a fold's track to its present penalty, and returns its held-out deviance.
//
// On a long table, a fold's coefficients lie so near those of all the rows that one step from
// there finds them. The sums of that step then give the held-out deviance too, with no pass.
func (t *track) score(ctx context.Context, whole byFold, limit family.Reach) (deviance float64, err error) {
	defer t.record()
	if whole != nil && !t.oneOutcome {
		next, err := t.stepNear(ctx, whole(t.Train))
		if err != nil {
			return math.NaN(), err
		}
		if next != nil {
			t.Fit = next
			held := whole(t.held)
			_, rise := held.Move(t.Stable)
			return held.deviance + rise, nil
		}
	}
	if err := t.newton(ctx, t.roughly(ctx, limit), t.foresee()); err != nil {
		return math.NaN(), err
	}
	return t.heldOut(ctx, t.at(t.Stable), t.held)
}

// stepNear returns the step from an expansion, or nil unless that is within a fair reach.
func (r *run) stepNear(ctx context.Context, e expansion) (*penalty.Fit, error) {
	next, err := r.standard.RoughStep(ctx, e, r.penalty)
	if err != nil || !r.covers(family.Fair, e, next.Stable) {
		return nil, err
	}
	return next, nil
}
