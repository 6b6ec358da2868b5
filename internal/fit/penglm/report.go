package penglm

import (
	"context"
	"math"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/penalised"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

func (e *estimator) model(r *run) *model {
	return &model{
		Linear: fit.Linear{Layout: r.Layout, Stable: r.Stable}, family: r.family,
		penalty: penalised.Penalty{Ridge: r.penalty.Ridge, Lasso: r.penalty.Lasso, NoScale: e.noScale},
	}
}

// result returns the model of a run that has ended. Its statistics are of the response itself.
func (e *estimator) result(ctx context.Context, r *run) (*fit.Result, error) {
	l := r.Layout
	sums, err := r.measure(ctx, r.at(r.Stable), r.Train)
	if err != nil {
		return nil, err
	}
	m := e.model(r)
	result := &fit.Result{
		Fitted:     m,
		Statistics: linear.Measure(l, r.Rows(r.Train), r.weight, math.Ldexp(sums.Squares, l.WeightExponent), r.squares, r.Parameters),
		Summary: summary.Fit{
			Ridge: r.penalty.Ridge, Lasso: r.penalty.Lasso, Parameters: r.Parameters,
			Solver: summary.Run{Name: "irls", Converged: r.Converged, Epochs: r.steps},
		},
		Traits: fit.Traits{Shrunk: true, Restraint: "Fewer terms or a larger penalty may do better."},
	}
	result.ResidualSD = math.NaN()
	if r.Train == nil && r.foldsNear() && !e.search.Searches() {
		result.Nearby = &nearby{estimator: e, whole: r, result: *result}
	}
	if !r.Final {
		return result, nil
	}
	if !r.Converged {
		result.Summary.Warnings = []string{penalised.Unresolved}
	}
	if !m.family.FixedDispersion() {
		m.family.Dispersion = math.NaN()
		if result.ResidualDF > 0 {
			m.family.Dispersion = sums.Pearson / result.ResidualDF
		}
	}
	if err := r.describe(ctx, result.DescribeFamily(l, &m.family), sums); err != nil {
		return nil, err
	}
	return result, fit.Estimates{Values: r.Estimates}.Report(result, r.Data, e.level)
}

// describe sets the deviances, and the log-likelihood, which leaves out the penalty.
func (r *run) describe(ctx context.Context, described *summary.Family, sums totals) error {
	described.Deviance, described.Pearson = max(sums.deviance, 0), sums.Pearson
	described.MeanDeviance = described.Deviance / math.Ldexp(r.weight, -r.Layout.WeightExponent)
	described.ResidualDF = max(described.ResidualDF, 0)
	null, err := r.null(ctx)
	if err != nil {
		return err
	}
	if null.family.Name == family.Gamma { // R's likelihood takes this dispersion, and not Pearson's
		null.family.Dispersion = described.MeanDeviance
	}
	if sums, err = null.measure(ctx, null.at(null.Stable), nil); err != nil {
		return err
	}
	described.NullDeviance = max(sums.deviance, 0)
	described.LogLikelihood = sums.saturated - described.Deviance/(2*null.family.Dispersion)
	return nil
}
