package panel

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// The widest layout has the exogenous columns, then the endogenous ones, and then the instruments.

// weakBelow is Staiger and Stock's rule of thumb for the first stage's F.
const weakBelow = 10

// endogenous returns the range of those columns.
func endogenous(data *rows.Data) (from, to int) {
	return data.Layout.Starts[data.Layout.Exogenous], data.Layout.Width()
}

// firstStage returns the regression of some endogenous columns, times their multiples, on the exogenous ones and the instruments.
func (c columns) firstStage(data *rows.Data, multiples []float64) stage {
	s := c.own(data.Whole.Layout)
	from, to := endogenous(data)
	for j := from; j < to; j++ {
		clear(s.combinations[j])
	}
	clear(s.response())
	copy(s.response(), multiples)
	return s
}

// secondStage returns the regression on the fitted values of the first stages.
//
// Its response is y − (x − x̂)·β. That leaves β as it is, since x − x̂ is orthogonal to every instrument, and makes
// the residuals those of the model itself, y − x·β. So all that holds of least squares gives the errors of two stages.
func (c columns) secondStage(data *rows.Data, job fit.Job) (stage, error) {
	s := c.own(data.Layout)
	from, to := endogenous(data)
	for j := from; j < to; j++ {
		fitted := c.solve(c.firstStage(data, s.combinations[j])).Stable
		copy(s.combinations[j], fitted)
	}
	solution := c.solve(s)
	if job.Train == nil && solution.Rank < c.solve(c.own(data.Layout)).Rank {
		return s, data.Fault("the instruments do not determine %s; there must be one for each instrumented column, "+
			"and the other terms and effects must not account for them", words.List(data.Layout.Names()[from:to]))
	}
	for j := from; j < to; j++ {
		kernel.AddScaled(s.response(), s.combinations[j], solution.Stable[j])
		s.response()[j] -= solution.Stable[j]
	}
	return s, nil
}

// describeFirstStages adds that of each endogenous column to a summary, under the errors of the fit, and warns of the weak ones.
func (e *estimator) describeFirstStages(ctx context.Context, data *rows.Data, c columns, s *summary.Fit) error {
	from, to := endogenous(data)
	widest, basis := data.Whole.Layout, linear.NewBasis(data.Layout)
	for j, name := range data.Layout.Names()[from:to] {
		if math.IsNaN(s.Coefficients[len(s.Coefficients)-(to-from)+j].Estimate) {
			continue
		}
		plain := make([]float64, to)
		plain[from+j] = 1
		first := c.firstStage(data, basis.FromPlain(plain))
		solution := c.solve(first)
		errors, err := c.regression(first, solution).Errors(ctx, e.method)
		if err != nil {
			return err
		}
		var instruments []int
		for k := to; k < widest.Width(); k++ {
			if !math.IsNaN(solution.Estimates[k]) {
				instruments = append(instruments, k)
			}
		}
		own := summary.FirstStage{
			Response: name, Instruments: slices.Clone(errors.Table(widest, solution.Estimates, e.Level)[to:]),
			F: errors.Test(solution, instruments), DF: []int64{int64(len(instruments)), int64(errors.DF)},
		}
		own.P = linear.FTail(own.F, float64(len(instruments)), errors.DF)
		s.FirstStages = append(s.FirstStages, own)
		if own.F < weakBelow {
			s.Warnings = append(s.Warnings, fmt.Sprintf("the instruments of %s are weak: its first stage has an F of %s, under %d, "+
				"so the estimate leans towards that of plain least squares, and its interval may be far too narrow; find stronger instruments",
				name, words.Number(own.F, 3), weakBelow))
		}
	}
	return nil
}
