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
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
)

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
	cost := r.Cost(search.At[:width])
	objective := r.sums.Deviance + cost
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
	search.Deviance += r.Cost(search.Best[:width]) - cost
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
