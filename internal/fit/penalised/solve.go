package penalised

import (
	"context"
	"math"
	"sync"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/rows"
)

// wideCache keeps the encoded rows of a wide table for the fits of all its folds.
type wideCache struct {
	sync.Mutex
	of   *rows.Data
	rows *penalty.Wide
}

// problem returns the data as package penalty takes it: its moments, or else its rows.
func (e *Estimator) problem(data *rows.Data) (penalty.Data, error) {
	if data.Moments != nil {
		return penalty.Moments{Folded: data.Moments, Standardise: !e.noScale, Threads: data.Threads}, nil
	}
	e.wide.Lock()
	defer e.wide.Unlock()
	if e.wide.of != data {
		wide, err := penalty.NewWide(data.Layout, data.Survey.Sample, data.Rules, data.Folds, !e.noScale)
		if err != nil {
			return nil, err
		}
		e.wide.of, e.wide.rows = data, wide
	}
	return e.wide.rows, nil
}

type solution struct {
	*penalty.Fit
	statistics linear.Statistics
	exact      *linear.Solution // if there was no penalty
}

func solve(ctx context.Context, data *rows.Data, problem penalty.Data, job fit.Job, weights penalty.Penalty) (s solution, err error) {
	if job.Final && weights == (penalty.Penalty{}) {
		return unpenalised(ctx, data, job)
	}
	if s.Fit, err = penalty.Solve(ctx, problem, job.Train, weights); err != nil {
		return s, err
	}
	s.statistics = problem.Measure(job.Train, s.Fit)
	if job.Final && data.Moments != nil { // only least squares is refined
		err = fit.CheckDigits(data, data.Moments.System(nil).ErrorBound(s.Stable))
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
