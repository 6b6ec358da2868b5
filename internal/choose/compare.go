// Package choose finds the model that generalises: it proposes candidates,
// ranks them by cross-validation, and says in plain words how the best fares.
package choose

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/validate"
	"github.com/regress/regress/summary"
)

// Entry is a candidate in a comparison.
type Entry struct {
	Name    string
	Design  *design.Design
	Options fit.Options
	// Invented is true if the user did not write its formula.
	Invented bool

	// These are set by Compare.
	Fit   *fit.Result // to all the rows
	Model *model.Model
	Trial *validate.Trial
}

// Estimator returns the entry's, for a comparison: that needs no standard errors.
func (e *Entry) Estimator(registry fit.Registry) (fit.Estimator, rows.Demand, error) {
	options := e.Options
	options.StdErrors = ""
	estimator, err := registry.New(options)
	if err != nil {
		return nil, rows.Demand{}, err
	}
	demand := rows.Demand{Design: e.Design, Needs: estimator.Needs()}
	demand.Leverage = false // all candidates are scored on the same folds
	return estimator, demand, nil
}

// Compare fits and cross-validates the entries. It returns their rows of the table, and the position of the best.
func Compare(
	ctx context.Context, training *rows.Training, registry fit.Registry, entries []Entry,
) (_ []summary.Candidate, best int, err error) {
	estimators, demands := make([]fit.Estimator, len(entries)), make([]rows.Demand, len(entries))
	for i := range entries {
		if estimators[i], demands[i], err = entries[i].Estimator(registry); err != nil {
			return nil, 0, err
		}
	}
	data, err := training.Sum(ctx, demands, rows.SevenDigits)
	if err != nil {
		return nil, 0, err
	}
	var onOwnRows, heldOut []*validate.Trial
	for i := range entries {
		entry := &entries[i]
		c := validate.Candidate{Estimator: estimators[i], Data: data[i]}
		if entry.Fit, err = c.Fit(ctx, c.Data, fit.Job{}); err != nil {
			return nil, 0, err
		}
		if entry.Trial, err = c.Try(ctx, c.Splits(math.MaxInt)); err != nil {
			return nil, 0, err
		}
		entry.Model = &model.Model{Layout: c.Layout, Fitted: entry.Fit.Fitted}
		onOwnRows = append(onOwnRows, c.On(entry.Model, nil))
		heldOut = append(heldOut, entry.Trial)
	}
	if err := validate.Score(ctx, slices.Concat(onOwnRows, heldOut)...); err != nil {
		return nil, 0, err
	}
	table, sizes := make([]summary.Candidate, len(entries)), make([]float64, len(entries))
	for i, entry := range entries {
		table[i] = entry.row(onOwnRows[i].Pooled())
		sizes[i] = entry.Trial.Pooled().RootMeanLoss()
	}
	return table, mark(table, sizes, entries[0].Fit.ResponseSD), nil
}

// row returns the entry's in the table, given its errors on its own rows.
func (e *Entry) row(own *loss.Errors) summary.Candidate {
	s := &e.Fit.Summary
	return summary.Candidate{
		Name: e.Name, TrainRMSE: own.RMSE(), CVRMSE: e.Trial.Pooled().RMSE(), TestRMSE: math.NaN(), CVStdError: e.Trial.StdError(),
		Parameters: s.Parameters, Formula: e.Design.Formula, Ridge: s.Ridge, Lasso: s.Lasso, Hidden: s.Hidden(),
	}
}

// mark marks the best and the simplest, by the sizes of their held-out errors.
// Those that differ only by rounding tie, and then the simpler wins. The simplest
// is the one with the fewest parameters within one standard error of the best.
func mark(table []summary.Candidate, sizes []float64, scale float64) (best int) {
	least := math.Inf(1)
	for _, size := range sizes {
		if size < least { // false for NaN, unlike min
			least = size
		}
	}
	simplestUnder := func(bar float64) int {
		found := -1
		for i, c := range table {
			if sizes[i] <= bar && (found < 0 || c.Parameters < table[found].Parameters-0.05) {
				found = i
			}
		}
		return max(found, 0)
	}
	bar := least*(1+1e-9) + 1e-12*scale
	best = simplestUnder(bar)
	table[best].Best = true
	table[simplestUnder(bar+table[best].CVStdError)].Simplest = true
	return best
}
