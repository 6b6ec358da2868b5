package regress

import (
	"cmp"
	"context"
	"slices"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/choose"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/rows/dataset"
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
	// Readable takes the candidate that a selection marks so: the simplest that is within 2% of
	// the best, leaving out nets and averages. None of those is then proposed.
	Readable bool
}

// Select compares candidates by cross-validation, on the same rows and folds,
// and returns the best, refitted on all the rows. Given only one plain formula,
// it proposes candidates itself: curves, smooths, interactions, logarithms, a family,
// penalties, self-tuned nets, and an average of the best few.
// The errors and intervals of the best allow for its having been chosen.
// Under a family they go by their deviance, and a response of 0 and 1 is taken as [Binomial].
// For a quantile they go by its pinball loss.
// The spec's Test is reported, and never used to choose.
func Select(ctx context.Context, source table.Source, spec Spec, candidates Candidates) (_ *Model, _ summary.Selection, err error) {
	defer publish(&err)
	specs, err := candidates.expand(spec)
	if err != nil {
		return nil, summary.Selection{}, err
	}
	if len(spec.By) > 0 {
		return selectGroups(ctx, source, specs, candidates.Readable)
	}
	s, err := withTable(ctx, source, spec.Threads, func(data *dataset.Dataset) (*selection, error) {
		s := &selection{spec: specs[0], data: data, contest: choose.Contest{Readable: candidates.Readable}}
		return s, s.run(ctx, specs)
	})
	if err != nil {
		return nil, summary.Selection{}, err
	}
	comparison := summary.Selection{Candidates: s.contest.Table, Best: s.best.summary, Folds: s.folds, SampleRows: s.contest.SampleRows}
	return s.best, nulljson.Clone(comparison), nil
}

// expand returns a checked spec for each candidate.
func (c Candidates) expand(spec Spec) ([]Spec, error) {
	if len(spec.Quantiles) > 1 {
		return nil, fit.Refuse(fit.Quantile, "takes one value in select, since each quantile may have its own best terms; "+
			"select for one, and then fit the list with that formula")
	}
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
	combinations := max(len(formulas), 1) * max(len(c.Ridges), 1) * max(len(c.Lassos), 1) * max(len(c.Hidden), 1)
	if combinations > choose.MaxCandidates {
		return nil, fit.Refuse("select", "takes at most %d candidates; give fewer formulas or penalties", choose.MaxCandidates)
	}
	specs := vary([]Spec{spec}, formulas, func(s *Spec, formula string) { s.Formula = formula })
	shareParams(specs)
	specs = vary(specs, c.Ridges, func(s *Spec, ridge Penalty) { s.Ridge = ridge })
	specs = vary(specs, c.Lassos, func(s *Spec, lasso Penalty) { s.Lasso = lasso })
	specs = vary(specs, c.Hidden, func(s *Spec, hidden []int) { s.Hidden = hidden })
	// The candidates share their rows, so if one fills its gaps, all do.
	fill := proposes(len(specs), specs[0].options()) || slices.ContainsFunc(specs, func(s Spec) bool { return s.fills() })
	for i := range specs {
		if fill {
			specs[i].Missing = cmp.Or(spec.Missing, FillMissing)
		}
		if err := specs[i].check(); err != nil {
			return nil, err
		}
	}
	if c.Readable && !slices.ContainsFunc(specs, func(s Spec) bool { return len(s.Hidden) == 0 }) {
		return nil, fit.Refuse("--readable", "takes a candidate that is not a net; leave it out, or leave out --hidden")
	}
	return specs, nil
}

// proposes reports whether Select makes up its own candidates: it is given one formula, and no method.
func proposes(given int, first fit.Options) bool {
	first.FamilyRecipe, first.Quantiles = design.FamilyRecipe{}, nil // none of these is a method
	first.Loss = ""
	return given == 1 && kinds.All.For(first).ChosenBy == nil
}

// vary returns a copy of each spec with each of the values, if there are any.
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
