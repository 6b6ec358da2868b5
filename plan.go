package regress

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/regress/regress/internal/base/atomicfile"
	"github.com/regress/regress/internal/envelope"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/pieces"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/groups"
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
func NewPlan(ctx context.Context, source table.Source, spec Spec) (_ *Plan, err error) {
	defer publish(&err)
	if err := spec.check(); err != nil {
		return nil, err
	}
	estimator, err := kinds.All.New(spec.options())
	if err != nil {
		return nil, err
	}
	if err := spec.checkForPieces(estimator.Needs()); err != nil {
		return nil, err
	}
	return withTable(ctx, source, spec.Threads, func(data *dataset.Dataset) (*Plan, error) {
		d, warnings, err := spec.design(ctx, data)
		if err != nil {
			return nil, err
		}
		if err := refuseFamily(d.FamilyRecipe, "a fit in pieces"); err != nil {
			return nil, err
		}
		request := spec.request()
		request.Demands = []rows.Demand{{Design: d, Needs: estimator.Needs()}}
		settings, err := pieces.Learn(ctx, data, request, spec.options())
		if err != nil {
			return nil, err
		}
		settings.Warnings = warnings
		if len(spec.By) > 0 {
			key, err := groups.NewKey(ctx, data, spec.By, spec.FoldCase)
			if err != nil {
				return nil, err
			}
			settings.By = &key
		}
		return planOf(settings)
	})
}

func planOf(settings pieces.Settings) (*Plan, error) {
	plan, err := settings.Load(kinds.All)
	if err != nil {
		return nil, err
	}
	f := planFile{Settings: settings}
	err = planFormat.Seal(&f)
	return &Plan{plan, f.Checksum}, err
}

// usable returns an error for the zero value.
func (p *Plan) usable() error {
	if p == nil || p.plan == nil {
		return zeroValue("Plan", "NewPlan or LoadPlan")
	}
	return nil
}

// Warnings returns what a user should know about the plan's columns. The merged model repeats them.
func (p *Plan) Warnings() []string {
	if p.usable() != nil {
		return nil
	}
	return slices.Clone(p.plan.Warnings)
}

// ErrNotPlan is the error for a file that holds something else. Test for it with [errors.Is].
var ErrNotPlan = errors.New("not a regress plan")

var planFormat = envelope.Format{Noun: "plan", Other: ErrNotPlan, Command: "regress plan FORMULA FILE -o plan.json", Indent: "  "}

type planFile struct {
	envelope.Stamp
	pieces.Settings
}

// Write writes the plan as JSON.
func (p *Plan) Write(w io.Writer) error {
	if err := p.usable(); err != nil {
		return err
	}
	return planFormat.Write(w, &planFile{Settings: p.plan.Settings})
}

// Save writes the plan to a file, atomically.
func (p *Plan) Save(path string) error { return atomicfile.Write(path, p.Write) }

// LoadPlan opens a saved plan.
func LoadPlan(path string) (*Plan, error) { return load(path, ReadPlan) }

// ReadPlan is [LoadPlan] from a reader.
func ReadPlan(r io.Reader) (*Plan, error) {
	var f planFile
	if err := planFormat.Read(r, &f); err != nil {
		return nil, err
	}
	p, err := planOf(f.Settings)
	if err != nil {
		return nil, planFormat.Damaged(err)
	}
	return p, nil
}
