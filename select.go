package regress

import (
	"context"
	"slices"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/choose"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/train"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// Candidates are the models for [Select] to compare: every combination of
// these lists. An empty list stands for the one value in the [Spec].
type Candidates struct {
	// Formulas may hold ranges, as in "y ~ poly(x, 0..12)".
	Formulas       []string
	Ridges, Lassos []Penalty
	Hidden         [][]int
}

// Select compares candidates by cross-validation, on the same rows and folds,
// and returns the best, refitted on all the rows. Given only one plain formula,
// it proposes candidates itself: curves, interactions, logarithms and penalties.
// The spec's Test is reported, and never used to choose.
func Select(ctx context.Context, source table.Source, spec Spec, candidates Candidates) (*Model, summary.Selection, error) {
	specs, err := candidates.expand(spec)
	if err != nil {
		return nil, summary.Selection{}, err
	}
	data, err := open(ctx, source, spec.Threads)
	if err != nil {
		return nil, summary.Selection{}, err
	}
	defer data.Close()
	var selected summary.Selection
	best, err := dataset.Reread(ctx, data, func() (best *Model, err error) {
		best, selected, err = selectAmong(ctx, data, specs)
		return best, err
	})
	return best, selected, err
}

// selectAmong is Select for a table that is open.
func selectAmong(ctx context.Context, data *dataset.Dataset, specs []Spec) (*Model, summary.Selection, error) {
	s := selection{spec: specs[0], specs: specs, data: data}
	for _, step := range []func(context.Context) error{s.propose, s.compare, s.illustrate, s.test} {
		if err := step(ctx); err != nil {
			return nil, summary.Selection{}, public(err)
		}
	}
	s.best.history.Candidates = s.table
	return s.best, nulljson.Clone(summary.Selection{Candidates: s.table, Best: s.best.summary, Folds: len(s.entries[0].Trial.Splits)}), nil
}

// expand returns a checked spec for each candidate.
func (c Candidates) expand(spec Spec) ([]Spec, error) {
	if c.Formulas == nil && spec.Formula != "" {
		c.Formulas = []string{spec.Formula}
	}
	var formulas []string
	for _, text := range c.Formulas {
		expanded, err := choose.ExpandRanges(text)
		if err != nil {
			return nil, err
		}
		formulas = append(formulas, expanded...)
	}
	if max(len(formulas), 1)*max(len(c.Ridges), 1)*max(len(c.Lassos), 1)*max(len(c.Hidden), 1) > choose.MaxCandidates {
		return nil, badOption("select", "takes at most %d candidates; give fewer formulas or penalties", choose.MaxCandidates)
	}
	specs := vary([]Spec{spec}, formulas, func(s *Spec, formula string) { s.Formula = formula })
	specs = vary(specs, c.Ridges, func(s *Spec, ridge Penalty) { s.Ridge = ridge })
	specs = vary(specs, c.Lassos, func(s *Spec, lasso Penalty) { s.Lasso = lasso })
	specs = vary(specs, c.Hidden, func(s *Spec, hidden []int) { s.Hidden = hidden })
	for i := range specs {
		if err := specs[i].check(); err != nil {
			return nil, err
		}
	}
	return specs, nil
}

func vary[T any](specs []Spec, values []T, set func(*Spec, T)) (varied []Spec) {
	if len(values) == 0 {
		return specs
	}
	for _, spec := range specs {
		for _, value := range values {
			set(&spec, value)
			varied = append(varied, spec)
		}
	}
	return varied
}

// selection is the state of a Select.
type selection struct {
	spec       Spec // for what all share
	specs      []Spec
	data       *dataset.Dataset
	warnings   []string
	experiment *train.Experiment
	entries    []choose.Entry
	table      []summary.Candidate
	best       *Model
}

func (s *selection) propose(ctx context.Context) (err error) {
	specs := s.specs
	candidates := make([]*train.Candidate, len(specs))
	for i, spec := range specs {
		if i > 0 && spec.Formula == specs[i-1].Formula {
			candidates[i] = &train.Candidate{Design: candidates[i-1].Design, Method: spec.method()}
		} else if candidates[i], s.warnings, err = spec.candidate(ctx, s.data); err != nil {
			return err
		}
		if !candidates[i].Design.SameQuantity(candidates[0].Design) {
			return badOption("select", "compares models of one response, but %s and %s differ", candidates[0].Design.Target().Label, candidates[i].Design.Target().Label)
		}
		s.entries = append(s.entries, choose.Entry{Name: candidates[i].Design.Formula + choose.Suffix(candidates[i].Method), Candidate: candidates[i]})
	}
	options := s.spec.options()
	options.Comparing, options.Again = true, true
	options.Validating, options.Proposing = true, len(candidates) == 1 && candidates[0].Exact()
	if s.experiment, err = train.New(ctx, s.data, candidates, options); err == nil && options.Proposing {
		s.entries, err = choose.Ladder(s.experiment, candidates[0])
	}
	return err
}

func (s *selection) compare(ctx context.Context) (err error) {
	var best int
	if s.table, best, err = choose.Compare(ctx, s.experiment, s.entries); err != nil {
		return err
	}
	winner := s.entries[best]
	cv, err := s.experiment.Validate(ctx, winner.Trial)
	if err != nil {
		return err
	}
	evidence, err := choose.Gather(ctx, s.experiment, winner.Candidate, winner.Fit, cv)
	if err != nil {
		return err
	}
	evidence.Selected, evidence.Earned = true, choose.Earned(s.table, best)
	evidence.Climbing = !s.experiment.Proposing && choose.Climbing(s.table, best)

	refit := s.spec
	refit.Sampling.Receive = nil // the candidates have more inputs than the best
	if !winner.Exact() {
		refit.StdErrors = ""
	}
	options := refit.options()
	options.Selected, options.Validating = true, false // the comparison has done that
	if s.best, err = refit.fit(ctx, s.data, &train.Candidate{Design: winner.Design.Clone(), Method: winner.Method}, options); err != nil {
		return err
	}
	described := &s.best.summary
	described.CV, described.Verdict, described.Warnings = &cv.Score, evidence.Verdict(described), slices.Insert(described.Warnings, 0, s.warnings...)
	return nil
}

func (s *selection) test(ctx context.Context) error {
	if s.spec.Test.IsZero() {
		return nil
	}
	data, err := open(ctx, s.spec.Test, s.spec.Threads)
	if err != nil {
		return err
	}
	defer data.Close()
	for i, entry := range s.entries {
		fitted := entry.Fit.Model
		if s.table[i].Best {
			fitted = s.best.fitted
		}
		errors, warnings, err := fitted.Score(ctx, data, s.spec.SkipUnseen, false)
		if err != nil && (!entry.Invented || ctx.Err() != nil) {
			return err
		}
		if err != nil { // such as a logarithm that the test's rows do not bear
			if s.table[i].Best {
				s.best.summary.Warnings = append(s.best.summary.Warnings, "the best model has no test error: "+err.Error())
				s.best.summary.Verdict = choose.Untestable(s.best.summary.Verdict)
			}
			continue
		}
		score := errors.Score()
		if s.table[i].TestRMSE, score.Warnings = score.RMSE, warnings; s.table[i].Best {
			s.best.addTest(score)
		}
	}
	return nil
}
