package regress

import (
	"context"
	"slices"

	"github.com/regress/regress/internal/check"
	"github.com/regress/regress/internal/choose"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/validate"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// FitXY fits y on the rows of x and an intercept, by least squares. The
// columns are called x1, x2, and so on. Rows that hold NaN are left out.
func FitXY(x [][]float64, y []float64) (*Model, error) {
	return Fit(context.Background(), table.Rows(x, nil, table.Numbers("y", y)), Spec{Formula: "y ~ .", Checks: NoChecks})
}

// Fit fits a model to a table, in memory that does not grow with its rows.
func Fit(ctx context.Context, source table.Source, spec Spec) (_ *Model, err error) {
	defer publish(&err)
	if err := spec.check(); err != nil {
		return nil, err
	}
	if len(spec.By) > 0 {
		return fitGroups(ctx, source, spec, false)
	}
	m, err := withTable(ctx, source, spec.Threads, func(data *dataset.Dataset) (*Model, error) {
		d, warnings, err := spec.design(ctx, data)
		if err != nil {
			return nil, err
		}
		return fitDesign(ctx, data, d, spec.request(), finisher{options: spec.options(), sampling: spec.Sampling, warnings: warnings})
	})
	if err != nil || spec.Test.IsZero() {
		return m, err
	}
	record, err := withTable(ctx, spec.Test, spec.Threads, func(data *dataset.Dataset) (func(), error) {
		return m.test(ctx, data, spec.testOptions())
	})
	if err != nil {
		return nil, err
	}
	record()
	return m, nil
}

// fitDesign chooses the estimator, and fits.
func fitDesign(ctx context.Context, data *dataset.Dataset, d *design.Design, request rows.Request, f finisher) (*Model, error) {
	f.options.FamilyRecipe = d.FamilyRecipe // the response may have decided it
	estimator, err := kinds.All.New(f.options)
	if err != nil {
		return nil, err
	}
	return f.fit(ctx, estimator, data, d, request)
}

// fit sums the moments that an estimator needs, and finishes.
func (f finisher) fit(
	ctx context.Context, estimator fit.Estimator, data *dataset.Dataset, d *design.Design, request rows.Request,
) (*Model, error) {
	request.Demands = []rows.Demand{{Design: d, Needs: estimator.Needs()}}
	training, err := rows.Survey(ctx, data, request)
	if err != nil {
		return nil, err
	}
	defer training.Close()
	summed, err := training.Sum(ctx, request.Demands, rows.TenDigits)
	if err != nil {
		return nil, err
	}
	return f.finish(ctx, estimator, summed[0])
}

// finisher turns summed rows into a user's model. A fit, a selection, an update and a merge all end in it.
type finisher struct {
	options  fit.Options
	sampling Sampling
	selected bool     // the model has won a comparison
	warnings []string // from the steps before
	// trial, if set, has fitted the folds already, and gives the held-out residuals.
	trial *validate.Trial
	// unchecked leaves out the diagnostics, and nothing else.
	unchecked bool
	// forgotten says that the model will never predict, and so needs no intervals.
	forgotten bool
}

// finish fits, cross-validates, checks the residuals and gives the verdict.
func (f finisher) finish(ctx context.Context, estimator fit.Estimator, data *rows.Data) (*Model, error) {
	if several, ok := estimator.(fit.Several); ok && len(f.options.Quantiles) > 1 {
		return f.finishFan(ctx, several.Each(), data)
	}
	return f.finishOne(ctx, estimator, data)
}

// finishOne is finish for a single model.
func (f finisher) finishOne(ctx context.Context, estimator fit.Estimator, data *rows.Data) (*Model, error) {
	result, err := estimator.Fit(ctx, data, fit.Job{Final: true})
	if err != nil {
		return nil, err
	}
	m := newModel(model.New(data, result), result.Summary, result.History)
	model.Summarise(&m.summary, data, result, f.options.Level)
	m.summary.Warnings = slices.Insert(m.summary.Warnings, 0, f.warnings...)

	if m.core.Family() != nil { // the deviance of a negative binomial needs its θ
		estimator = fit.Judged(estimator, m.core.Loss())
	}
	candidate := validate.Candidate{Estimator: estimator, Data: data}
	cv, err := candidate.Final(ctx, result, m.core)
	if err != nil {
		return nil, err
	}
	if f.trial != nil && m.core.Loss() == nil {
		if err := f.trial.HoldOut(result, m.core); err != nil {
			return nil, err
		}
	}
	if err := m.core.LearnMean(ctx, data, f.options.Thorough); err != nil {
		return nil, err
	}
	if !f.forgotten {
		if m.summary.Intervals, err = m.core.LearnSpread(data, result); err != nil {
			return nil, err
		}
	}
	if !f.options.Bare && !f.unchecked {
		subject := check.Subject{Data: data, Fit: result, Model: m.core, Selected: f.selected, Resistant: resistant}
		if err := subject.Report(ctx, &m.summary, f.options.Thorough); err != nil {
			return nil, err
		}
	}
	m.summary.Warnings = append(m.summary.Warnings, data.Reordering()...)
	if cv != nil {
		evidence, err := choose.Subject{Candidate: candidate, Result: result, Model: m.core, CV: cv}.Gather(ctx)
		if err != nil {
			return nil, err
		}
		m.addVerdict(cv, evidence)
	}
	return m, f.sampling.deliver(ctx, m, data.Training)
}

func (m *Model) addVerdict(cv *validate.Outcome, evidence choose.Evidence) {
	m.summary.CV = new(cv.Score())
	m.summary.Verdict = evidence.Verdict(&m.summary)
}

func (m *Model) addTest(score summary.Score) {
	for _, warning := range score.Warnings {
		m.warn("in the test: " + warning)
	}
	score.Warnings = nil
	m.summary.Test = &score
	m.summary.Verdict = choose.HeedTest(&m.summary)
}
