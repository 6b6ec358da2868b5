package model

import (
	"context"
	"fmt"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/lower"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/smear"
)

// LearnMean gives a model of a curved response its smear, if any rows are at hand.
// A long table gives only its sample, unless the pass is to be thorough.
func (m *Model) LearnMean(ctx context.Context, data *rows.Data, thorough bool) (err error) {
	const mostCells = 1 << 21 // that a pass reads in some tens of milliseconds
	inverse := m.Layout.Response.Inverse
	if !inverse.Curved() || data.Sample == nil || m.Quantile() > 0 {
		return nil
	}
	learner := smear.Learner{Inverse: inverse}
	newWorker := func() dataset.Worker { return m.smearWorker(data.Rules.Inputs, &learner) }
	pass := rows.Pass{Layouts: []*design.Layout{m.Layout}}
	short := data.Table != nil && data.Tally.Seen()*int64(len(data.Table.Names())) <= mostCells
	all := data.SampleIsAll() || data.CanPass() && (thorough || short)
	if all {
		err = data.Each(ctx, pass, newWorker)
	} else {
		err = data.EachSampled(pass, newWorker())
	}
	if err != nil {
		return err
	}
	m.Smear = learner.Smear(all)
	return nil
}

func (m *Model) smearWorker(inputs []design.Input, learner *smear.Learner) dataset.Worker {
	scorer := m.NewScorer(inputs)
	var piece []smear.Row
	return dataset.Worker{
		Take: func(v *design.Values) error {
			if err := scorer.Predict(v); err != nil {
				return err
			}
			for r, target := range scorer.Target() {
				fitted := scorer.Fitted[r]
				actual := m.Layout.Response.Restore(target)
				piece = append(piece, smear.Row{Actual: actual, Fitted: fitted, Residual: target - fitted, Weight: v.Weight(r)})
			}
			return nil
		},
		Commit: func() error {
			for _, row := range piece {
				learner.Add(row)
			}
			piece = piece[:0]
			return nil
		},
	}
}

// Median reports whether the model's predictions are medians, and not means.
func (m *Model) Median() bool {
	return m.Layout.Response.Inverse.Curved() && !m.smeared && m.Quantile() == 0
}

// For returns the model that predicts what a job asks for: m itself, or its twin for means.
func (m *Model) For(job Job) (*Model, error) {
	switch {
	case m.Quantile() > 0:
		return m, m.checkQuantileJob(job)
	case !job.Mean || !m.Median():
		return m, nil
	case m.Smear == nil:
		return nil, fit.Refuse("--mean", "needs the residuals, and this model has none, as after an update or from an older release; "+
			"fit it again on all the rows")
	case job.Interval.Level > 0 && !job.Interval.NewRow:
		return nil, fit.Refuse("--mean", "has no confidence interval for a transformed response; "+
			"use --interval prediction, or drop --mean for that of the median")
	}
	smeared := *m
	smeared.smeared = true
	return &smeared, nil
}

// restore takes a fitted value to the response's own units.
func (m *Model) restore(fitted float64) float64 {
	if m.smeared {
		return m.Smear.Mean(m.Layout.Response.Inverse, fitted)
	}
	return m.Layout.Response.Restore(fitted)
}

// Program returns the model's predictions as plain arithmetic.
func (m *Model) Program() (*expr.Program, error) {
	if m.Fan() != nil {
		return m.fanProgram()
	}
	if !m.smeared {
		return lower.Program(m.Layout, m.Extents, m.lower)
	}
	inverse := m.Layout.Response.Inverse
	if inverse.HasPole() {
		return nil, fit.Refuse("--mean", "cannot be exported for %s, which leaves some rows with no mean; use predict", m.Layout.Target().Label)
	}
	// The smear undoes the transform, so the layout must not.
	layout, plain := *m.Layout, *m.Layout.Design
	layout.Design, plain.Response.Inverse = &plain, nil
	return lower.Program(&layout, m.Extents, func(columns *lower.Columns) (*expr.Node, error) {
		fitted, err := m.lower(columns)
		if err != nil {
			return nil, err
		}
		return m.Smear.Portable(inverse, fitted), nil
	})
}

// lower returns the fitted value as an expression.
func (m *Model) lower(columns *lower.Columns) (*expr.Node, error) {
	own, err := m.Fitted.Lower(columns)
	if err != nil {
		return nil, err
	}
	fitted := expr.Sum(own, columns.Offsets())
	if m.nonnegative() {
		return expr.Apply(expr.Max, fitted, expr.Of(0)), nil
	}
	return fitted, nil
}

// meanWarnings returns what a user of the means should know, when so many rows had none.
func (m *Model) meanWarnings(undefined int64) (warnings []string) {
	if !m.smeared {
		return nil
	}
	if undefined > 0 {
		warnings = append(warnings, fmt.Sprintf("there is no mean for %s, where the residuals reach a value of %s that cannot be undone; "+
			"leave out --mean for the median", words.Count(undefined, "row"), m.Layout.Target().Label))
	}
	if m.Smear.Doubt > smear.Tolerance {
		warnings = append(warnings, fmt.Sprintf("a total of the means may be off by about %.0f%%; "+
			"if the training table was long, fit it with --checks all, which uses every residual", 100*m.Smear.Doubt))
	}
	if m.Layout.Weights != "" {
		warnings = append(warnings, "the means allow for the spread of the weighted rows as a whole, and not for each row's own weight")
	}
	return warnings
}
