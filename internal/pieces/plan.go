// Package pieces fits a linear model to rows that are never together. A [Plan]
// freezes the design; each piece of the rows then gives a [Shard], and shards add.
package pieces

import (
	"context"
	"errors"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/groups"
)

// Settings is all that a plan decides, as a file holds it. The design has no levels: shards find those.
type Settings struct {
	Design design.Saved `json:"design"`
	// By, if set, divides the rows into groups, which share the design and nothing else.
	By *groups.Key `json:"by,omitempty"`

	Ridge     float64 `json:"ridge,omitempty"`
	Lasso     float64 `json:"lasso,omitempty"`
	AutoRidge bool    `json:"auto_ridge,omitempty"`
	AutoLasso bool    `json:"auto_lasso,omitempty"`
	NoScale   bool    `json:"no_scale,omitempty"`
	fit.Limits

	// Folds is the number of shuffled folds, unless FoldColumn makes them. It is 0 if none are needed.
	Folds      int            `json:"folds,omitempty"`
	FoldColumn []design.Input `json:"fold_column,omitempty"` // one, or none
	InTime     bool           `json:"time_ordered,omitempty"`
	Validating bool           `json:"cross_validate,omitempty"`
	Seed       uint64         `json:"seed,omitempty"`

	// Whole is true if the design was learned from all the rows that the plan saw, and not only the first.
	Whole    bool     `json:"learned_from_all_rows,omitempty"`
	Level    float64  `json:"level"`
	NoChecks bool     `json:"no_checks,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Where is a condition that the rows of every piece must meet.
	Where string `json:"where,omitempty"`
	// Later is nil unless the plan is for a round after the first.
	Later *Later `json:"later_round,omitempty"`
}

// Plan is settings, with their design built.
type Plan struct {
	Settings
	design *design.Design
	rules  design.Rules
	needs  rows.Needs

	forGroup *Plan // the same without By, if that is set

	iterative fit.Iterative // nil unless the model has a family
	// These are of all the rows, in a later round.
	first  *Shard
	layout *design.Layout
}

// Learn returns the settings that a table and some options decide. The request has one demand.
func Learn(ctx context.Context, data *dataset.Dataset, request rows.Request, o fit.Options) (Settings, error) {
	folds, roles, err := rows.Freeze(ctx, data, request)
	if err != nil {
		return Settings{}, err
	}
	d := request.Demands[0].Design
	s := Settings{
		Design:     d.Save(),
		Ridge:      o.Ridge.Value,
		Lasso:      o.Lasso.Value,
		AutoRidge:  o.Ridge.Auto,
		AutoLasso:  o.Lasso.Auto,
		NoScale:    o.NoScale,
		Limits:     fit.Limits{Bounds: o.Bounds, Nonnegative: o.Nonnegative},
		Folds:      folds,
		InTime:     request.InTime,
		Validating: request.Validate,
		Seed:       request.Seed,
		Whole:      d.NeedsSurvey() || d.Learned != nil,
		Level:      o.Level,
		NoChecks:   o.Bare,
		Where:      data.Where,
	}
	if roles.Fold != (design.Input{}) {
		s.FoldColumn = []design.Input{roles.Fold}
	}
	// The merge chooses its kind from the options that were kept, so a lost one would change the model.
	kept := s.Options()
	for _, option := range o.Given() {
		if !slices.Contains(kept.Given(), option) {
			return Settings{}, fit.Refuse(option, "cannot be part of a plan; use fit")
		}
	}
	return s, nil
}

// Options returns those of the fit.
func (s *Settings) Options() fit.Options {
	f, err := formula.Parse(s.Design.Formula)
	return fit.Options{
		Smooths: err == nil && design.HasSmooths(f),
		Ridge:   fit.Penalty{Value: s.Ridge, Auto: s.AutoRidge}, Lasso: fit.Penalty{Value: s.Lasso, Auto: s.AutoLasso},
		NoScale: s.NoScale, Level: s.Level, Bare: s.NoChecks, FamilyRecipe: s.Design.FamilyRecipe, Sigma: s.Design.Sigma,
		Bounds: s.Bounds, Nonnegative: s.Nonnegative,
	}
}

// Load builds the design.
func (s *Settings) Load(registry fit.Registry) (*Plan, error) {
	d, err := s.Design.LoadDesign()
	if err != nil {
		return nil, err
	}
	estimator, err := registry.New(s.Options())
	if err != nil {
		return nil, err
	}
	needs := estimator.Needs()
	needsFolds := s.Validating || needs.Folds != rows.NoFolds
	if s.Folds < 0 || s.Folds > rows.MaxFolds || len(s.FoldColumn) > 1 || s.Folds == 0 && needsFolds {
		return nil, errors.New("the folds do not fit the method")
	}
	var roles design.Roles
	if len(s.FoldColumn) > 0 {
		roles.Fold = s.FoldColumn[0]
	}
	p := &Plan{Settings: *s, design: d, rules: rows.FrozenRules(d, roles), needs: needs}
	p.iterative, _ = estimator.(fit.Iterative)
	switch {
	case p.iterative != nil && (s.By != nil || s.Folds > 0):
		return nil, errors.New("a family goes with neither groups nor folds")
	case s.Later != nil:
		return p, p.loadLater()
	case s.By == nil:
		return p, nil
	}
	p.forGroup = new(*p)
	p.forGroup.By = nil
	return p, s.By.Check()
}

// sampleRows returns how many rows a shard keeps. Moments give no residuals:
// neither those for a model's intervals, nor errors in the units of a transformed response.
func (p *Plan) sampleRows() int {
	switch {
	case p.Validating && p.design.Response.Transformed():
		return 4096
	case p.needs.Folds != rows.NoFolds:
		return 1000
	}
	return 0
}
