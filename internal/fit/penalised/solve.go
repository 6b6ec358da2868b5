package penalised

import (
	"context"
	"math"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/rows"
)

type solution struct {
	*penalty.Fit
	statistics linear.Statistics
	exact      *linear.Solution // if there was no penalty
}

func (e *Estimator) solve(
	ctx context.Context, data *rows.Data, problem penalty.Data, job fit.Job, weights penalty.Penalty,
) (s solution, err error) {
	if job.Final && weights == (penalty.Penalty{}) && e.limits == (fit.Limits{}) {
		return unpenalised(ctx, data, job)
	}
	if s.Fit, err = penalty.Solve(ctx, problem, job.Train, weights); err != nil {
		return s, err
	}
	s.statistics = problem.Measure(job.Train, s.Fit)
	if job.Final && data.Moments != nil { // only least squares is refined
		err = fit.CheckDigits(data, data.Moments.System(nil).ErrorBound(s.Stable))
	}
	if err == nil && job.Final && s.Bounded != nil {
		err = fit.CheckOptimum(data, s.Bounded)
	}
	return s, err
}

// unpenalised returns the fit of a search that chose no penalty. It has no inference, since it was chosen.
func unpenalised(ctx context.Context, data *rows.Data, job fit.Job) (solution, error) {
	exact, err := fit.LeastSquares(ctx, data, job)
	if err != nil {
		return solution{}, err
	}
	statistics := exact.Statistics()
	for _, undefined := range []*float64{&statistics.AdjRSquared, &statistics.F, &statistics.FP, &statistics.AIC, &statistics.BIC} {
		*undefined = math.NaN()
	}
	solved := &penalty.Fit{Coefficients: exact.Coefficients, Parameters: float64(exact.Rank), Converged: true}
	return solution{Fit: solved, statistics: statistics, exact: exact}, nil
}
