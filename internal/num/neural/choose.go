package neural

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/batches"
)

const (
	fewestToHoldOut = 4
	fewestForRamps  = 64      // rows
	searchRows      = 1 << 15 // a search on more rows, or more values, uses a sample
	searchValues    = 1 << 22
	searchShare     = 0.025 // of the progress, for each recipe tried
)

// Choices are what a search varies. They serve for any rows that are like those it saw.
type Choices struct {
	Hidden     []int
	Activation Activation
	Ridge      float64
	Warped     bool // the inputs that have long tails are warped
	OverLine   bool // the net learns what a least-squares line leaves
	Ramps      int  // the most for an input
	Jumps      bool // there are steep ramps too, where the response jumps
}

// selfTuned reports whether the net's shape is to be chosen.
func (t *trainer) selfTuned() bool { return len(t.Hidden) == 0 }

// firstChoices fills in what the options leave open, with the search's first guess for a net without ramps.
func (t *trainer) firstChoices() Choices {
	c := Choices{Hidden: t.Hidden, Activation: cmp.Or(t.Activation, SiLU), Ridge: 0.3 * t.rows.MeanWeight()}
	if t.Deviance != nil {
		c.Ridge *= t.Deviance.Null
	}
	if t.selfTuned() {
		switch n := t.rows.Rows(); {
		case n < 100:
			c.Hidden = []int{32, 32}
		case n < 200_000:
			c.Hidden = []int{64, 64}
		default:
			c.Hidden = []int{128, 128}
		}
	}
	switch {
	case t.Ridge != nil:
		c.Ridge = *t.Ridge
	case t.Textbook():
		c.Ridge = 0
	}
	return c
}

// onRamps returns the first guess for a net with ramps. They do the work of a wide layer, so it is narrow.
func (t *trainer) onRamps(c Choices) Choices {
	units := max(32, t.firstChoices().Hidden[0]/2)
	c.Hidden = []int{units, units, units}
	c.Activation = cmp.Or(t.Activation, ReLU)
	c.Warped = true
	c.Ramps = min(32, max(t.rows.Rows()/12, 8))
	return c
}

// recipe returns what some choices come to on the trainer's rows.
func (t *trainer) recipe(c Choices) recipe {
	s := shape{inputs: t.inputsOf(t.rows.Columns()), hidden: c.Hidden, activation: c.Activation, deviance: t.Deviance, levels: t.Levels}
	r := recipe{shape: s, ridge: c.Ridge, overLine: c.OverLine, adaptive: t.selfTuned()}
	if c.Warped {
		r.warps = warpsFor(t.sorted)
	}
	if c.Ramps > 0 {
		r.ramps = rampsFor(warpedInputs(t.sorted, r.warps), c.Ramps)
	}
	if c.Jumps {
		r.ramps = withJumps(r.ramps, t.glimpse, r.warps)
	}
	return r
}

func (t *trainer) firstRecipe() recipe { return t.recipe(t.firstChoices()) }

// choose improves the first choices one at a time, by held-out error.
func (t *trainer) choose(ctx context.Context) (Choices, error) {
	first := t.firstChoices()
	allGiven := t.Ridge != nil && !t.selfTuned()
	switch {
	case t.Chosen != nil:
		chosen := *t.Chosen
		chosen.Ridge = *cmp.Or(t.Ridge, &chosen.Ridge)
		return chosen, nil
	case t.Textbook() || t.rows.Rows() < fewestToHoldOut || allGiven:
		return first, nil
	case t.Haste == Glancing:
		first.Ridge *= 16 * t.Unexplained // the best ridge grows with the noise
		return t.onRamps(first), nil
	}
	s, err := t.newSearch()
	if err != nil {
		return Choices{}, err
	}
	if t.selfTuned() {
		s.tune(ctx, first)
	} else {
		s.restart(ctx, first)
		s.tuneRidge(ctx)
	}
	return s.best, s.err
}

// search holds the best choices so far. After an error it does nothing.
type search struct {
	*trainer
	sample *batches.Store[float32]
	best   Choices
	lowest float64
	err    error
}

func (t *trainer) newSearch() (*search, error) {
	s := &search{trainer: t, sample: t.rows}
	if most := min(searchRows, max(searchValues/t.rows.Columns(), mostHeldOut/2)); t.rows.Rows() > most {
		sample, err := t.rows.Pick(t.rows.Sample(most, t.Seed))
		if err != nil {
			return nil, err
		}
		s.sample = batches.Copy[float32](sample)
	}
	return s, nil
}

// tune finds the best net without ramps and the best with them, and then improves the better.
func (s *search) tune(ctx context.Context, first Choices) {
	canRamp := s.rows.Rows() >= fewestForRamps && s.recipe(s.onRamps(first)).ramps != nil
	if s.Basis == OnRamps && canRamp {
		first = s.onRamps(first)
	}
	s.restart(ctx, first)
	s.tryRecasting(ctx)
	s.tuneRidge(ctx)
	if s.Basis == EitherBasis && canRamp {
		plain, lowest := s.best, s.lowest
		s.restart(ctx, s.onRamps(plain))
		s.tuneRidge(ctx)
		if !(s.lowest < lowest) {
			s.best, s.lowest = plain, lowest
		}
	}
	if s.Activation == "" {
		other := map[Activation]Activation{SiLU: ReLU, ReLU: SiLU}[s.best.Activation]
		s.try(ctx, func(c *Choices) { c.Activation = other })
	}
	if s.best.Ramps == 0 {
		s.try(ctx, func(c *Choices) { c.Hidden = slices.Concat(c.Hidden, c.Hidden[:1]) })
	} else {
		s.tuneRamps(ctx)
	}
}

// restart makes some choices the best, whatever their error.
func (s *search) restart(ctx context.Context, c Choices) {
	s.best, s.lowest = c, s.score(ctx, c)
}

// tryRecasting tries a line under the net, and warped inputs, where the rows suggest them.
func (s *search) tryRecasting(ctx context.Context) {
	linear, err := s.recipe(s.best).nearlyLinear(ctx, s.sample)
	s.err = cmp.Or(s.err, err)
	if linear {
		s.try(ctx, func(c *Choices) { c.OverLine = true })
	}
	if !s.best.Warped && warpsFor(s.sorted) != nil {
		s.try(ctx, func(c *Choices) { c.Warped = true })
	}
}

// tuneRamps tries steep ramps at jumps, and twice as many ramps. If neither helps, it tries a third as many.
func (s *search) tuneRamps(ctx context.Context) {
	tryMore := func(change func(*Choices)) bool {
		more := s.best
		change(&more)
		return s.recipe(more).width() > s.recipe(s.best).width() && s.try(ctx, change)
	}
	if !tryMore(func(c *Choices) { c.Jumps = true }) && !tryMore(func(c *Choices) { c.Ramps *= 2 }) {
		s.try(ctx, func(c *Choices) { c.Ramps = max(c.Ramps/3, 4) })
	}
}

// tuneRidge lowers the penalty, or else raises it, unless it was given.
func (s *search) tuneRidge(ctx context.Context) {
	if s.Ridge != nil {
		return
	}
	first, before := s.best.Ridge, s.lowest
	if !s.walkRidge(ctx, 1.0/4) && s.walkRidge(ctx, 4) {
		return
	}
	// Once a net has learned all the noise, small changes of the ridge make only chance differences. A leap finds the way out.
	const flat, leap = 0.9, 16
	if s.lowest > flat*before && s.try(ctx, func(c *Choices) { c.Ridge = leap * first }) {
		s.walkRidge(ctx, 4)
	}
}

// walkRidge multiplies the penalty for as long as that clearly helps, and reports whether it helped at all.
func (s *search) walkRidge(ctx context.Context, factor float64) (helped bool) {
	const mostSteps, leastGain = 5, 0.005
	for range mostSteps {
		before := s.lowest
		helped = s.try(ctx, func(c *Choices) { c.Ridge *= factor }) || helped
		if !(s.lowest < (1-leastGain)*before) {
			break
		}
	}
	return helped
}

// try keeps a change to the best choices if it lowers the held-out error.
func (s *search) try(ctx context.Context, change func(*Choices)) bool {
	c := s.best
	change(&c)
	sse := s.score(ctx, c)
	if !(sse < s.lowest) {
		return false
	}
	s.best, s.lowest = c, sse
	return true
}

// score returns the held-out sse of some choices, on folds that are the same for all.
func (s *search) score(ctx context.Context, c Choices) (sse float64) {
	if s.err != nil {
		return math.Inf(1)
	}
	const folds = 4
	count := folds
	if s.sample.Rows() > mostHeldOut/2 {
		count = 2
	}
	r := s.recipe(c)
	var trials []trial
	base := s.newRun(r, searchEffort*2/float64(count), false)
	trials, s.err = s.crossFit(ctx, base, s.sample, count, folds, searchShare)
	for _, trial := range trials {
		sse += sumOfSquares(r.heldOutResiduals(trial))
	}
	return sse
}
