package glm

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
)

// A pass over pieces is dear, so each round takes a step in the coefficients, in θ and in the null model at once.

// Rounds is the part of [fit.Iterative] that is the same with a penalty as without.
type Rounds struct {
	Family *family.Family
	// Fisher asks that the last step be Fisher's, whose moments give the covariance.
	Fisher bool
}

// Stepper is the rest, for one round.
type Stepper interface {
	// Cost is what a penalty adds to the deviance of some coefficients.
	Cost(at []float64) float64
	// Step returns the move from them that a working regression asks for. It reports
	// whether that would gain less than some deviance, and so may be a drift to infinity.
	Step(ctx context.Context, at []float64, working *linear.Moments, least float64) (step []float64, idle bool, err error)
	// Conclude returns the final fit, after the last Step.
	Conclude(ctx context.Context, end End) (*fit.Result, error)
}

// End is where the rounds have ended. The totals are final: their null model has converged, and they are of R's likelihood.
type End struct {
	fit.Totals
	Family family.Family
	// From is where the last step started, and To is where it ended.
	From, To []float64
	Steps    int
}

// Begin implements fit.Iterative.
func (g Rounds) Begin(data *rows.Data) (*fit.Iteration, error) {
	r := &run{Data: data, Job: fit.Job{Final: true}, family: *g.Family}
	err := r.startNull()
	return &fit.Iteration{Null: family.NewSearch(g.Family.Link, []float64{r.null.intercept}).Save(), Mean: r.null.mean}, err
}

// split returns the family at a point of the search, and the coefficients there.
func (g Rounds) split(at []float64, l *design.Layout) (family.Family, []float64) {
	f := *g.Family
	if len(at) > l.Width() {
		f.Theta = math.Exp(at[l.Width()])
	}
	return f, at[:l.Width()]
}

// Sum implements fit.Iterative.
func (g Rounds) Sum(ctx context.Context, piece *rows.Data, it *fit.Iteration) (_ *linear.Moments, sum fit.Totals, err error) {
	r := &run{Data: piece, family: *g.Family, predictor: newColumns(piece, nil), null: null{mean: it.Mean, intercept: it.Null.At[0]}}
	p := r.at(nil)
	p.observed = it.Observed
	if it.Search == nil {
		p.guess = &r.null
	} else {
		r.family, p.coefficients = g.split(it.Search.At, piece.Layout)
	}
	intercept := r.null.intercept
	if !piece.Layout.Intercept {
		intercept = 0
	}
	working := piece.Working(func() rows.Reweigher {
		var own fit.Totals
		w, n := p.newWeigher(), r.newNullSummer(intercept, nil)
		return rows.Reweigher{
			Weigh: func(b rows.Block) (weights, response []float64) {
				y := b.Encoder.Target()
				n.add(b.Encoder, b.Weights)
				weights, response = w.weigh(b)
				if r.family.Name == family.NegBin {
					own.Theta.Add(w.Theta(r.family.Theta, y, b.Weights))
				}
				if b.Weights == nil {
					own.Response += floats.Sum(y)
				} else {
					own.Response += kernel.Dot(y, b.Weights)
				}
				return weights, response
			},
			Commit: func() {
				own.Deviance, own.Squares, own.Pearson = w.deviance, w.Squares, w.Pearson
				own.Saturated, own.Weight = n.own.saturated, n.own.weight
				own.NullDeviance, own.NullScore, own.NullInformation = n.own.deviance, n.own.score, n.own.information
				sum.Add(own)
				own, w.totals, *n.own = fit.Totals{}, totals{}, nullTotals{}
			},
		}
	})
	moments, err := working.SumBlocks(ctx, nil, design.FittingExtended)
	return moments, sum, err
}

// round is one call of Advance.
type round struct {
	run
	Stepper
	fisher  bool
	next    fit.Iteration
	working *linear.Moments
	sums    fit.Totals
}

// Take is Advance of fit.Iterative, by a stepper.
func (g Rounds) Take(
	ctx context.Context, stepper Stepper, data *rows.Data, it *fit.Iteration, working *linear.Moments, sums fit.Totals,
) (*fit.Iteration, *fit.Result, error) {
	r := &round{run: run{Data: data, family: *g.Family}, Stepper: stepper, fisher: g.Fisher, next: *it, working: working, sums: sums}
	r.next.Steps++
	if it.Search == nil {
		r.advanceNull()
		return &r.next, nil, r.start(ctx)
	}
	r.search = it.Search.Load(g.Family.Link)
	r.family, _ = g.split(r.search.At, data.Layout)
	nullEnded := r.advanceNull()
	settled, err := r.advance(ctx)
	switch {
	case err != nil:
		return nil, nil, err
	case settled && nullEnded:
		result, err := r.Conclude(ctx, r.end())
		return nil, result, err
	case r.next.Steps > family.MostSteps:
		return nil, nil, fit.ErrNoEnd(data, &r.family, r.next.Steps)
	case settled: // it waits for the null model
		r.search.At = r.search.Best
	case len(r.search.At) > data.Layout.Width(): // the null model's next deviance is at another θ
		r.next.Null.Deviance = nil
	}
	r.next.Search = new(r.search.Save())
	return &r.next, nil, nil
}

// advanceNull takes a step in the null model, and reports whether that has ended.
func (r *round) advanceNull() (ended bool) {
	r.null.nullTotals = nullTotals{deviance: r.sums.NullDeviance, score: r.sums.NullScore, information: r.sums.NullInformation}
	search := r.next.Null.Load(r.family.Link)
	r.null.intercept = search.At[0]
	if !r.Layout.Intercept {
		return true
	}
	ended = r.null.advance(search)
	r.next.Null = search.Save()
	return ended
}

// start begins the search, at the regression of the first guess.
func (r *round) start(ctx context.Context) error {
	if math.IsNaN(r.sums.Deviance) {
		return fit.ErrNoStart(r.Data, &r.family)
	}
	first, _, err := r.Step(ctx, make([]float64, r.Layout.Width()), r.working, 0)
	r.next.Search = new(family.NewSearch(r.family.Link, first).Save())
	return err
}

// advance halves the last step, or takes the next. It reports whether the coefficients and θ have settled.
func (r *round) advance(ctx context.Context) (settled bool, err error) {
	search, width := r.search, r.Layout.Width()
	objective := r.sums.Deviance + r.Cost(search.At[:width])
	if len(search.At) > width { // only the likelihood can compare one θ with another
		objective -= 2 * r.sums.Saturated
	}
	if r.next.Steps == 2 && !r.beatsNull(r.sums.Deviance) {
		search.At = make([]float64, width)
		if r.Layout.Intercept {
			search.At[0] = r.null.intercept
		}
		return false, nil
	}
	switch descends := search.Descends(objective); {
	case search.Best == nil:
		return false, fit.ErrNoStart(r.Data, &r.family)
	case search.Stuck():
		return false, fit.ErrNoEnd(r.Data, &r.family, r.next.Steps)
	case !descends:
		return false, nil
	}
	step, idle, err := r.Step(ctx, search.Best[:width], r.working, r.driftBelow())
	if err != nil {
		return false, err
	}
	if len(search.At) > width {
		step = append(slices.Clip(step), r.sums.Theta.Step(r.family.Theta))
	}
	observed, last := r.next.Observed, search.Size
	settled = search.Advance(step)
	r.next.Observed = !r.family.Canonical() && (!r.fisher || !settled && (search.Size > family.Near || !observed))

	// Towards a finite best, Newton's steps shrink fast, however flat the deviance is.
	const mostDrifts = 3
	r.next.Drifts++
	if !idle || search.Size < max(family.Near, last/2) {
		r.next.Drifts = 0
	}
	if r.next.Drifts == mostDrifts {
		return false, errSeparated(r.Data, step[:width])
	}
	settled = settled && observed == r.next.Observed // the weights were those that the end wants
	return !r.startTheta() && settled, nil
}

// startTheta adds θ to the search, once Poisson's fit is near and if the counts spread more than it allows.
func (r *round) startTheta() (started bool) {
	const near = 0.01
	if r.family.Name != family.NegBin || !math.IsInf(r.family.Theta, 1) || r.search.Size > near {
		return false
	}
	theta := r.sums.Theta.Guess(r.next.Mean)
	if math.IsInf(theta, 1) {
		return false
	}
	r.search = family.NewSearch(r.family.Link, append(r.search.At, math.Log(theta)))
	r.next.Observed = true
	return true
}

func (r *round) end() End {
	width := r.Layout.Width()
	end := End{Totals: r.sums, Family: r.family, From: r.search.Best[:width], To: r.search.At[:width], Steps: r.next.Steps}
	end.NullDeviance = r.null.deviance
	if f := r.family; f.Name == family.Gamma { // each unit of weight gains the same from R's dispersion
		one, weight := []float64{1}, []float64{end.Weight}
		end.Saturated -= f.Saturated(one, nil, weight)
		f.Dispersion = max(end.Deviance, 0) / end.Weight
		end.Saturated += f.Saturated(one, nil, weight)
	}
	return end
}

// errSeparated names the terms that a drift moves.
func errSeparated(data *rows.Data, step []float64) error {
	const shown = 8
	var terms []string
	least := 0.01 * floats.Norm(step, math.Inf(1))
	for j, name := range data.Layout.Names() {
		if math.Abs(step[j]) > least && name != design.InterceptName {
			terms = append(terms, name)
		}
	}
	if len(terms) > shown {
		terms = append(terms[:shown-1], words.Whole(len(terms)-shown+1)+" more")
	}
	if terms == nil {
		terms = []string{"the intercept"}
	}
	return data.Fault("separation: the terms predict some rows perfectly, so there is no finite estimate for %s; "+
		"drop or join such terms, add --ridge, or use fit, which sets those rows aside", words.List(terms))
}

func (e *estimator) rounds() Rounds { return Rounds{Family: e.family, Fisher: true} }

// Begin, Sum and Advance make the estimator a fit.Iterative.

func (e *estimator) Begin(data *rows.Data) (*fit.Iteration, error) {
	return e.rounds().Begin(data)
}

func (e *estimator) Sum(ctx context.Context, piece *rows.Data, it *fit.Iteration) (*linear.Moments, fit.Totals, error) {
	return e.rounds().Sum(ctx, piece, it)
}

func (e *estimator) Advance(
	ctx context.Context, data *rows.Data, it *fit.Iteration, working *linear.Moments, sums fit.Totals,
) (*fit.Iteration, *fit.Result, error) {
	r := &run{Data: data, Job: fit.Job{Final: true}, predictor: newColumns(data, nil)}
	return e.rounds().Take(ctx, unpenalised{e, r}, data, it, working, sums)
}

// unpenalised is the Stepper of maximum likelihood.
type unpenalised struct {
	*estimator
	run *run
}

func (unpenalised) Cost([]float64) float64 { return 0 }

func (u unpenalised) Step(_ context.Context, _ []float64, working *linear.Moments, least float64) ([]float64, bool, error) {
	s := &u.run.last
	s.moments = working
	s.solve(u.run.Layout, u.run.Threads)
	return s.coefficients, s.decrement < least, nil
}

func (u unpenalised) Conclude(ctx context.Context, end End) (*fit.Result, error) {
	r, all := u.run, u.run.Solve(nil)
	lost := make([]float64, len(all.Estimates)) // the columns that have lost all their weight
	for j, estimate := range all.Estimates {
		r.dependent = append(r.dependent, math.IsNaN(estimate))
		if math.IsNaN(r.last.solution.Estimates[j]) && !r.dependent[j] {
			lost[j] = 1
		}
	}
	if r.last.solution.Rank < all.Rank {
		return nil, errSeparated(r.Data, lost)
	}
	r.family, r.steps, r.search = end.Family, end.Steps, &family.Search{At: end.To, Best: end.From}
	r.last.deviance, r.last.Squares, r.last.Pearson = end.Deviance, end.Squares, end.Pearson
	r.null.nullTotals = nullTotals{deviance: end.NullDeviance, saturated: end.Saturated, weight: end.Weight}
	r.thetaError = math.Sqrt(-1 / end.Theta.Bend)
	m := &model{Linear: fit.Linear{Layout: r.Layout, Stable: end.To}, family: end.Family}
	result := r.result(m)
	return result, u.conclude(ctx, r, result, m)
}
