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
	Name: name, ChosenBy: []fit.Option{fit.Ridge, fit.Lasso},
	New: func(o fit.Options) (fit.Estimator, error) { return New(o), nil }, Load: load,
}

const name = "penalised"

// Unresolved is the warning for a fit that is not known to be optimal.
const Unresolved = "the lasso is too small to be told from rounding on columns this nearly dependent, " +
	"so it may be short of its optimum; raise --lasso, or leave it out"

// Estimator fits under a penalty, which it may first choose.
type Estimator struct {
	search  penalty.Search
	noScale bool
	level   float64
	wide    *rows.Penalised
}

// New returns the estimator for the penalties in some options. It ignores the others.
func New(o fit.Options) *Estimator {
	given := penalty.Penalty{Ridge: o.Ridge.Value, Lasso: o.Lasso.Value}
	search := penalty.Search{Penalty: given, AutoRidge: o.Ridge.Auto, AutoLasso: o.Lasso.Auto}
	return &Estimator{search: search, noScale: o.NoScale, level: o.Level, wide: new(rows.Penalised)}
}

func (e *Estimator) searches() bool { return e.search.AutoRidge || e.search.AutoLasso }

// Needs asks for folds, since only held-out residuals can give a penalised model intervals.
func (e *Estimator) Needs() rows.Needs {
	needs := rows.Needs{Solves: true, RowsIfWide: true, Folds: rows.ForResiduals}
	if e.searches() {
		needs.Folds = rows.ForTuning
	}
	if e.search.AutoLasso || e.search.Lasso > 0 {
		needs.Dense, needs.Because = true, string(fit.Lasso)
	}
	return needs
}

// Loss is the squared error.
func (e *Estimator) Loss() loss.Loss { return loss.Squared }

// Fit chooses any penalty that is auto, and fits under it.
func (e *Estimator) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	problem, err := e.wide.Of(data, !e.noScale)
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
		Settled: &settled, Summary: summary.Fit{Ridge: choice.Ridge, Lasso: choice.Lasso, Chosen: e.chosen()},
		Traits: fit.Traits{Shrunk: true, Restraint: "Fewer terms or a larger penalty may do better."},
	}
	if e.searches() {
		result.Restraint = "Fewer terms may do better."
	}
	solved, err := solve(ctx, data, problem, job, choice.Penalty)
	if err != nil {
		return nil, err
	}
	result.Fitted = &model{
		Linear:  fit.NewLinear(data, job, solved.Stable),
		penalty: Penalty{Ridge: choice.Ridge, Lasso: choice.Lasso, NoScale: e.noScale},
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
	return result, fit.Estimates{Values: solved.Estimates, Dependence: solved.exact}.Report(result, data, e.level)
}

func (e *Estimator) choose(ctx context.Context, data *rows.Data, problem penalty.Data, train fold.Set) (penalty.Choice, error) {
	if !e.searches() {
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

// chosen returns the names of the penalties that are auto.
func (e *Estimator) chosen() (names []string) {
	if e.search.AutoRidge {
		names = append(names, "ridge")
	}
	if e.search.AutoLasso {
		names = append(names, "lasso")
	}
	return names
}

// path describes how a penalty was chosen, or is nil if it was given.
func (e *Estimator) path(ctx context.Context, l *design.Layout, problem penalty.Data, steps []penalty.Step) *summary.Path {
	if steps == nil {
		return nil
	}
	path := &summary.Path{Penalty: "ridge"}
	for _, step := range steps {
		value := step.Ridge
		if e.search.AutoLasso {
			path.Penalty, value = "lasso", step.Lasso
		}
		path.Values = append(path.Values, value)
		path.CVRMSE = append(path.CVRMSE, step.RMSE)
	}
	const shown = 12
	columns, traces := penalty.Trace(ctx, problem, steps, shown)
	names := l.Names()
	for i, column := range columns {
		path.Terms = append(path.Terms, summary.PathTerm{Term: names[column], Standardised: traces[i]})
	}
	return path
}
