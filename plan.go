package regress

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/regress/regress/internal/base/atomicfile"
	"github.com/regress/regress/internal/envelope"
	"github.com/regress/regress/internal/fit"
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
	if _, err := spec.forPieces(spec.options()); err != nil {
		return nil, err
	}
	return withTable(ctx, source, spec.Threads, func(data *dataset.Dataset) (*Plan, error) {
		d, warnings, err := spec.design(ctx, data)
		if err != nil {
			return nil, err
		}
		options := spec.options()
		options.FamilyRecipe = d.FamilyRecipe // the response may have decided it
		estimator, err := spec.forPieces(options)
		if err != nil {
			return nil, err
		}
		request := spec.request()
		request.Demands = []rows.Demand{{Design: d, Needs: estimator.Needs()}}
		settings, err := pieces.Learn(ctx, data, request, options)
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

// forPieces returns the estimator of some options, if it can be fitted in pieces.
func (s *Spec) forPieces(o fit.Options) (fit.Estimator, error) {
	estimator, err := kinds.All.New(o)
	if err != nil {
		return nil, err
	}
	needs := estimator.Needs()
	if _, iterative := estimator.(fit.Iterative); iterative {
		needs.Reweights = rows.NoPass // the rounds are its passes
		return estimator, cmp.Or(s.checkForRounds(o), s.checkForPieces(needs))
	}
	return estimator, s.checkForPieces(needs)
}

// checkForRounds refuses what would need more than one search for the coefficients, or more than its sums.
func (s *Spec) checkForRounds(o fit.Options) error {
	const problem = "does not go with a family in pieces; "
	switch {
	case o.Ridge.Auto:
		return fit.Refuse(fit.Ridge, "auto "+problem+"give a number, or use fit")
	case o.Lasso.Auto:
		return fit.Refuse(fit.Lasso, "auto "+problem+"give a number, or use fit")
	case o.StdErrors != "":
		return fit.Refuse(fit.StdErrors, problem+"use fit")
	case len(s.By) > 0:
		return fit.Refuse("--by", problem+"plan each group with --where, or use fit")
	case s.FoldColumn != "":
		return fit.Refuse("--fold-column", problem+"score the merged model on other rows, or use fit")
	case s.Folds != 0:
		return fit.Refuse("--cv", problem+"score the merged model on other rows, or use fit")
	}
	return nil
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

// Round returns the number of the plan's round, from 1. Only a family has more than one; see [Shard.Next].
func (p *Plan) Round() int {
	if p.usable() != nil {
		return 0
	}
	return p.plan.Round()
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
