package glm

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

// statistics returns those of the response itself.
func (r *run) statistics(parameters float64) linear.Statistics {
	l, system := r.Layout, r.Moments.System(r.Train)
	_, total := system.Response()
	statistics := linear.Measure(l, system.Rows, system.Weight.Hi, math.Ldexp(r.last.Squares, l.WeightExponent), total, parameters)
	statistics.ResidualSD = math.NaN()
	return statistics
}

// result returns what any fit gives.
func (r *run) result(m *model) *fit.Result {
	last, parameters := r.last.solution, float64(r.fullRank())
	statistics := r.statistics(parameters)
	statistics.ResidualDF = last.ResidualDF() - float64(r.last.separated)
	if r.panel != nil { // its sums lack those rows
		statistics.ResidualDF = last.ResidualDF()
		parameters = float64(last.Rows) - last.ResidualDF()
	}
	return &fit.Result{
		Fitted: m.outward(), Statistics: statistics,
		Summary: summary.Fit{Parameters: parameters, Solver: summary.Run{Name: "irls", Converged: true, Epochs: r.steps}},
		Traits:  fit.Traits{Restraint: "Fewer terms may do better."},
	}
}

// conclude gives a final fit its covariance, its table and its statistics.
func (e *estimator) conclude(ctx context.Context, r *run, result *fit.Result, m *model) error {
	m.family.EstimateDispersion(r.last.Pearson, result.ResidualDF)
	m.keep(r.last, r.panel)
	regression := r.predictor.regression(r.at(r.search.Best), r.last)
	errors, err := e.errors(ctx, regression, m)
	if err != nil {
		return err
	}
	m.covariance = errors.Covariance
	result.Regression = &regression
	result.TakeTest(errors)
	result.F, result.FP = math.NaN(), math.NaN()
	result.Summary.WaldDF = nil
	if err := r.describe(ctx, result, &m.family, r.last.solution.Rows); err != nil {
		return err
	}
	return r.tabulate(ctx, result, m, errors, e.Level)
}

// tabulate adds the coefficients to a result.
func (r *run) tabulate(ctx context.Context, result *fit.Result, m *model, errors inference.Errors, level float64) error {
	solution := result.Regression.Solution
	estimates := fit.Estimates{Values: slices.Clone(solution.Estimates), Errors: errors, Dependence: solution}
	unbounded := make([]bool, len(estimates.Values))
	if r.last.separated > 0 {
		unbounded = r.unbounded(solution.Parameters(m.Stable, nil))
	}
	for j := range unbounded {
		if unbounded[j] {
			estimates.Values[j] = 0 // so that it is not explained as a dependent column
		}
	}
	if err := estimates.Report(result, r.Data, level); err != nil {
		return err
	}
	result.Summary.Rank = solution.Rank
	if r.panel != nil {
		r.panel.describe(&result.Summary, m.effects)
	}
	if r.last.separated == 0 {
		return nil
	}
	return r.reportSeparation(ctx, &result.Summary, unbounded)
}

// errors returns the standard errors that were asked for. A fixed dispersion gives z, whatever their kind.
func (e *estimator) errors(ctx context.Context, g inference.Regression, m *model) (errors inference.Errors, err error) {
	if e.method.Name == "" || g.Solution.Rank == 0 {
		return inference.Errors{StdErrors: g.Solution.StdErrorsAt(math.Sqrt(m.varianceFactor(g.Solution))), DF: m.df(g.Solution)}, nil
	}
	if errors, err = g.Errors(ctx, e.method); err != nil || !m.family.FixedDispersion() {
		return errors, err
	}
	errors.DF = math.Inf(1)
	if errors.Covariance != nil {
		errors.Covariance.DF = errors.DF
	}
	return errors, nil
}

// describe adds the statistics of a fitted family, on so many rows, to a result.
func (r *run) describe(ctx context.Context, result *fit.Result, f *family.Family, rows int64) error {
	if f.Name == family.Gamma { // R's likelihood takes this dispersion, and not Pearson's
		r.family.Dispersion = max(r.last.deviance, 0) / r.null.weight
	}
	weight := r.null.weight
	if err := r.renewNull(ctx); err != nil {
		return err
	}
	totals := fit.Totals{Deviance: r.last.deviance, Pearson: r.last.Pearson, Weight: weight}
	totals.NullDeviance, totals.Saturated = r.null.deviance, r.null.saturated
	Describe(result, r.Layout, f, totals, rows, r.thetaError)
	return nil
}

// Describe adds the deviances and the likelihood of a fitted family to a result, given the final totals of so many rows.
func Describe(result *fit.Result, l *design.Layout, f *family.Family, totals fit.Totals, rows int64, thetaError float64) {
	described := result.DescribeFamily(l, f)
	described.Deviance, described.Pearson = max(totals.Deviance, 0), totals.Pearson
	described.MeanDeviance = described.Deviance / totals.Weight
	described.NullDeviance = max(totals.NullDeviance, 0)
	parameters, dispersion := result.Summary.Parameters, f.Dispersion
	switch f.Name {
	case family.Gamma:
		dispersion = described.MeanDeviance
		parameters++
	case family.NegBin:
		parameters++
	}
	if !math.IsInf(f.Theta, 1) {
		described.ThetaStdError = thetaError
	}
	described.LogLikelihood = totals.Saturated - described.Deviance/(2*dispersion)
	result.AIC = 2*parameters - 2*described.LogLikelihood
	result.BIC = math.Log(float64(rows))*parameters - 2*described.LogLikelihood
}

// renewNull fits the null model again, if the family or the rows have changed since. With no intercept, it is the offsets alone.
func (r *run) renewNull(ctx context.Context) (err error) {
	fewer := r.panel != nil && r.last.solution.Rows < r.Tally.Rows
	switch {
	case !r.CanPass(): // the rounds of a fit in pieces have kept it new
	case !r.Layout.Intercept:
		r.null.nullTotals, err = r.sumNull(ctx, 0)
	case r.family.Name == family.Gamma || !math.IsInf(r.family.Theta, 1) || fewer:
		err = r.fitNull(ctx)
	}
	return err
}
