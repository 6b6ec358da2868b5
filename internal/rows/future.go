package rows

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/calendar"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/rows/fold"
)

// leastDates is the fewest that leave a past to learn from, and a future to judge by.
const leastDates = 4

// Timeline returns the date that the folds follow, if it is one of the inputs and has values enough.
func (t *Training) Timeline() (date design.Input, found bool) {
	if t.clock == nil || !slices.Contains(t.Rules.Inputs, t.clock.Input) || len(t.Dates()) < leastDates {
		return date, false
	}
	return t.clock.Input, true
}

// faceFuture settles whether the folds are to hold out the future.
func (t *Training) faceFuture(ctx context.Context) (err error) {
	if t.K > 0 || t.needsCount() { // other folds were asked for
		t.Future = false
		return nil
	}
	t.clock, err = t.findTimeline(ctx)
	t.Future = t.clock != nil
	t.InTime = t.Future
	return err
}

// findTimeline returns the predictor that dates the rows, or nil if there is none. One that they are sorted by comes first.
func (t *Training) findTimeline(ctx context.Context) (found *clock, _ error) {
	var predictors []design.Input
	for _, d := range t.designs() {
		predictors = append(predictors, d.PredictorInputs()...)
	}
	if !slices.ContainsFunc(predictors, design.IsDate) {
		return nil, nil
	}
	used, _, err := t.dateColumns(ctx)
	if err != nil {
		return nil, err
	}
	for _, c := range used {
		if err := t.countSteps(ctx, c); err != nil {
			return nil, err
		}
		switch {
		case c.constant(), c.patchy(), !slices.Contains(predictors, c.Input):
		case c.sorted():
			return c, nil
		case found == nil:
			found = c
		}
	}
	return found, nil
}

// Dates returns the distinct values of the Timeline in the survey's sample, in order.
func (t *Training) Dates() []float64 {
	sample := t.Survey.Sample.Numbers[t.Rules.Position(t.clock.Input)]
	dates := slices.DeleteFunc(slices.Sorted(slices.Values(sample)), math.IsNaN) // a missing one may be filled later
	return slices.Compact(dates)
}

// Spacing returns how those dates are spaced.
func (t *Training) Spacing() calendar.Spacing {
	spacing := calendar.Learn(t.Dates(), float64(t.Survey.Sample.Len())/float64(t.Survey.Rows))
	return *cmp.Or(spacing, &calendar.Spacing{Days: 1}) // they may all lie within a millisecond
}

// schemeOfFuture holds out the latest stretches of time, and leaves half the dates or more to train on.
// It returns nil if the dates are too few, or are only times of day.
func (t *Training) schemeOfFuture() *fold.Scheme {
	const usualFolds, mostFolds = 5, 10
	dates := t.Dates()
	n := len(dates)
	if n < leastDates || dates[0] >= 0 && dates[n-1] <= 1 {
		return nil
	}
	// A stretch is as long as people forecast: a cycle of the longest season, or a dozen steps.
	spacing, span := t.Spacing(), dates[n-1]-dates[0]
	horizon := max(12*spacing.Step(), span/100)
	if seasons := spacing.Seasons(span); seasons != nil {
		horizon = max(horizon, seasons[0].Days)
	}
	length := max(min(int(math.Round(float64(n-1)*horizon/span)), n/2/usualFolds), 1)
	var starts []float64
	for k := min(n/2/length, mostFolds); k > 0; k-- {
		starts = append(starts, dates[n-k*length])
	}
	return fold.FromDates(t.Rules.Position(t.clock.Input), starts)
}
