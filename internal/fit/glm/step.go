package glm

import (
	"math"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/num/absorb"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
)

// position is where a pass puts the rows, and what it makes of them.
type position struct {
	predictor
	family       *family.Family
	coefficients []float64
	// guess, if set, takes the place of the coefficients. Each row starts between its own response and the null model's mean.
	guess *null
	// ceiling is the deviance from which no step is wanted.
	ceiling float64
	// observed asks for Newton's weights, and not Fisher's.
	observed bool
	// whole asks for the working response, η + residual. Otherwise it is the residual, whose regression is the step.
	whole bool
	// separating, if set, is a direction that moves the rows that are separated. They have no weight.
	separating []float64
	// suspects, if set, makes it a position of the test of separation. The responses are then those of the test.
	suspects *suspects
	// singletons, if set, have no weight either.
	singletons *absorb.Singletons
	// nullAt, if set, is an intercept at which the pass adds up the null model too.
	nullAt *float64
}

// totals is what a pass adds up, beside the moments.
type totals struct {
	deviance float64 // NaN if a mean is outside the family's range
	family.Misses
	separated int64
	null      nullTotals
}

func (t *totals) take(other *totals) {
	t.deviance += other.deviance
	t.Squares += other.Squares
	t.Pearson += other.Pearson
	t.separated += other.separated
	t.null.take(&other.null)
	*other = totals{}
}

// working returns the rows as the regression of a step sees them. Each of their passes adds to the totals, if there are any.
func (p position) working(total *totals) *rows.Data {
	return p.all().Working(func() rows.Reweigher {
		w := p.newWeigher()
		if total == nil {
			return rows.Reweigher{Weigh: w.weigh}
		}
		return rows.Reweigher{Weigh: w.weigh, Commit: func() { total.take(&w.totals) }}
	})
}

// weigher is one thread of a pass at a position.
type weigher struct {
	position
	family.Block
	totals
	y           []float64 // of the block in hand
	eta, priors []float64
	suspecting  *weigher // at the position of the suspects
	nulling     *nullSummer
}

func (p position) newWeigher() *weigher {
	w := &weigher{position: p, eta: make([]float64, read.BlockRows), priors: make([]float64, read.BlockRows)}
	if p.suspects != nil {
		w.suspecting = p.suspects.newWeigher()
	}
	if p.nullAt != nil {
		w.nulling = newNullSummer(p.family, *p.nullAt, nil)
		w.nulling.own = &w.null
	}
	return w
}

// place sets a block's means. It returns η less the offsets, and the rows' own weights.
func (w *weigher) place(b rows.Block) (eta, priors []float64, valid bool) {
	eta, w.y = w.eta[:b.N], b.Encoder.Target()
	offsets := b.Encoder.Offsets()
	if w.suspects != nil {
		w.y, offsets = w.suspects.responses(w.suspecting, b), nil
		unweighted := *b.Rows
		unweighted.Weights = nil
		b.Rows = &unweighted
	}
	if w.guess != nil {
		w.guess.start(eta, w.family, w.y, offsets)
	} else {
		w.combine(eta, b, w.coefficients)
	}
	return eta, w.priorsOf(b), w.Set(w.family, eta, offsets)
}

// priorsOf returns the rows' own weights, with 0 for those that do not count.
func (w *weigher) priorsOf(b rows.Block) []float64 {
	if w.separating == nil && w.singletons == nil {
		return b.Weights
	}
	priors := w.priors[:b.N]
	clear(priors)
	if w.separating != nil {
		w.combine(priors, b, w.separating)
	}
	for r, y := range b.Encoder.Target() {
		switch {
		case math.Abs(priors[r]) > 1 && w.family.AtEnd(y):
			priors[r] = 0
			w.separated++
		case w.singletons != nil && w.singletons.Has(b.Absorbed, r):
			priors[r] = 0
		case b.Weights != nil:
			priors[r] = b.Weights[r]
		default:
			priors[r] = 1
		}
	}
	return priors
}

func (w *weigher) weigh(b rows.Block) (weights, response []float64) {
	if w.nulling != nil {
		w.nulling.add(b.Encoder, b.Weights)
	}
	eta, priors, valid := w.place(b)
	if !valid {
		w.deviance = math.NaN()
		clear(eta)
		return eta, eta
	}
	own := totals{deviance: w.Deviance(w.family, w.y, priors), Misses: w.Work(w.y, priors)}
	w.take(&own)
	if w.observed {
		w.Observe()
	}
	if w.whole || w.guess != nil {
		kernel.AddScaled(w.Residuals, eta, 1)
	}
	return w.Weights, w.Residuals
}
