package regress

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/regress/regress/internal/base/atomicfile"
	"github.com/regress/regress/internal/pieces"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/table"
)

// Plan freezes a linear model's design, so that pieces of a table can be summed
// apart, by [Plan.Shard], and merged. It never changes, and is safe for concurrent use.
type Plan struct {
	plan *pieces.Plan
	id   string // a checksum of the settings
}

// NewPlan plans a fit from any part of the rows. They fix the kinds of the
// columns, their scales and any knots, but not the levels.
func NewPlan(ctx context.Context, source table.Source, spec Spec) (*Plan, error) {
	if err := spec.check(); err != nil {
		return nil, err
	}
	if err := spec.checkForPieces(); err != nil {
		return nil, err
	}
	data, err := open(ctx, source, spec.Threads)
	if err != nil {
		return nil, err
	}
	defer data.Close()
	return dataset.Reread(ctx, data, func() (*Plan, error) { return planTable(ctx, data, spec) })
}

// planTable is NewPlan for a table that is open.
func planTable(ctx context.Context, data *dataset.Dataset, spec Spec) (*Plan, error) {
	c, warnings, err := spec.candidate(ctx, data)
	if err != nil {
		return nil, err
	}
	settings, err := pieces.Learn(ctx, data, c, spec.options())
	if err != nil {
		return nil, err
	}
	settings.Level, settings.NoChecks, settings.Warnings = spec.Level, spec.Checks == NoChecks, warnings
	return planOf(settings)
}

// checkForPieces refuses whatever needs the rows themselves.
func (s *Spec) checkForPieces() error {
	const apart = "which a fit in pieces never has"
	switch method := s.method(); {
	case method.IsNet:
		return badOption("--hidden", "makes a net, and nets train on one machine; use fit")
	case method.Iterative():
		return badOption("--solver", "must be exact for a fit in pieces")
	case s.StdErrors != "":
		return badOption("--se", "needs a second pass over the rows, %s; use fit", apart)
	case s.Checks == AllChecks:
		return badOption("--checks", "all needs a second pass over the rows, %s; use fit", apart)
	case s.Folds == LeaveOneOut:
		return badOption("--cv", "loo needs a second pass over the rows, %s; give a number of folds", apart)
	case s.TimeOrdered && s.FoldColumn == "":
		return badOption("--time-ordered", "needs the order of all the rows, %s; add --fold-column with a column of periods", apart)
	case !s.Test.IsZero():
		return badOption("--test", "is not part of a plan; score the merged model")
	}
	return nil
}

func planOf(settings pieces.Settings) (*Plan, error) {
	plan, err := settings.Load()
	if err != nil {
		return nil, err
	}
	f := planFile{Settings: settings}
	err = seal(&f)
	return &Plan{plan, f.Checksum}, err
}

// Warnings returns what a user should know about the plan's columns. The merged model repeats them.
func (p *Plan) Warnings() []string { return slices.Clone(p.plan.Warnings) }

// ErrNotPlan is the error for a file that holds something else. Test for it with [errors.Is].
var ErrNotPlan = errors.New("not a regress plan")

var planFormat = fileFormat{"plan", ErrNotPlan, "regress plan FORMULA FILE -o plan.json", "  "}

type planFile struct {
	stamp
	pieces.Settings
}

// Write writes the plan as JSON.
func (p *Plan) Write(w io.Writer) error {
	return planFormat.write(w, &planFile{Settings: p.plan.Settings})
}

// Save writes the plan to a file, atomically.
func (p *Plan) Save(path string) error { return atomicfile.Write(path, p.Write) }

// LoadPlan opens a saved plan.
func LoadPlan(path string) (*Plan, error) { return load(path, ReadPlan) }

// ReadPlan is [LoadPlan] from a reader.
func ReadPlan(r io.Reader) (*Plan, error) {
	var f planFile
	if err := planFormat.read(r, &f); err != nil {
		return nil, err
	}
	p, err := planOf(f.Settings)
	if err != nil {
		return nil, planFormat.damaged(err)
	}
	return p, nil
}
