// Package train fits candidate models to the same rows, and judges them on
// the same folds. It decides which passes over the table a job needs, and
// which solver each candidate gets.
package train

import (
	"context"
	"slices"
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/table"
)

// Candidate is a design, and a method to fit it by.
type Candidate struct {
	Design *design.Design
	Method

	// These are set by Experiment.Prepare.
	Layout *design.Layout
	sums   *linear.Folded // nil for a wide candidate
	data   penalty.Data
	exact  *linear.Solution // on all the rows, if that is known already
}

// Options are what the candidates of an Experiment share.
type Options struct {
	Folding
	// Cluster names a column that rows must have, for a later pass.
	Cluster string
	// Validating asks for cross-validated errors. Without it, folds only serve penalties and intervals.
	Validating bool
	// Comparing says that the candidates are only to be ranked, and Proposing that more will be derived from the survey.
	Comparing, Proposing bool
	// Selected says that the one candidate has won a comparison.
	Selected bool
	// Sampling asks for a sample of the rows. Again says that other passes will follow.
	Sampling, Again bool
	// Memory bounds the bytes of training rows that an iterative fit keeps in memory; 0 means DefaultMemory.
	Memory int64
}

// Experiment is a table, its usable rows, and their folds.
type Experiment struct {
	*dataset.Dataset
	Options
	Rules  design.Rules
	Survey *dataset.Survey
	Folds  *fold.Scheme // nil if no candidate needs any
	// Tally and Sample are of all the rows, once the candidates are prepared.
	Tally  *dataset.Tally
	Sample *design.Sample

	designs  []*design.Design // that the survey checks
	estimate int64            // of the rows; negative for a long stream
	clock    *clock           // nil unless a date orders the folds
	wide     bool
	rowless  bool        // only sums and a sample are at hand
	passing  *sync.Mutex // lets one of several fits at a time read the table
}

// New surveys a table for some candidates, and for any others on their inputs.
func New(ctx context.Context, data *dataset.Dataset, candidates []*Candidate, options Options) (e *Experiment, err error) {
	e = &Experiment{Dataset: data, Options: options, passing: new(sync.Mutex)}
	for _, c := range candidates {
		if !slices.Contains(e.designs, c.Design) {
			e.designs = append(e.designs, c.Design)
		}
		e.Again = e.Again || c.Iterative() || e.Validating && c.Design.Response.Transformed()
	}
	further, err := e.furtherInputs(ctx)
	if err != nil {
		return nil, err
	}
	if e.InTime && e.Column == "" {
		if e.clock, err = e.findClock(ctx); err != nil {
			return nil, err
		}
		if e.clock.cuts() {
			further.Clock = e.clock.Input
		}
	}
	e.Rules = design.RulesFor(e.designs, further)
	if err := e.measure(ctx, candidates); err != nil {
		return nil, err
	}
	k := e.foldsFor(candidates)
	whole := e.wide || e.Proposing || k > 0 && (e.needsCount() || e.estimate >= 0 && e.estimate <= 2*dataset.SmallTable)
	if err := e.survey(ctx, whole || slices.ContainsFunc(e.designs, (*design.Design).NeedsSurvey)); err != nil {
		return nil, err
	}
	if k > 0 {
		e.Folds, err = e.scheme(ctx, k)
	}
	return e, err
}

// furtherInputs returns the fold column and the cluster column, under their own names.
func (e *Experiment) furtherInputs(ctx context.Context) (roles design.Roles, err error) {
	for i, name := range []*string{&e.Column, &e.Cluster} {
		if *name == "" {
			continue
		}
		column, err := e.Find(*name)
		if err != nil {
			return roles, err
		}
		kinds, err := e.Kinds(ctx, []int{column})
		if err != nil {
			return roles, err
		}
		in := design.Input{Name: e.Names()[column], Kind: table.Text}
		if *name = in.Name; kinds[0] == table.Number {
			in.Kind = table.Code
		}
		*[]*design.Input{&roles.Fold, &roles.Cluster}[i] = in
	}
	return roles, nil
}

// Category returns the position among the rules' inputs of a column that is read as levels.
func (e *Experiment) Category(name string) int {
	return slices.IndexFunc(e.Rules.Inputs, func(in design.Input) bool { return in.Name == name && !in.Kind.Numeric() })
}

// measure finds roughly how long the table is, and whether it is wide.
func (e *Experiment) measure(ctx context.Context, candidates []*Candidate) (err error) {
	if e.estimate, err = e.Rows(); err == nil && e.estimate < 0 {
		// A short stream is as good as a file, since its head is kept in memory.
		e.estimate, err = e.CountUpTo(ctx, min(2*dataset.SmallTable, 1<<20/int64(len(e.Names()))))
	}
	width := 0
	for _, c := range candidates {
		if c.Penalised() && !c.Iterative() || e.Proposing {
			width = max(width, len(c.Design.Effects))
		}
	}
	if err != nil || width < narrow {
		return err
	}
	limit := penalty.MaxWideCells / width
	if width <= linear.MaxColumns {
		limit = min(limit, width)
	}
	rows, err := e.CountUpTo(ctx, int64(limit))
	if e.wide = rows >= 0; e.wide {
		e.estimate = rows
	}
	return err
}

// narrow is a width at which moments are small, however few the rows.
const narrow = 200

// Wide reports whether a penalised design would be fitted from the rows, and not from its moments.
func (e *Experiment) Wide(d *design.Design) bool { return e.wide && len(d.Effects) >= narrow }

// framingRows are enough for a rough median.
const framingRows = 128

func (e *Experiment) survey(ctx context.Context, whole bool) (err error) {
	room := framingRows
	switch {
	case e.wide:
		room = int(e.estimate)
	case slices.ContainsFunc(e.designs, (*design.Design).NeedsQuantiles):
		room = max(1<<20/len(e.Rules.Inputs), 1<<13)
	case e.Proposing || e.InTime:
		room = max(1<<16/len(e.Rules.Inputs), 1<<12)
	}
	e.Survey, err = e.Dataset.Survey(ctx, e.Rules, e.designs, room, whole)
	return err
}

// Rereadable reports whether another pass costs no copy of a stream.
func (e *Experiment) Rereadable() bool { return e.estimate >= 0 }
