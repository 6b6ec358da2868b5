package glm

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
)

// null is the model of the intercept and the offsets alone.
type null struct {
	mean      float64 // of the response
	intercept float64
	nullTotals
	// search is set while the intercept is being found in the passes of the steps.
	search *family.Search
}

// nullTotals is what a pass of the null model adds up.
type nullTotals struct {
	deviance           float64 // NaN if a mean is outside the family's range
	score, information float64 // of the intercept
	saturated          float64 // the log-likelihood of a perfect fit
	weight             float64 // the sum of the rows' own
}

func (t *nullTotals) take(other *nullTotals) {
	t.deviance += other.deviance
	t.weight += other.weight
	t.score += other.score
	t.information += other.information
	t.saturated += other.saturated
	*other = nullTotals{}
}

// start sets each row's first η, less its offset.
func (n *null) start(eta []float64, f *family.Family, y, offsets []float64) {
	for r := range eta {
		mean, offset := n.mean, 0.0
		if offsets != nil {
			offset = offsets[r]
		}
		if offsets != nil && !math.IsNaN(n.deviance) {
			mean = f.Link.Mean(n.intercept + offset)
		}
		eta[r] = f.Link.Of(f.Start(y[r], mean)) - offset
	}
}

// advance moves a search on from where the totals were summed. If that ends it, the deviance becomes the least, or NaN if it is stuck.
func (t *nullTotals) advance(search *family.Search) (ended bool) {
	// After so short a step, the deviance is off by a share of its cube.
	const short = 1e-5
	if !search.Descends(t.deviance) {
		t.deviance = math.NaN()
		return search.Stuck()
	}
	step := t.score / t.information
	if ended = search.Advance([]float64{step}) || search.Size < short; ended {
		t.deviance -= step * t.score
	}
	return ended
}

// fitNull finds the intercept, from where it is. With no offsets that takes one pass, since the mean gives it.
func (r *run) fitNull(ctx context.Context) (err error) {
	r.null.search = nil
	search := family.NewSearch(r.family.Link, []float64{r.null.intercept})
	for range family.MostSteps {
		at, err := r.sumNull(ctx, search.At[0])
		if err != nil {
			return err
		}
		if !at.advance(search) {
			continue
		}
		if search.Stuck() {
			break
		}
		r.null.intercept, r.null.nullTotals = search.At[0], at
		return nil
	}
	at, err := r.sumNull(ctx, r.null.intercept)
	r.null.nullTotals = at
	r.null.deviance = math.NaN()
	return err
}

// followNull moves the intercept on, given the totals that a step's pass found there.
func (r *run) followNull(ctx context.Context, at nullTotals) error {
	ended := at.advance(r.null.search)
	if math.IsNaN(at.deviance) {
		return r.fitNull(ctx)
	}
	r.null.intercept, r.null.nullTotals = r.null.search.At[0], at
	if ended {
		r.null.search = nil
	}
	return nil
}

// sumNull makes a pass at an intercept. Unless some rows do not count, it needs no columns.
func (r *run) sumNull(ctx context.Context, intercept float64) (total nullTotals, err error) {
	if r.panel != nil && r.search != nil {
		err = r.predictor.all().EachBlock(ctx, rows.Pass{}, design.Fitting, func() rows.BlockWorker {
			own, w := newNullSummer(&r.family, intercept, &total), r.counted().newWeigher()
			return rows.BlockWorker{Commit: own.commit, Take: func(b rows.Block) error {
				own.add(b.Encoder, w.priorsOf(b))
				return nil
			}}
		})
		return total, err
	}
	err = r.Each(ctx, rows.Pass{Layouts: []*design.Layout{r.Layout}, Folds: r.Train}, func() dataset.Worker {
		own, encoder := newNullSummer(&r.family, intercept, &total), r.Layout.NewEncoder(r.Rules.Inputs, design.Fitting)
		return dataset.Worker{Commit: own.commit, Take: func(v *design.Values) error {
			if err := encoder.Evaluate(v); err != nil || v.N == 0 {
				return err
			}
			own.add(encoder, encoder.Priors(v))
			return nil
		}}
	})
	return total, err
}

// nullSummer is one thread of that pass.
type nullSummer struct {
	family.Block
	family     *family.Family
	eta        []float64
	own, total *nullTotals
}

func newNullSummer(f *family.Family, intercept float64, total *nullTotals) *nullSummer {
	return &nullSummer{family: f, eta: slices.Repeat([]float64{intercept}, read.BlockRows), own: new(nullTotals), total: total}
}

func (s *nullSummer) add(e *design.Encoder, priors []float64) {
	f, y := s.family, e.Target()
	s.own.saturated += f.Saturated(y, e.Trials(), priors)
	if priors == nil {
		s.own.weight += float64(len(y))
	}
	s.own.weight += floats.Sum(priors)
	if !s.Set(f, s.eta[:len(y)], e.Offsets()) {
		s.own.deviance = math.NaN()
		return
	}
	s.own.deviance += s.Deviance(f, y, priors)
	s.Work(y, priors)
	if !f.Canonical() {
		s.Observe()
	}
	s.own.score += kernel.Dot(s.Weights, s.Residuals)
	s.own.information += floats.Sum(s.Weights)
}

func (s *nullSummer) commit() error {
	s.total.take(s.own)
	return nil
}
