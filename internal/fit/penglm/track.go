package penglm

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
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

// reach bounds a step that is taken as the last. Newton's error is about the square of its step.
type reach struct {
	deviance float64 // its squared length, as a share of the deviance
	size     float64 // as family.Search measures it, which heeds a column that few rows have
}

var (
	// fine leaves about six digits of the coefficients, and fair five of the held-out deviance.
	fine = reach{1e-6, 0.01}
	fair = reach{2e-4, 0.05}
)

// covers reports whether a step from an expansion is within reach.
func (limit reach) covers(e expansion, to []float64, size float64) bool {
	if !(size < limit.size) {
		return false
	}
	squared, _ := e.Move(to)
	return squared < limit.deviance*e.deviance
}

// roughly is the method of a path, which ends on a step within some reach.
func (t *track) roughly(ctx context.Context, limit reach) method {
	return method{
		expand: func(stable []float64, _ int) (expansion, error) { return t.expand(ctx, t.at(stable), t.Train, design.Fitting) },
		step:   t.standard.RoughStep,
		near:   func(e expansion, size float64) bool { return limit.covers(e, t.Stable, size) },
	}
}

// shared is the expansion of every fold at one point.
type shared struct {
	of func(fold.Set) expansion
	at []float64
}

// score moves a fold's track to its present penalty, and returns its held-out deviance.
//
// On a long table, a fold's coefficients lie so near those of all the rows that one step from
// there finds them. The sums of that step then give the held-out deviance too, with no pass.
func (t *track) score(ctx context.Context, whole *shared, limit reach) (deviance float64, err error) {
	defer t.record()
	if whole != nil && !t.oneOutcome {
		e := whole.of(t.Train)
		next, err := t.standard.RoughStep(ctx, e, t.penalty)
		if err != nil {
			return math.NaN(), err
		}
		search := family.NewSearch(t.family.Link, nil)
		search.Best = whole.at
		search.Advance(difference(next.Stable, whole.at))
		if fair.covers(e, next.Stable, search.Size) {
			t.Fit = next
			held := whole.of(t.held)
			_, rise := held.Move(t.Stable)
			return held.deviance + rise, nil
		}
	}
	if err := t.newton(ctx, t.roughly(ctx, limit), t.foresee()); err != nil {
		return math.NaN(), err
	}
	return t.heldOut(ctx, t.at(t.Stable), t.held)
}
