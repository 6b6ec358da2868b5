package regress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// UpdateOptions adjusts [Model.Update].
type UpdateOptions struct {
	// Threads limits the threads; 0 uses every processor.
	Threads int
}

// Update returns the linear model of m's rows and some more, which may have new
// levels. It equals an exact fit of them all, with m's knots and m's penalty.
// If m was fitted under a condition, and the source has none, the new rows must meet it too.
// Whatever would need the old rows again, as cross-validation does, is dropped.
func (m *Model) Update(ctx context.Context, source table.Source, options UpdateOptions) (_ *Model, err error) {
	defer publish(&err)
	if m.grouped() {
		return m.updateGroups(ctx, source, options)
	}
	if _, _, err := m.resume(); err != nil {
		return nil, err
	}
	return withTable(ctx, source, options.Threads, func(data *dataset.Dataset) (*Model, error) { return m.update(ctx, data) })
}

func (m *Model) update(ctx context.Context, more *dataset.Dataset) (*Model, error) {
	old, fitting, err := m.resume()
	if err != nil {
		return nil, err
	}
	estimator, err := kinds.All.New(fitting)
	if err != nil {
		return nil, err
	}
	more.Where = cmp.Or(more.Where, m.summary.Where)
	merged, err := m.mergeWith(ctx, old, more)
	if err != nil {
		return nil, err
	}
	newRows := merged.Sample
	merged.Sample = nil // it cannot stand for all the rows
	data, err := merged.Data(rows.Demand{Design: m.core.Layout.Design, Needs: estimator.Needs()}, more.Threads)
	if err != nil {
		return nil, err
	}
	updated, err := finisher{options: fitting}.finish(ctx, estimator, data)
	if err != nil {
		return nil, err
	}
	data.Sample = newRows
	if err := updated.renewIntervals(m, data); err != nil {
		return nil, err
	}
	updated.countIn(&m.summary)
	updated.core.Spacing = cmp.Or(m.core.Spacing, updated.core.Spacing)
	if stale := m.staleAfterUpdate(); stale != nil {
		updated.warn("the update dropped " + words.List(stale) + ", which only a fit of all the rows can renew")
	}
	return updated, nil
}

// renewIntervals gives an updated model the spread of the old rows or of the new, whichever are more. The data's sample is of the new.
func (m *Model) renewIntervals(old *Model, data *rows.Data) (err error) {
	switch theory := m.core.Theory(); {
	case m.summary.Intervals == nil || theory == nil:
	case m.summary.Rows > 2*old.summary.Rows:
		m.summary.Intervals, err = m.core.LearnSpread(data, &fit.Result{Statistics: theory.Statistics})
	case old.core.Spread != nil:
		warnings, err := m.core.InheritSpread(old.core, data)
		m.summary.Warnings = append(m.summary.Warnings, warnings...)
		if m.core.Spread != nil {
			m.summary.Intervals = old.summary.Intervals
		}
		return err
	case old.summary.Intervals != nil && old.summary.Intervals.Because == summary.EvenResiduals:
		m.summary.Intervals = old.summary.Intervals
	}
	return err
}

// countIn adds to an updated model's summary what an earlier one said of its rows.
func (m *Model) countIn(old *summary.Fit) {
	s := &m.summary
	s.RowsDropped += old.RowsDropped
	s.RowsExcluded += old.RowsExcluded
	if old.Where != "" && old.Where != s.Where {
		s.Where = old.Where + " | " + s.Where // which binds least
	}
	for _, filled := range old.Filled {
		if i := slices.IndexFunc(s.Filled, func(f summary.Filled) bool { return f.Column == filled.Column }); i >= 0 {
			s.Filled[i].Rows += filled.Rows
		} else {
			s.Filled = append(s.Filled, filled)
		}
	}
}

// ErrNoUpdate is the error for updating a model that needs all its rows again, as a net does. Test for it with [errors.Is].
var ErrNoUpdate = errors.New("cannot be updated")

// resume returns the moments of the model's rows, and the options that fit them with more.
func (m *Model) resume() (moments *linear.Moments, options fit.Options, err error) {
	if m.fanned() {
		m = m.firstFit().fan[0] // which says why not
	}
	if err := m.usable(); err != nil {
		return nil, options, err
	}
	err = errors.New("no summary of its rows can stand for them")
	if updater, ok := m.core.Fitted.(fit.Updater); ok {
		moments, options, err = updater.Resume()
	}
	if err != nil {
		title := m.summary.Title
		if m.summary.Absorbed != nil {
			title += " with absorbed effects"
		}
		return nil, options, fmt.Errorf("%s %w, since %w; fit it again on all the rows", title, ErrNoUpdate, err)
	}
	options.Level = m.summary.Level
	options.Bare = m.summary.Checks == nil
	return moments, options, nil
}

// mergeWith returns the model's rows, known by their moments, with those of a table. The sample is of those alone.
func (m *Model) mergeWith(ctx context.Context, old *linear.Moments, data *dataset.Dataset) (rows.Merged, error) {
	d := m.core.Layout.Design
	piece := rows.Piece{Design: d, Rules: rows.FrozenRules(d, design.Roles{})}
	piece.SampleRoom = rows.SampleRoom(piece.Rules)
	totals, err := piece.Sum(ctx, data)
	if err != nil {
		return rows.Merged{}, err
	}
	if totals.Rows == 0 {
		return rows.Merged{}, data.NoRows(totals.Tally)
	}
	all := old.With(totals.Moments[0][0])
	totals.Rows = all.Rows
	totals.Extents.Include(m.core.Extents)
	merged := rows.Merged{Origin: data.Origin, Rules: piece.Rules, Tally: totals.Tally, Moments: []*linear.Moments{all}}
	merged.Sample = totals.Sample
	return merged, nil
}

func (m *Model) staleAfterUpdate() (stale []string) {
	if m.summary.CV != nil {
		stale = append(stale, "the cross-validated error")
	}
	if m.summary.Test != nil {
		stale = append(stale, "the test error")
	}
	if m.summary.StdErrors != "" {
		stale = append(stale, "the robust standard errors (those shown are classic)")
	}
	if held := m.core.HeldOut; held != nil && len(held.Sizes) > 0 {
		stale = append(stale, "the prediction intervals")
	}
	if m.core.Forward != nil {
		stale = append(stale, "the forward errors and any floor at 0")
	}
	if m.core.Smear != nil {
		stale = append(stale, "the residuals for --mean")
	}
	return stale
}
