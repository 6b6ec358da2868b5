package train

import (
	"context"
	"math"

	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/summary"
)

// Fit is a candidate, fitted to some folds.
type Fit struct {
	Model *model.Model
	linear.Statistics
	Estimates []float64
	// Parameters is the effective number of them.
	Parameters float64
	Run        summary.Run
	// Choice holds the penalty, and the path if it was chosen.
	penalty.Choice
	Chosen []string // the names of the penalties that were
	Epochs []summary.Epoch
	Net    *summary.Net
	advice []string // warnings about a net
	// Solution is set for exact least squares.
	Solution *linear.Solution
	// dependent tells what the columns that were left out depend on. It is nil under a penalty, which leaves out only constants.
	dependent *linear.Solution
}

// Fit fits a prepared candidate to some folds. Whatever it learns, it learns from those alone.
func (e *Experiment) Fit(ctx context.Context, c *Candidate, train fold.Set) (*Fit, error) {
	switch {
	case c.IsNet:
		return e.net(ctx, c, train)
	case c.Penalised():
		return e.penalised(ctx, c, train)
	case c.Iterative():
		return e.descend(ctx, c, train, 0)
	}
	return e.exact(ctx, c, train)
}

func (e *Experiment) exact(ctx context.Context, c *Candidate, train fold.Set) (*Fit, error) {
	solution := c.exact
	if train != nil || solution == nil {
		solution = linear.Solve(c.sums.System(train), e.Threads)
	}
	if train == nil && !e.Comparing {
		if err := e.refine(ctx, solution); err != nil {
			return nil, err
		}
	}
	return leastSquares(solution), ctx.Err()
}

func leastSquares(s *linear.Solution) *Fit {
	return &Fit{
		Model: &model.Model{Layout: s.Layout, Stable: s.Stable}, Statistics: s.Statistics(), Estimates: s.Estimates,
		Parameters: float64(s.Rank), Run: summary.Run{Name: "exact", Converged: true}, Solution: s, dependent: s,
	}
}

func (e *Experiment) penalised(ctx context.Context, c *Candidate, train fold.Set) (_ *Fit, err error) {
	choice := penalty.Choice{Penalty: c.Penalty}
	if c.searches() {
		most := DefaultFolds
		if train == nil {
			most = math.MaxInt
		}
		search := c.Search
		search.Threads = e.Threads
		if choice, err = search.Choose(ctx, c.data, train, e.Folds.Splits(train, most)); err != nil {
			return nil, err
		}
	}
	if choice.Penalty == (penalty.Penalty{}) && train == nil && !c.Iterative() {
		return e.unpenalised(ctx, c, choice)
	}
	fit, err := penalty.Solve(ctx, c.data, train, choice.Penalty)
	if err != nil {
		return nil, err
	}
	run := summary.Run{Name: "exact", Converged: fit.Converged}
	if c.Iterative() {
		descended, err := e.descend(ctx, c, train, choice.Ridge)
		if err == nil {
			descended.Parameters, descended.Choice, descended.Chosen = fit.Parameters, choice, c.chosen()
		}
		return descended, err
	}
	return &Fit{
		Model: &model.Model{Layout: c.Layout, Stable: fit.Stable}, Statistics: c.data.Measure(train, fit), Estimates: fit.Estimates,
		Parameters: fit.Parameters, Run: run, Choice: choice, Chosen: c.chosen(),
	}, nil
}

// unpenalised returns the fit of a search that chose no penalty. It has no inference, since it was chosen.
func (e *Experiment) unpenalised(ctx context.Context, c *Candidate, choice penalty.Choice) (*Fit, error) {
	fit, err := e.exact(ctx, c, nil)
	if err != nil {
		return nil, err
	}
	fit.Solution, fit.Choice, fit.Chosen = nil, choice, c.chosen()
	fit.AdjRSquared, fit.F, fit.FP, fit.AIC, fit.BIC = math.NaN(), math.NaN(), math.NaN(), math.NaN(), math.NaN()
	return fit, nil
}

// Expensive reports whether fitting the candidate dozens of times would be felt.
func (c *Candidate) Expensive() bool { return c.IsNet || c.Layout.Width() > narrow }

// Sums returns new sums of all the rows, for a candidate that is not wide.
func (c *Candidate) System() *linear.System { return c.sums.System(nil) }
