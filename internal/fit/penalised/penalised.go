// Package penalised is ridge, lasso and the elastic net, with penalties that are given or chosen by cross-validation.
package penalised

import (
	"context"
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/summary"
)

// Kind is ridge, lasso and the elastic net.
var Kind = fit.Kind{
	Name: name, ChosenBy: []fit.Option{fit.Ridge, fit.Lasso}, Accepts: []fit.Option{fit.Sigma, fit.Bounds, fit.Nonnegative},
	New: newBounded, Load: load,
}

func newBounded(o fit.Options) (_ fit.Estimator, err error) {
	e := New(o)
	e.limits, err = fit.LimitsOf(o)
	return e, err
}

const name = "penalised"

// Unresolved is the warning for a fit that is not known to be optimal.
const Unresolved = "the lasso is too small to be told from rounding on columns this nearly dependent, " +
	"so it may be short of its optimum; raise --lasso, or leave it out"

// Estimator fits under a penalty, which it may first choose.
type Estimator struct {
	search  penalty.Search
	noScale bool
	limits  fit.Limits
	level   float64
	wide    *rows.Penalised
}

// New returns the estimator for the penalties in some options. It ignores the others.
func New(o fit.Options) *Estimator {
	return &Estimator{search: SearchOf(o), noScale: o.NoScale, level: o.Level, wide: new(rows.Penalised)}
}

// SearchOf returns the penalties in some options.
func SearchOf(o fit.Options) penalty.Search {
	given := penalty.Penalty{Ridge: o.Ridge.Value, Lasso: o.Lasso.Value}
	return penalty.Search{Penalty: given, AutoRidge: o.Ridge.Auto, AutoLasso: o.Lasso.Auto}
}

// Needs asks for folds, since only held-out residuals can give a penalised model intervals.
func (e *Estimator) Needs() rows.Needs {
	needs := rows.Needs{Solves: true, RowsIfWide: true, Folds: rows.ForResiduals}
	if e.search.Searches() {
		needs.Folds = rows.ForTuning
	}
	if e.search.AutoLasso || e.search.Lasso > 0 {
		needs.Dense, needs.Because = true, string(fit.Lasso)
	}
	return e.limits.Needs(needs)
}

// Loss is the squared error.
func (e *Estimator) Loss() loss.Loss { return loss.Squared }

// Fit chooses any penalty that is auto, and fits under it.
func (e *Estimator) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	box, err := e.limits.Box(data.Layout)
	if err != nil {
		return nil, err
	}
	problem, err := e.wide.Of(data, !e.noScale, box)
	if err != nil {
		return nil, err
	}
	choice, err := e.choose(ctx, data, problem, job.Train)
	if err != nil {
		return nil, err
	}
	settled := *e
	settled.search = penalty.Search{Penalty: choice.Penalty}
	result := &fit.Result{
		Settled: &settled, Summary: summary.Fit{Ridge: choice.Ridge, Lasso: choice.Lasso, Chosen: e.search.Chosen()},
		Traits: fit.Traits{Shrunk: true, Restraint: "Fewer terms or a larger penalty may do better."},
	}
	if e.search.Searches() {
		result.Restraint = "Fewer terms may do better."
	}
	solved, err := e.solve(ctx, data, problem, job, choice.Penalty)
	if err != nil {
		return nil, err
	}
	result.Fitted = &model{
		Linear:  fit.NewLinear(data, job, solved.Stable),
		penalty: Penalty{Ridge: choice.Ridge, Lasso: choice.Lasso, NoScale: e.noScale},
		limits:  e.limits,
	}
	result.Statistics = solved.statistics
	result.Summary.Parameters = solved.Parameters
	result.Summary.Solver = summary.Run{Name: "exact", Converged: solved.Converged}
	if !job.Final {
		return result, nil
	}
	if !solved.Converged {
		result.Summary.Warnings = []string{Unresolved}
	}
	result.History.Path = e.path(ctx, data.Layout, problem, choice.Path)
	err = fit.Estimates{Values: solved.Estimates, Dependence: solved.exact}.Report(result, data, e.level)
	e.limits.Report(&result.Summary, box)
	return result, err
}

func (e *Estimator) choose(ctx context.Context, data *rows.Data, problem penalty.Data, train fold.Set) (penalty.Choice, error) {
	if !e.search.Searches() {
		return penalty.Choice{Penalty: e.search.Penalty}, nil
	}
	mostSplits := rows.DefaultFolds // a search within a fold is repeated for each, so it is kept short
	if train == nil {
		mostSplits = math.MaxInt
	}
	search := e.search
	search.Threads = data.Threads
	return search.Choose(ctx, problem, train, data.Folds.Splits(train, mostSplits))
}

// path describes how a penalty was chosen, or is nil if it was given.
func (e *Estimator) path(ctx context.Context, l *design.Layout, problem penalty.Data, steps []penalty.Step) *summary.Path {
	if steps == nil {
		return nil
	}
	path := new(summary.Path)
	var penalties []penalty.Penalty
	for _, step := range steps {
		penalties = append(penalties, step.Penalty)
		path.CVRMSE = append(path.CVRMSE, step.RMSE)
	}
	columns, traces := penalty.Trace(ctx, problem, steps, Traced)
	return Describe(path, l, e.search, penalties, columns, traces)
}

// Traced is the most terms that a path shows.
const Traced = 12

// Describe gives a path its penalties, and the traces of some columns.
func Describe(
	path *summary.Path, l *design.Layout, search penalty.Search, penalties []penalty.Penalty, columns []int, traces [][]float64,
) *summary.Path {
	chosen, names := search.Chosen(), l.Names()
	path.Penalty = chosen[len(chosen)-1]
	for _, p := range penalties {
		path.Values = append(path.Values, search.Along(p))
	}
	for i, column := range columns {
		path.Terms = append(path.Terms, summary.PathTerm{Term: names[column], Standardised: traces[i]})
	}
	return path
}
