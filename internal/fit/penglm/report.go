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
	own, err := r.measure(ctx, r.at(r.Stable), r.Train)
	if err != nil {
		return nil, err
	}
	var null totals
	if r.Final {
		if null, err = r.measureNull(ctx, own); err != nil {
			return nil, err
		}
	}
	return e.summarise(r, own, null)
}

// summarise is result, given the totals of the run and of its null model.
func (e *estimator) summarise(r *run, sums, null totals) (*fit.Result, error) {
	l, m := r.Layout, e.model(r)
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
	m.family.EstimateDispersion(sums.Pearson, result.ResidualDF)
	r.describe(result.DescribeFamily(l, &m.family), sums, null)
	return result, fit.Estimates{Values: r.Estimates}.Report(result, r.Data, e.level)
}

// describe sets the deviances, and the log-likelihood, which leaves out the penalty.
func (r *run) describe(described *summary.Family, sums, null totals) {
	described.Deviance, described.Pearson = max(sums.deviance, 0), sums.Pearson
	described.MeanDeviance = r.meanDeviance(sums)
	described.ResidualDF = max(described.ResidualDF, 0)
	described.NullDeviance = max(null.deviance, 0)
	described.LogLikelihood = null.saturated - described.Deviance/(2*r.likelyDispersion(sums))
}

func (r *run) meanDeviance(sums totals) float64 {
	return max(sums.deviance, 0) / math.Ldexp(r.weight, -r.Layout.WeightExponent)
}

// likelyDispersion returns the one that R's likelihood takes, which is not Pearson's.
func (r *run) likelyDispersion(sums totals) float64 {
	if r.family.Name == family.Gamma {
		return r.meanDeviance(sums)
	}
	return r.family.Dispersion
}

// measureNull returns the totals of the null model, given the run's own.
func (r *run) measureNull(ctx context.Context, own totals) (totals, error) {
	null, err := r.null(ctx)
	if err != nil {
		return totals{}, err
	}
	null.family.Dispersion = r.likelyDispersion(own)
	return null.measure(ctx, null.at(null.Stable), nil)
}
