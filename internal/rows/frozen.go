package rows

import (
	"context"
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
)

// These are the steps of Survey and Sum for rows that are never all at hand: those of an update, or of a fit in pieces.

// Freeze learns a design from any part of its rows. It returns the number of folds
// that its fit needs, which may be 0, and the roles of the other columns.
func Freeze(ctx context.Context, data *dataset.Dataset, request Request) (folds int, roles design.Roles, err error) {
	t, err := newTraining(ctx, data, request)
	if err != nil {
		return 0, roles, err
	}
	d := request.Demands[0].Design
	if err := t.CheckWidth(len(d.Effects)); err != nil {
		return 0, roles, err
	}
	if err := data.RefuseLags(d.Inputs); err != nil {
		return 0, roles, err
	}
	if err := t.survey(ctx, false); err != nil {
		return 0, roles, err
	}
	if err := design.NewLearner(t.Survey.Sample, t.Survey.Extents).Learn(d); err != nil {
		return 0, roles, t.Fault("%v", err)
	}
	return t.foldsNeeded(), t.Rules.Roles, nil
}

// FrozenRules returns the rules for more rows of a design that is frozen.
func FrozenRules(d *design.Design, roles design.Roles) design.Rules {
	rules := design.RulesFor([]*design.Design{d}, roles)
	rules.Spellings, rules.NA = d.Spellings, d.NA
	return rules
}

// Piece describes how to sum some rows of a frozen design.
type Piece struct {
	Design     *design.Design
	Rules      design.Rules
	Folds      *fold.Scheme // may be nil
	SampleRoom int
}

// Sum sums a table as it would a long stream, in extended precision, since the rows will not be read again.
func (p Piece) Sum(ctx context.Context, data *dataset.Dataset) (*dataset.PassTotals, error) {
	if err := data.RefuseLags(p.Design.Inputs); err != nil {
		return nil, err
	}
	t := &Training{Origin: data.Origin, Rules: p.Rules, Folds: p.Folds, length: longStream}
	pass, err := t.planPass([]*Data{{Design: p.Design}})
	if err != nil {
		return nil, err
	}
	pass.SampleRoom = p.SampleRoom
	totals, err := data.Sum(ctx, pass)
	if err != nil {
		return nil, err
	}
	extents := design.NoExtents(len(p.Design.Arguments))
	for a, x := range p.Design.Arguments {
		// A few rows may all lie close to the centre, which is no misfit, so the frame's own span counts too.
		extents[a] = totals.Arguments[0][a].Union(design.Extent{Low: x.Restore(-0.5), High: x.Restore(0.5)})
	}
	if misfit := p.Design.BadlyScaled(extents); misfit != "" {
		return nil, t.Fault("the values of %s differ by too many powers of ten from those that fixed the model's scale; "+
			"rescale them, or fit all the rows at once", misfit)
	}
	return totals, nil
}

// Once returns the data of a piece whose layout is settled, for one pass over its blocks. It has no moments.
func Once(data *dataset.Dataset, rules design.Rules, l *design.Layout) *Data {
	t := &Training{Origin: data.Origin, Threads: data.Threads, Table: data, Rules: rules, once: true, reading: new(sync.Mutex)}
	return &Data{Training: t, Design: l.Design, Layout: l}
}

// Merged is what Sum would have learned of all the rows.
type Merged struct {
	dataset.Origin
	Rules   design.Rules
	Tally   *dataset.Tally
	Moments []*linear.Moments // by fold
	// Sample may be nil. Folds gives the fold of each of its rows, and is nil if there is one set of moments.
	Sample   *design.Sample
	Folds    *fold.Scheme
	Validate bool
}

// Data returns the data of a demand, with no table behind it.
func (m Merged) Data(demand Demand, threads int) (*Data, error) {
	t := &Training{
		Request: Request{Demands: []Demand{demand}, Folding: Folding{Validate: m.Validate}},
		Origin:  m.Origin,
		Threads: threads,
		Rules:   m.Rules,
		Folds:   m.Folds,
		Tally:   m.Tally,
		Sample:  m.Sample,
		length:  longStream,
	}
	switch {
	case t.Tally.Rows == 0:
		return nil, t.NoRows(t.Tally)
	case m.Validate && t.Folds.K < 2:
		return nil, t.Fault("cross-validation needs rows in at least 2 folds, but all are in 1; add rows, or plan without it")
	}
	d := &Data{Training: t, Design: demand.Design, Needs: demand.Needs}
	_, err := t.share([]*Data{d}, demand.Design, m.Moments)
	return d, err
}
