package train

import (
	"context"
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/table"
)

// These are the steps of New and Prepare for a fit whose rows are never all at
// hand: one in pieces, or an update.

// Freeze teaches a candidate's design, and returns the number of folds that it
// needs, which may be 0, and the fold column if there is one.
func Freeze(ctx context.Context, data *dataset.Dataset, c *Candidate, options Options) (folds int, further design.Roles, err error) {
	e := &Experiment{Dataset: data, Options: options, designs: []*design.Design{c.Design}}
	if further, err = e.furtherInputs(ctx); err != nil {
		return 0, further, err
	}
	if err := e.CheckWidth(len(c.Design.Effects)); err != nil {
		return 0, further, err
	}
	e.Rules = design.RulesFor(e.designs, further)
	if err := e.survey(ctx, c.Design.NeedsSurvey()); err != nil {
		return 0, further, err
	}
	if err := design.NewTeacher(e.Survey.Sample, e.Survey.Extents).Teach(c.Design); err != nil {
		return 0, further, e.Fault("%v", err)
	}
	return e.foldsFor([]*Candidate{c}), further, nil
}

// RulesOf returns the rules for more rows of a design that is frozen.
func RulesOf(d *design.Design, further design.Roles) design.Rules {
	rules := design.RulesFor([]*design.Design{d}, further)
	rules.Spellings, rules.NA = d.Spellings, d.NA
	return rules
}

// Sum sums a table in the frames of a frozen design. It does so in extended
// precision, since no one will read the rows again if the result is in doubt.
func Sum(ctx context.Context, data *dataset.Dataset, d *design.Design, rules design.Rules, folds *fold.Scheme, sampleRoom int) (*dataset.PassTotals, error) {
	e := &Experiment{Dataset: data, Rules: rules, Folds: folds, estimate: -1}
	job, err := e.summing([]*Candidate{{Design: d}})
	if err != nil {
		return nil, err
	}
	job.Extended[0], job.SampleRoom = true, sampleRoom
	summed, err := e.Sum(ctx, job)
	if err != nil {
		return nil, err
	}
	extents := design.NoExtents(len(d.Arguments))
	for a, x := range d.Arguments { // a few rows may well lie close to the centre
		extents[a] = summed.Arguments[0][a].Union(design.Extent{Low: x.Restore(-0.5), High: x.Restore(0.5)})
	}
	if misfit := d.Misfit(extents); misfit != "" {
		return nil, e.Fault("the values of %s differ by too many powers of ten from those that fixed the model's scale; rescale them, or fit all the rows at once", misfit)
	}
	return summed, nil
}

// Sums is what Prepare would have read of all the rows.
type Sums struct {
	Name string // for messages
	*dataset.PassTotals
	Rules design.Rules
	// Folds gives the fold of each row of the sample. It is nil if there is one set of moments.
	Folds *fold.Scheme
}

// FromSums returns an experiment with no table, in which the candidate is prepared.
func FromSums(sums Sums, c *Candidate, validating bool, threads int) (*Experiment, error) {
	data, err := dataset.Open(table.Columns().Named(sums.Name), threads)
	if err != nil {
		return nil, err
	}
	e := &Experiment{
		Dataset: data, Options: Options{Validating: validating}, Rules: sums.Rules, Folds: sums.Folds, Tally: sums.Tally, Sample: sums.Sample,
		estimate: -1, rowless: true, passing: new(sync.Mutex),
	}
	if e.Sample == nil {
		e.Sample = design.SampleOf(e.Rules, nil, nil, nil, false)
	}
	switch {
	case e.Tally.Rows == 0:
		return nil, e.NoRows(e.Tally)
	case validating && e.Folds.K < 2:
		return nil, e.Fault("cross-validation needs rows in at least 2 folds, but all are in 1; add rows, or plan without it")
	}
	_, err = e.adopt([]*Candidate{c}, c.Design, sums.Moments[0])
	return e, err
}
