package regress

import (
	"context"
	"slices"

	"github.com/regress/regress/internal/check"
	"github.com/regress/regress/internal/choose"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/train"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// FitXY fits y on the rows of x and an intercept, by least squares. The
// columns are called x1, x2, and so on. Rows that hold NaN are left out.
func FitXY(x [][]float64, y []float64) (*Model, error) {
	if fit, described := train.FitFew(x, y, defaultLevel); fit != nil {
		return &Model{fitted: fit.Model, summary: described}, nil
	}
	return Fit(context.Background(), table.Rows(x, nil, table.Numbers("y", y)), Spec{Formula: "y ~ .", Checks: NoChecks})
}

// Fit fits a model to a table, in memory that does not grow with its rows.
func Fit(ctx context.Context, source table.Source, spec Spec) (*Model, error) {
	if err := spec.check(); err != nil {
		return nil, err
	}
	data, err := open(ctx, source, spec.Threads)
	if err != nil {
		return nil, err
	}
	defer data.Close()
	return dataset.Reread(ctx, data, func() (*Model, error) { return fitTable(ctx, data, spec) })
}

// fitTable is Fit for a table that is open.
func fitTable(ctx context.Context, data *dataset.Dataset, spec Spec) (*Model, error) {
	c, warnings, err := spec.candidate(ctx, data)
	if err != nil {
		return nil, err
	}
	m, err := spec.fit(ctx, data, c, spec.options())
	if err != nil {
		return nil, err
	}
	m.summary.Warnings = slices.Insert(m.summary.Warnings, 0, warnings...)
	if spec.Test.IsZero() {
		return m, nil
	}
	score, err := m.Score(ctx, spec.Test, ScoreOptions{SkipUnseen: spec.SkipUnseen, Threads: spec.Threads})
	if err != nil {
		return nil, err
	}
	m.addTest(score)
	return m, nil
}

func open(ctx context.Context, source table.Source, threads int) (*dataset.Dataset, error) {
	if err := checkThreads(threads); err != nil {
		return nil, err
	}
	return dataset.OpenContext(ctx, source, threads)
}

// candidate matches the spec with a table's columns.
func (s *Spec) candidate(ctx context.Context, data *dataset.Dataset) (*train.Candidate, []string, error) {
	recipe, warnings, err := data.Describe(ctx, s.request())
	if err != nil {
		return nil, nil, err
	}
	d, err := design.New(recipe)
	return &train.Candidate{Design: d, Method: s.method()}, warnings, err
}

// fit fits a candidate, and cross-validates and checks it as the spec asks.
func (s *Spec) fit(ctx context.Context, data *dataset.Dataset, c *train.Candidate, options train.Options) (*Model, error) {
	e, err := train.New(ctx, data, []*train.Candidate{c}, options)
	if err != nil {
		return nil, err
	}
	if err := e.Prepare(ctx, []*train.Candidate{c}); err != nil {
		return nil, err
	}
	return s.conclude(ctx, e, c)
}

// conclude is the rest of fit, for a candidate that is prepared.
func (s *Spec) conclude(ctx context.Context, e *train.Experiment, c *train.Candidate) (*Model, error) {
	fit, cv, err := e.Final(ctx, c)
	if err != nil {
		return nil, public(err)
	}
	m := &Model{fitted: fit.Model, history: summary.History{Path: c.Path(ctx, fit), Epochs: fit.Epochs}}
	if m.summary, err = s.summarise(ctx, check.Subject{Experiment: e, Candidate: c, Fit: fit, Robust: s.StdErrors != ""}); err != nil {
		return nil, err
	}
	m.summary.Warnings = append(m.summary.Warnings, e.Reordering()...)
	if cv != nil {
		evidence, err := choose.Gather(ctx, e, c, fit, cv)
		if err != nil {
			return nil, err
		}
		m.summary.CV, m.summary.Verdict = &cv.Score, evidence.Verdict(&m.summary)
	}
	return m, s.Sampling.deliver(ctx, m, e)
}

func (m *Model) addTest(score summary.Score) {
	for _, warning := range score.Warnings {
		m.summary.Warnings = append(m.summary.Warnings, "in the test: "+warning)
	}
	score.Warnings, m.summary.Test = nil, &score
	m.summary.Verdict = choose.HeedTest(&m.summary)
}
