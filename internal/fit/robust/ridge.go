package robust

import (
	"context"
	"encoding/json"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/penalised"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// Ridge is Huber's loss beside a ridge. The objective is scale²·Σρ(residual/scale) + ½ ridge·‖w‖²,
// which is that of least squares if no residual is large.
var Ridge = fit.Kind{
	Name: ridgeName, ChosenBy: []fit.Option{fit.Ridge}, Under: fit.Loss,
	Because: "--loss and --ridge together; leave out one of the three", New: newRidgeEstimator, Load: loadRidge,
}

const ridgeName = "robust ridge"

type ridgeEstimator struct{ fit.Options }

func newRidgeEstimator(o fit.Options) (fit.Estimator, error) {
	return &ridgeEstimator{o}, o.CheckHuber("a ridge")
}

// Needs asks for folds, since only held-out residuals can give a penalised model intervals.
func (e *ridgeEstimator) Needs() rows.Needs {
	needs := rows.Needs{Solves: true, Reweights: rows.ManyPasses, Folds: rows.ForResiduals, Because: "--loss " + fit.Huber}
	if e.Ridge.Auto {
		needs.Folds = rows.ForTuning
	}
	return needs
}

func (e *ridgeEstimator) Loss() loss.Loss { return loss.Robust }

func (e *ridgeEstimator) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	r := newRun(data, job)
	r.ridge = &ridge{Scaling: data.Moments.System(job.Train).Shift(!e.NoScale).Scaling, weight: e.Ridge.Value, threads: data.Threads}
	if r.plain.ErrorBound > 1e-20 && !data.Moments.Total.Rough { // the columns are nearly dependent
		r.precision = design.FittingExtended
	}
	found, err := e.search(ctx, r)
	if err != nil {
		return nil, err
	}
	m := &ridgeModel{fit.NewLinear(data, job, r.ridge.last.Stable), penalised.Penalty{Ridge: r.ridge.weight, NoScale: e.NoScale}}
	result := r.result(m, m.Stable, r.ridge.parameters)
	result.Summary.Ridge, result.Summary.Chosen = r.ridge.weight, penalised.SearchOf(e.Options).Chosen()
	result.Shrunk, result.Restraint = true, "Fewer terms or a larger penalty may do better."
	settled := *e
	settled.Ridge = fit.Fixed(r.ridge.weight)
	result.Settled = &settled
	if !job.Final {
		return result, nil
	}
	if _, err := r.residuals(m.Stable).Report(ctx, &result.Summary, fit.Huber, found.Scaled); err != nil {
		return nil, err
	}
	return result, fit.Estimates{Values: r.ridge.last.Estimates}.Report(result, data, e.Level)
}

// search fits under the ridge. One that is auto is chosen as for least squares, and again on the rows as each fit weighs them.
func (e *ridgeEstimator) search(ctx context.Context, r *run) (at estimate, err error) {
	rounds := 1
	if e.Ridge.Auto {
		rounds = 3
	}
	moments := r.Moments
	for round := range rounds {
		if round > 0 {
			if moments, err = r.residuals(at.stable).Under(at.Loss, at.Scale).SumFolds(ctx, r.Train); err != nil {
				return at, err
			}
		}
		if e.Ridge.Auto {
			if r.ridge.weight, err = e.choose(ctx, r, moments); err != nil {
				return at, err
			}
		}
		if round == 0 {
			at.stable = r.ridge.move(r.Moments.System(r.Train), make([]float64, r.Layout.Width()))
		}
		if at, err = r.huberFrom(ctx, at.stable); err != nil {
			return at, err
		}
	}
	return at, nil
}

func (e *ridgeEstimator) choose(ctx context.Context, r *run, moments *linear.Folded) (float64, error) {
	mostSplits := rows.DefaultFolds // a search within a fold is repeated for each, so it is kept short
	if r.Train == nil {
		mostSplits = math.MaxInt
	}
	search := penalty.Search{AutoRidge: true, Threads: r.Threads}
	problem := penalty.Moments{Folded: moments, Standardise: !e.NoScale, Threads: r.Threads}
	choice, err := search.Choose(ctx, problem, r.Train, r.Folds.Splits(r.Train, mostSplits))
	return choice.Ridge, err
}

// ridge is a penalty on columns that are standardised once, under the rows' own weights.
type ridge struct {
	linear.Scaling
	weight  float64
	threads int

	last       linear.Coefficients // at the end of the last step
	parameters float64             // the effective number of those
}

// move returns the step from some coefficients, given the sums of their residuals.
func (p *ridge) move(system *linear.System, stable []float64) []float64 {
	l := system.Layout
	system.AddToResponse(stable)
	shifted := system.Shift(false)
	shifted.Scaling = p.Scaling
	coefficients, parameters := shifted.Ridge(math.Ldexp(p.weight, l.WeightExponent), p.threads)
	p.last, p.parameters = shifted.Basis.FromShifted(coefficients).LeavingOut(p.Scaling, l.Intercept), parameters
	return floats.SubTo(make([]float64, len(stable)), p.last.Stable, stable)
}

type ridgeModel struct {
	fit.Linear
	penalty penalised.Penalty
}

func (m *ridgeModel) Describe(s *summary.Fit) {
	m.Linear.Describe(s)
	s.Title = "Huber regression"
}

type ridgeParameters struct {
	fit.SavedLinear
	Penalty penalised.Penalty `json:"penalty"`
}

func (m *ridgeModel) Save() (string, json.RawMessage, error) {
	text, err := json.Marshal(ridgeParameters{m.Saved(), m.penalty})
	return ridgeName, text, err
}

func loadRidge(l *design.Layout, text json.RawMessage) (fit.Fitted, error) {
	var saved ridgeParameters
	if err := json.Unmarshal(text, &saved); err != nil {
		return nil, err
	}
	sum, err := saved.Load(l)
	return &ridgeModel{sum, saved.Penalty}, err
}
