// Package choose finds the model that generalises: it proposes candidates,
// ranks them by cross-validation, and says in plain words how the best fares.
package choose

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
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
	options.Smooths = e.Design.Smooths != nil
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
	var onOwnRows []*validate.Trial
	for i := range entries {
		entry := &entries[i]
		c := validate.Candidate{Estimator: estimators[i], Data: data[i]}
		if entry.Fit, err = c.Fit(ctx, c.Data, fit.Job{}); err != nil {
			return nil, 0, err
		}
		c.Estimator = cmp.Or(entry.Fit.Nearby, c.Estimator)
		if entry.Trial, err = c.Try(ctx, c.Splits(math.MaxInt)); err != nil {
			return nil, 0, err
		}
		entry.Trial.Estimator = estimators[i]
		entry.Model = &model.Model{Layout: c.Layout, Fitted: entry.Fit.Fitted}
		onOwnRows = append(onOwnRows, c.On(entry.Model, nil))
	}
	table, best, err := rank(ctx, entries, onOwnRows)
	f := entries[best].Model.Family()
	if err != nil || f == nil || math.IsInf(f.Theta, 1) {
		return table, best, err
	}
	// A smaller θ makes any deviance smaller, so all the entries go by one: that of the best by Poisson's deviance.
	for i := range entries {
		judged := fit.Judged(estimators[i], f.Loss)
		entries[i].Trial.Estimator, onOwnRows[i].Estimator = judged, judged
	}
	return rank(ctx, entries, onOwnRows)
}

// rank scores the entries on their held-out rows, and on their own.
func rank(ctx context.Context, entries []Entry, onOwnRows []*validate.Trial) (_ []summary.Candidate, best int, err error) {
	trials := slices.Clone(onOwnRows)
	for _, entry := range entries {
		trials = append(trials, entry.Trial)
	}
	if err := validate.Score(ctx, trials...); err != nil {
		return nil, 0, err
	}
	table := make([]summary.Candidate, len(entries))
	sizes, stdErrors := make([]float64, len(entries)), make([]float64, len(entries))
	for i, entry := range entries {
		table[i] = entry.row(onOwnRows[i].Pooled())
		sizes[i], stdErrors[i] = entry.Trial.Pooled().RootMeanLoss(), entry.Trial.StdError()
	}
	rounding := 1e-12 * entries[0].Fit.ResponseSD
	if f := entries[0].Design.Response.Family; f != nil {
		rounding = 0 // a deviance is not in the response's units
		if f.Name == family.Binomial {
			equateSeparated(entries, sizes)
		}
	}
	return table, mark(table, sizes, stdErrors, rounding), nil
}

// equateSeparated ties the entries that all but separate the outcomes. Their deviances tell only how far each search went.
func equateSeparated(entries []Entry, sizes []float64) {
	const perfect = 1e-4 // a share of the mean's deviance
	for i, entry := range entries {
		if entry.Trial.Pooled().Explained() > 1-perfect {
			sizes[i] = 0
		}
	}
}

// row returns the entry's in the table, given its errors on its own rows.
func (e *Entry) row(own *loss.Errors) summary.Candidate {
	s, held := &e.Fit.Summary, e.Trial.Pooled()
	c := summary.Candidate{
		Name: e.Name, TrainRMSE: own.RMSE(), CVRMSE: held.RMSE(), TestRMSE: math.NaN(), CVStdError: e.Trial.StdErrorOf((*loss.Errors).RMSE),
		Parameters: s.Parameters, Formula: e.Design.Formula, Ridge: s.Ridge, Lasso: s.Lasso, Hidden: s.Hidden(),
	}
	if cv := held.Score().Deviance; cv != nil {
		upper := held.RootMeanLoss() + e.Trial.StdError()
		c.Deviances = &summary.Deviances{
			CV: cv.Mean, StdError: max(upper*upper-cv.Mean, 0), AUC: cv.AUC, Train: own.Score().Deviance.Mean, Test: math.NaN(),
		}
	}
	return c
}

// mark marks the best and the simplest, by the sizes of their held-out errors.
// Those that differ only by rounding tie, and then the simpler wins. The simplest
// is the one with the fewest parameters within one standard error of the best.
func mark(table []summary.Candidate, sizes, stdErrors []float64, rounding float64) (best int) {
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
	bar := least*(1+1e-9) + rounding
	best = simplestUnder(bar)
	table[best].Best = true
	table[simplestUnder(bar+stdErrors[best])].Simplest = true
	return best
}
