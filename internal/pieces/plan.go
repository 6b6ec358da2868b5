// Package pieces fits a linear model to rows that are never together. A [Plan]
// freezes the design; each piece of the rows then gives a [Shard], and shards add.
package pieces

import (
	"context"
	"errors"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/train"
)

// Settings is all that a plan decides, as a file holds it. The design has no levels: shards find those.
type Settings struct {
	Design design.Saved `json:"design"`

	Ridge     float64 `json:"ridge,omitempty"`
	Lasso     float64 `json:"lasso,omitempty"`
	AutoRidge bool    `json:"auto_ridge,omitempty"`
	AutoLasso bool    `json:"auto_lasso,omitempty"`
	NoScale   bool    `json:"no_scale,omitempty"`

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
}

// Plan is settings, with their design built.
type Plan struct {
	Settings
	design *design.Design
	rules  design.Rules
}

// Learn returns the settings that a table and a candidate decide.
func Learn(ctx context.Context, data *dataset.Dataset, c *train.Candidate, options train.Options) (s Settings, err error) {
	s = Settings{
		Ridge: c.Ridge, Lasso: c.Lasso, AutoRidge: c.AutoRidge, AutoLasso: c.AutoLasso, NoScale: c.NoScale,
		InTime: options.InTime, Validating: options.Validating, Seed: options.Seed, Whole: c.Design.NeedsSurvey(),
	}
	var roles design.Roles
	if s.Folds, roles, err = train.Freeze(ctx, data, c, options); err == nil {
		s.Design = c.Design.Save()
	}
	if roles.Fold != (design.Input{}) {
		s.FoldColumn = []design.Input{roles.Fold}
	}
	return s, err
}

// Load builds the design.
func (s *Settings) Load() (*Plan, error) {
	d, err := s.Design.LoadDesign()
	if err != nil {
		return nil, err
	}
	if s.Folds < 0 || s.Folds > train.MaxFolds || len(s.FoldColumn) > 1 || s.Folds == 0 && (s.Validating || s.method().Penalised()) {
		return nil, errors.New("the folds do not fit the method")
	}
	var roles design.Roles
	if s.FoldColumn != nil {
		roles.Fold = s.FoldColumn[0]
	}
	return &Plan{*s, d, train.RulesOf(d, roles)}, nil
}

func (s *Settings) method() *train.Method {
	search := penalty.Search{Penalty: penalty.Penalty{Ridge: s.Ridge, Lasso: s.Lasso}, AutoRidge: s.AutoRidge, AutoLasso: s.AutoLasso}
	return &train.Method{Search: search, NoScale: s.NoScale}
}

// sampleRows returns how many rows a shard keeps. Moments give no residuals:
// neither a penalised model's intervals, nor errors in the units of a transformed response.
func (p *Plan) sampleRows() int {
	switch {
	case p.Validating && p.design.Response.Transformed():
		return 4096
	case p.method().Penalised():
		return 1000
	}
	return 0
}
