// Package quantile fits a quantile of the response exactly: it minimises the pinball loss, Σ weight·residual·(τ − [residual < 0]).
//
// Package simplex finds the minimum for rows in memory. A long table is first cut down to the rows
// near the fit, much as Portnoy and Koenker do; see [search].
package quantile

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/rows"
)

// Kind is quantile regression.
var Kind = fit.Kind{
	Name: name, ChosenBy: []fit.Option{fit.Quantile}, Accepts: []fit.Option{fit.StdErrors},
	Because: "--quantile, which fits plain terms exactly; leave one of them out, and write curves as spline(x) and effects as C(g)",
	New:     newEstimator, Load: load,
}

const name = "quantile"

const (
	// mostQuantiles is enough for every percentile.
	mostQuantiles = 99
	// nearestEnd is how near 0 or 1 a quantile may be.
	nearestEnd = 1e-9
	// mostColumns bounds the time, which grows as their cube.
	mostColumns = 2500
	// longTable is the rows beyond which a pass keeps every thread busy.
	longTable = 1 << 17
	// worstCondition is the most that the columns' near dependence may magnify rounding.
	worstCondition = 1e9
)

type estimator struct {
	quantiles []float64
	level     float64
	// density is how the errors estimate it, or "" to have it chosen. The method says which rows are related, if any are.
	density string
	method  inference.Method

	// turns lets only so many folds of a long table be fitted at once, since each keeps rows of its own.
	turns chan struct{}

	// position is that of the estimator's own quantile. Where there are several, shared holds the results of them all.
	position int
	shared   *results
}

func newEstimator(o fit.Options) (_ fit.Estimator, err error) {
	for k, quantile := range o.Quantiles {
		switch {
		case !(quantile > 0 && quantile < 1):
			return nil, fit.Refuse(fit.Quantile, "must lie between 0 and 1, as in 0.9, but is %v", quantile)
		case min(quantile, 1-quantile) < nearestEnd*0.999:
			return nil, fit.Refuse(fit.Quantile, "must lie at least %v from 0 and 1, but is %v; that already gives the edge of the rows",
				nearestEnd, quantile)
		case slices.Contains(o.Quantiles[:k], quantile):
			return nil, fit.Refuse(fit.Quantile, "lists %v twice", quantile)
		case k == mostQuantiles:
			return nil, fit.Refuse(fit.Quantile, "takes at most %d quantiles, but has %d", mostQuantiles, len(o.Quantiles))
		}
	}
	e := &estimator{quantiles: o.Quantiles, level: o.Level, turns: make(chan struct{}, 2)}
	switch kind, _, _ := strings.Cut(o.StdErrors, ":"); {
	case o.StdErrors == "" || o.StdErrors == byNeighbours || o.StdErrors == byKernel:
		e.density = o.StdErrors
	case kind == "cluster" || kind == "hac":
		e.density = byKernel
		e.method, err = o.Method()
	default:
		err = fit.Refuse(fit.StdErrors, "must be nid, ker, cluster:COLUMN[,COLUMN] or hac[:LAGS] for a quantile, but is %q; "+
			"the default already allows for unequal spread", o.StdErrors)
	}
	return e, err
}

func (e *estimator) Needs() rows.Needs {
	return rows.Needs{Solves: true, Reweights: rows.ManyPasses, Keeps: keptBytes, Because: string(fit.Quantile)}
}

func (e *estimator) Loss() loss.Loss { return loss.Pinball(e.quantiles[e.position]) }

// Each returns an estimator for each quantile. Whichever is first given a job does it for them all.
func (e *estimator) Each() []fit.Estimator {
	shared := &results{byJob: map[string]func() ([]*fit.Result, error){}}
	each := make([]fit.Estimator, len(e.quantiles))
	for k := range each {
		own := *e
		own.position, own.shared = k, shared
		each[k] = &own
	}
	return each
}

// results holds the fits of several quantiles to one table.
type results struct {
	mu    sync.Mutex
	byJob map[string]func() ([]*fit.Result, error)
}

// of returns the function that does a job once.
func (r *results) of(job fit.Job, do func() ([]*fit.Result, error)) func() ([]*fit.Result, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := fmt.Sprint(job)
	if r.byJob[key] == nil {
		r.byJob[key] = sync.OnceValues(do)
	}
	return r.byJob[key]
}

func (e *estimator) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	fitAll := func() ([]*fit.Result, error) { return e.fitAll(ctx, data, job) }
	if e.shared != nil {
		fitAll = e.shared.of(job, fitAll)
	}
	all, err := fitAll()
	if err != nil {
		return nil, err
	}
	all[e.position].Settled = e
	return all[e.position], nil
}

// plan is the searches that one quantile needs.
type plan struct {
	quantile float64
	own      *search
	// null fits the intercept alone, if there is one. The neighbours are set if the errors need them.
	null, low, high *search
}

func (e *estimator) fitAll(ctx context.Context, data *rows.Data, job fit.Job) ([]*fit.Result, error) {
	if width := data.Layout.Width(); width > mostColumns {
		return nil, data.PastLimit("the model has %s columns, past the limit of %s for --quantile; use fewer terms or levels, or --by",
			words.Whole(width), words.Whole(mostColumns))
	}
	if job.Train != nil && data.Tally.Rows > longTable {
		e.turns <- struct{}{}
		defer func() { <-e.turns }()
	}
	r := newRun(data, job)
	if job.Final && r.plain.Condition() > worstCondition {
		return nil, data.Fault("the columns are so nearly dependent that the quantile cannot be found exactly; " +
			"drop a related column, a high power, or the rows that lie far from the rest in several columns")
	}
	plans := make([]plan, len(e.quantiles))
	var searches []*search
	for k, quantile := range e.quantiles {
		plans[k] = e.plan(r, quantile)
		searches = append(searches, plans[k].null, plans[k].own, plans[k].low, plans[k].high)
	}
	if err := r.solve(ctx, slices.DeleteFunc(searches, func(s *search) bool { return s == nil })); err != nil {
		return nil, err
	}
	return e.conclude(ctx, r, plans)
}

func (e *estimator) plan(r *run, quantile float64) plan {
	fitted := quantile
	if r.Layout.Reverses() { // so that the predictions are the quantile that was asked for
		fitted = 1 - quantile
	}
	p := plan{quantile: quantile, own: r.newSearch(fitted, false)}
	if r.Layout.Intercept {
		p.null = r.newSearch(fitted, true)
	}
	if r.Final && e.density != byKernel && r.beyond(quantile) >= 1 {
		h := bandwidth(fitted, r.rows)
		p.low, p.high = r.newSearch(fitted-h, false), r.newSearch(fitted+h, false)
	}
	return p
}
