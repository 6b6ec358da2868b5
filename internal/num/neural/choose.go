package neural

import (
	"cmp"
	"context"
	"slices"

	"github.com/regress/regress/internal/num/batches"
)

const (
	fewestToHoldOut = 4
	searchRows      = 1 << 15 // a search on more rows, or more values, uses a sample
	searchValues    = 1 << 22
	searchShare     = 0.03 // of the progress, for each recipe tried
)

// firstRecipe fills in what the options leave open, with the search's first guess.
func (t *trainer) firstRecipe() recipe {
	inputs := t.Deviance.inputsOf(t.rows.Columns())
	r := recipe{shape: shape{inputs, t.Hidden, cmp.Or(t.Activation, SiLU), t.Deviance}, ridge: 0.3 * t.rows.MeanWeight()}
	if t.Deviance != nil {
		r.ridge *= t.Deviance.Null
	}
	if len(r.hidden) == 0 {
		switch n := t.rows.Rows(); {
		case n < 100:
			r.hidden = []int{32, 32}
		case n < 200_000:
			r.hidden = []int{64, 64}
		default:
			r.hidden = []int{128, 128}
		}
	}
	switch {
	case t.Ridge != nil:
		r.ridge = *t.Ridge
	case t.Textbook():
		r.ridge = 0
	}
	return r
}

// choose improves the first recipe one choice at a time, by held-out error.
func (t *trainer) choose(ctx context.Context) (recipe, error) {
	s := &search{trainer: t, sample: t.rows, best: t.firstRecipe()}
	allGiven := t.Ridge != nil && len(t.Hidden) > 0
	if t.Textbook() || t.rows.Rows() < fewestToHoldOut || allGiven {
		return s.best, nil
	}
	if most := min(searchRows, max(searchValues/t.rows.Columns(), mostHeldOut/2)); t.rows.Rows() > most {
		sample, err := t.rows.Pick(t.rows.Sample(most, t.Seed))
		if err != nil {
			return recipe{}, err
		}
		s.sample = batches.Copy[float32](sample)
	}
	s.lowest = s.score(ctx, s.best)
	if len(t.Hidden) == 0 {
		s.tryRecasting(ctx)
	}
	if t.Ridge == nil && !s.walkRidge(ctx, 1.0/4) {
		s.walkRidge(ctx, 4)
	}
	if len(t.Hidden) == 0 {
		if t.Activation == "" {
			s.try(ctx, func(r *recipe) { r.activation = ReLU })
		}
		s.try(ctx, func(r *recipe) { r.hidden = slices.Concat(r.hidden, r.hidden[:1]) })
	}
	return s.best, s.err
}

// search holds the best recipe so far. After an error it does nothing.
type search struct {
	*trainer
	sample *batches.Store[float32]
	best   recipe
	lowest float64
	err    error
}

// tryRecasting tries a line under the net, and warped inputs, where the rows suggest them.
func (s *search) tryRecasting(ctx context.Context) {
	linear, lineErr := s.best.nearlyLinear(ctx, s.sample)
	rows, pickErr := s.sample.Pick(s.sample.Sample(mostHeldOut, s.Seed))
	s.err = cmp.Or(s.err, lineErr, pickErr)
	if s.err != nil {
		return
	}
	if linear {
		s.try(ctx, func(r *recipe) { r.overLine = true })
	}
	if warps := warpsFor(rows, s.best.inputs); warps != nil {
		s.try(ctx, func(r *recipe) { r.warps = warps })
	}
}

// walkRidge multiplies the penalty for as long as that helps, and reports whether it did.
func (s *search) walkRidge(ctx context.Context, factor float64) bool {
	const mostSteps = 5
	steps := 0
	for steps < mostSteps && s.try(ctx, func(r *recipe) { r.ridge *= factor }) {
		steps++
	}
	return steps > 0
}

// try keeps a change to the best recipe if it lowers the held-out error.
func (s *search) try(ctx context.Context, change func(*recipe)) bool {
	r := s.best
	change(&r)
	sse := s.score(ctx, r)
	if s.err != nil || !(sse < s.lowest) {
		return false
	}
	s.best, s.lowest = r, sse
	return true
}

// score returns a recipe's held-out sse, on folds that are the same for all.
func (s *search) score(ctx context.Context, r recipe) (sse float64) {
	if s.err != nil {
		return 0
	}
	const folds = 4
	count := folds
	if s.sample.Rows() > mostHeldOut/2 {
		count = 2
	}
	var trials []trial
	base := s.newRun(r, searchEffort*2/float64(count), false)
	trials, s.err = s.crossFit(ctx, base, s.sample, count, folds, searchShare)
	for _, trial := range trials {
		sse += sumOfSquares(r.heldOutResiduals(trial))
	}
	return sse
}
