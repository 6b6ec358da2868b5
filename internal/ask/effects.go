package ask

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// Effects answers the question, in one pass over a table. Last promises that no other pass over the table follows.
func (p *Plan) Effects(ctx context.Context, data *dataset.Dataset, last bool) (summary.Effects, error) {
	total, tally, err := p.sum(ctx, data, last)
	if err != nil {
		return summary.Effects{}, err
	}
	a := answer{Plan: p, Effects: summary.Effects{
		Of: p.Of, Response: p.Layout.Response.Quantity.Label, Median: p.Median(), Rows: total.rows, Weights: p.Weights,
		Level: p.Level, StdErrors: p.Fit.StdErrors, Sigma: p.Fit.Sigma, DF: math.NaN(), Means: []summary.Mean{}, Effects: []summary.Effect{},
	}}
	if p.Fit.Family != nil {
		a.Event = p.Fit.Family.Event
	}
	a.Warnings = p.PassWarnings(data, tally, total.rows, "left out")
	if p.parameters != nil {
		a.DF = p.parameters.Covariance.DF
	}
	share := dd.Of(1).Div(total.weight)
	if p.levels != nil && !total.fractional {
		a.compare(p.means(total, share))
	} else {
		if err := cmp.Or(p.checkSlope(), total.noSlope); err != nil {
			return summary.Effects{}, err
		}
		a.describeSlope(quantity{}.plus(total.slope, share))
	}
	a.explainGaps()
	return a.Effects, nil
}

func (p *Plan) sum(ctx context.Context, data *dataset.Dataset, last bool) (*sums, *dataset.Tally, error) {
	rules := p.Rules(p.Layout.PredictorInputs(), p.SkipUnknown)
	if p.Weights != "" {
		rules = rules.WithWeights(p.Weights).Knowing(p.Layout)
	}
	predicted := len(p.levels)
	if p.shifts() {
		predicted = 1
	}
	total := &sums{levels: make([]quantity, predicted)}
	tally, err := data.Run(ctx, dataset.Pass{Rules: rules, Last: last}, func(*design.Filter) dataset.Worker {
		a := p.newAverager(rules.Inputs, predicted)
		return dataset.Worker{
			Take: func(v *design.Values) error { return cmp.Or(ctx.Err(), a.add(v)) },
			Commit: func() error {
				total.take(&a.sums)
				return nil
			},
		}
	})
	if err == nil && total.rows == 0 {
		err = data.NoRows(tally)
	}
	return total, tally, err
}

// means returns the mean prediction at each level, given the share of the whole weight that 1 is.
func (p *Plan) means(total *sums, share dd.Float) (means []quantity) {
	for _, sum := range total.levels {
		means = append(means, quantity{}.plus(sum, share))
	}
	if p.shifts() {
		last := means[0]
		means = nil
		for _, id := range p.ids {
			means = append(means, p.shifted(last, id))
		}
	}
	return means
}

// answer is the effects, while they are written.
type answer struct {
	*Plan
	summary.Effects
	// These name what has no estimate, and what has no error.
	undetermined, unknown []string
}

// compare adds the means, and the differences between them.
func (a *answer) compare(means []quantity) {
	changes := make([]linear.Combination, len(means))
	for k, mean := range means {
		changes[k] = mean.plus(means[0], minusOne).gradient
	}
	a.takeDF(changes)
	for _, e := range a.infer(a.levels, func(k int) (quantity, func() float64) { return a.alone(means[k]) }) {
		a.Means = append(a.Means, summary.Mean{Level: e.Name, Estimate: e.Estimate, StdError: e.StdError, Low: e.Low, High: e.High})
	}
	var names []string
	var pairs [][2]int
	for i := 0; i < len(means) && (i == 0 || a.Pairs); i++ {
		for j := i + 1; j < len(means); j++ {
			names, pairs = append(names, a.levels[j]+" - "+a.levels[i]), append(pairs, [2]int{j, i})
		}
	}
	contrast := sync.OnceValue(func() func(i, j int) float64 { return a.parameters.Covariance.Contrasts(changes) })
	a.Effects.Effects = a.infer(names, func(k int) (quantity, func() float64) {
		j, i := pairs[k][0], pairs[k][1]
		q := quantity{means[j].value.Sub(means[i].value), changes[j].Plus(changes[i], minusOne)}
		if i == 0 {
			return a.alone(q)
		}
		return q, func() float64 { return contrast()(j, i) }
	})
	if a.Pairs {
		a.Adjustment = "holm"
		holm(a.Effects.Effects)
	}
}

// takeDF gives the answer the least degrees of freedom of some gradients, where each has its own.
func (a *answer) takeDF(gradients []linear.Combination) {
	if a.parameters == nil || a.parameters.Covariance.OwnDF == nil {
		return
	}
	a.DF = math.Inf(1)
	for _, gradient := range gradients {
		a.DF = min(a.DF, a.parameters.Covariance.OwnDF(gradient))
	}
}

// alone returns a quantity with the plain way to its standard error.
func (a *answer) alone(q quantity) (quantity, func() float64) {
	return q, func() float64 { return a.parameters.Covariance.StdError(q.gradient) }
}

func (a *answer) describeSlope(slope quantity) {
	a.Per = "unit"
	if a.Layout.Inputs[a.inputs[0]].Kind == table.Time {
		a.Per = "day"
	}
	a.takeDF([]linear.Combination{slope.gradient})
	a.Effects.Effects = a.infer([]string{a.Plan.Of}, func(int) (quantity, func() float64) { return a.alone(slope) })
	if a.steps != nil {
		a.Warnings = append(a.Warnings, fmt.Sprintf("the slope leaves out the jumps of %s; to include them, compare some values with --at",
			words.List(a.steps)))
	}
}

// infer returns the estimates of some quantities, with their errors and what follows from those.
func (a *answer) infer(names []string, each func(k int) (_ quantity, stdError func() float64)) []summary.Effect {
	estimates := make([]float64, len(names))
	errors := inference.Errors{DF: a.DF, StdErrors: filled(nil, math.NaN(), len(names))}
	for k, name := range names {
		q, stdError := each(k)
		estimates[k] = q.value.Hi
		switch {
		case a.parameters == nil:
		case !a.parameters.Determines(q.gradient):
			estimates[k] = math.NaN()
			a.undetermined = append(a.undetermined, name)
		case !a.parameters.Covariance.Knows(q.gradient), a.Layout.Absorbed != nil && q.gradient.At(0).Hi != 0:
			// What moves with the constant moves with the absorbed effects.
			a.unknown = append(a.unknown, name)
		default:
			errors.StdErrors[k] = stdError()
		}
	}
	effects := make([]summary.Effect, len(names))
	for k, u := range errors.Tests(estimates, a.Plan.Level) {
		effects[k] = summary.Effect{Name: names[k], Estimate: estimates[k], StdError: u.StdError, T: u.T, P: u.P, Low: u.Low, High: u.High}
	}
	return effects
}

func (a *answer) explainGaps() {
	if a.undetermined != nil {
		a.Warnings = append(a.Warnings, fmt.Sprintf("the training rows do not determine the estimate for %s: it rests on a term that the fit "+
			"left out, as for a combination of levels that no row had", words.List(a.undetermined)))
	}
	if a.unknown != nil {
		a.Warnings = append(a.Warnings, fmt.Sprintf("there is no standard error for %s: it rests on a coefficient "+
			"or an absorbed effect that has none", words.List(a.unknown)))
	}
}

// holm adjusts p-values for their number, by the step-down method of Holm (1979). One that is undefined does not count.
func holm(effects []summary.Effect) {
	var order []*summary.Effect
	for k := range effects {
		if !math.IsNaN(effects[k].P) {
			order = append(order, &effects[k])
		}
	}
	slices.SortFunc(order, func(a, b *summary.Effect) int { return cmp.Compare(a.P, b.P) })
	var adjusted float64
	for rank, e := range order {
		adjusted = max(adjusted, min(float64(len(order)-rank)*e.P, 1))
		e.P = adjusted
	}
}
