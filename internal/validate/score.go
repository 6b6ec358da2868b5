package validate

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
)

// Score sets the errors of trials on the same rows. Those of a sum of columns
// are a quadratic form in the held-out moments; the others share one pass.
func Score(ctx context.Context, trials ...*Trial) error {
	var byRows []*Trial
	for _, t := range trials {
		if t.byMoments() {
			t.scoreMoments()
		} else {
			byRows = append(byRows, t)
		}
	}
	if byRows == nil {
		return nil
	}
	training := byRows[0].Training
	if !training.CanPass() { // as after a merge
		_, err := scoreSample(byRows...)
		return err
	}
	return training.Each(ctx, startPass(byRows), func() dataset.Worker { return newScorer(byRows).worker() })
}

// byMoments reports whether the held-out moments give the trial's errors.
func (t *Trial) byMoments() bool {
	nonlinear := func(m *model.Model) bool { return fit.AsLinear(m.Fitted) == nil }
	offset := t.Design.Offset >= 0 && t.CanPass() // the moments lack the response's own spread
	return t.Moments != nil && t.ScoresAsFitted() && !offset && !t.Refills() && !slices.ContainsFunc(t.Models, nonlinear)
}

func (t *Trial) scoreMoments() {
	_ = parallel.For(t.Threads, len(t.Splits), func(i int) error {
		held := t.Moments.System(t.Splits[i].Held)
		t.Errors[i] = loss.OfCombination(held, fit.AsLinear(t.Models[i].Fitted).Stable)
		return nil
	})
}

// scoreSample sets the errors of trials on the sample. For one trial, it returns what was held out.
func scoreSample(trials ...*Trial) (*heldOut, error) {
	s := newScorer(trials)
	if len(trials) == 1 {
		indices := trials[0].Sample.Indices()
		s.held = &heldOut{indices: indices, fitted: slices.Repeat([]float64{math.NaN()}, len(indices))}
	}
	return s.held, trials[0].EachSampled(startPass(trials), s.worker())
}

// heldOut is what the models of a trial make of the sample's rows that they did not see.
type heldOut struct {
	residuals []float64
	indices   []int64   // the position in the table of each row of the sample
	fitted    []float64 // by row of the sample
}

// add takes the rows that a scorer has just evaluated.
func (h *heldOut) add(e *model.Evaluator, v *design.Values) {
	h.residuals = e.Residuals(h.residuals)
	for r, fitted := range e.Fitted {
		row, _ := slices.BinarySearch(h.indices, v.Index(r))
		h.fitted[row] = fitted
	}
}

// startPass clears the trials' errors, and describes the pass that scores them.
func startPass(trials []*Trial) (pass rows.Pass) {
	for _, t := range trials {
		clear(t.Errors)
		pass.Layouts = append(pass.Layouts, t.Layout)
	}
	return pass
}

// scorer scores rows, for one thread, each by the model that did not see it.
type scorer struct {
	trials     []*Trial
	splitter   *fold.Splitter
	evaluators []*model.Evaluator
	own        map[*model.Model]*model.Evaluator
	errors     [][]loss.Errors // by trial and split, since the last commit
	held       *heldOut        // may be nil
}

func newScorer(trials []*Trial) *scorer {
	s := &scorer{trials: trials, splitter: fold.NewSplitter(trials[0].Folds), own: map[*model.Model]*model.Evaluator{}}
	for _, t := range trials {
		placeholder := &model.Model{Layout: t.Layout} // takeFold puts each split's model in its place
		s.evaluators = append(s.evaluators, placeholder.NewScorer(t.Rules.Inputs))
		s.errors = append(s.errors, make([]loss.Errors, len(t.Splits)))
	}
	return s
}

func (s *scorer) worker() dataset.Worker {
	return dataset.Worker{Take: func(v *design.Values) error { return s.splitter.Each(v, s.takeFold) }, Commit: s.commit}
}

func (s *scorer) takeFold(k int, v *design.Values) error {
	for i, t := range s.trials {
		split := slices.IndexFunc(t.Splits, func(split fold.Split) bool { return split.Held.Has(k) })
		if split < 0 {
			continue
		}
		e := s.evaluators[i]
		if t.Refills() {
			e = s.refilled(t, t.Models[split])
		}
		e.Model = t.Models[split]
		if err := e.Score(&s.errors[i][split], t.Loss(), v); err != nil {
			return err
		}
		if s.held != nil {
			s.held.add(e, v)
		}
	}
	return nil
}

// refilled returns the evaluator of a model that has fills of its own.
func (s *scorer) refilled(t *Trial, m *model.Model) *model.Evaluator {
	if s.own[m] == nil {
		s.own[m] = m.NewScorer(t.Rules.Inputs)
	}
	return s.own[m]
}

func (s *scorer) commit() error {
	for i, t := range s.trials {
		for split, errors := range s.errors[i] {
			t.Errors[split].Merge(errors)
		}
		clear(s.errors[i])
	}
	return nil
}
