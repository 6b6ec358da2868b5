package train

import (
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows/fold"
)

// judge scores rows, for one thread, each by the model that did not see it.
type judge struct {
	trials     []*Trial
	splitter   *fold.Splitter
	evaluators []*model.Evaluator
	errors     [][]model.Errors
	keeping    bool
	residuals  []float64
}

func (e *Experiment) newJudge(trials []*Trial) *judge {
	j := &judge{trials: trials, splitter: fold.NewSplitter(e.Folds)}
	for _, t := range trials {
		j.evaluators = append(j.evaluators, (&model.Model{Layout: t.Layout}).NewScorer(e.Rules.Inputs))
		j.errors = append(j.errors, make([]model.Errors, len(t.Splits)))
	}
	return j
}

func (j *judge) take(v *design.Values) error {
	return j.splitter.Each(v, func(k int, part *design.Values) error {
		for i, t := range j.trials {
			split := slices.IndexFunc(t.Splits, func(s fold.Split) bool { return s.Held.Has(k) })
			if split < 0 {
				continue
			}
			j.evaluators[i].Model = t.Models[split]
			if err := j.evaluators[i].Tally(&j.errors[i][split], part); err != nil {
				return err
			}
			if j.keeping {
				j.residuals = j.evaluators[i].Residuals(j.residuals)
			}
		}
		return nil
	})
}

func (j *judge) commit() error {
	for i, t := range j.trials {
		for split, errors := range j.errors[i] {
			t.Errors[split].Merge(errors)
		}
		clear(j.errors[i])
	}
	return nil
}
