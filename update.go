package regress

import (
	"context"
	"errors"

	"github.com/regress/regress/internal/design"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/train"
	"github.com/regress/regress/table"
)

// UpdateOptions adjusts [Model.Update].
type UpdateOptions struct {
	// Threads limits the threads; 0 uses every processor.
	Threads int
}

// Update returns the linear model of m's rows and some more, which may have new
// levels. It equals an exact fit of them all, with m's knots and m's penalty.
// Whatever would need the old rows again, as cross-validation does, is dropped.
func (m *Model) Update(ctx context.Context, source table.Source, options UpdateOptions) (*Model, error) {
	switch {
	case m.fitted.Net != nil:
		return nil, errors.New("a net cannot be updated, since no summary of its rows can stand for them; fit it again on all the rows")
	case m.fitted.Moments == nil:
		return nil, errors.New("the model cannot be updated, since it had more columns than rows and so kept no moments; fit it again on all the rows")
	}
	data, err := open(ctx, source, options.Threads)
	if err != nil {
		return nil, err
	}
	defer data.Close()
	sums, err := dataset.Reread(ctx, data, func() (train.Sums, error) { return m.sumsWith(ctx, data) })
	if err != nil {
		return nil, err
	}
	spec := Spec{Ridge: Lambda(m.summary.Ridge), Lasso: Lambda(m.summary.Lasso), NoScale: m.fitted.NoScale, Level: m.summary.Level}
	if m.summary.Checks == nil {
		spec.Checks = NoChecks
	}
	c := &train.Candidate{Design: m.fitted.Layout.Design, Method: spec.method()}
	e, err := train.FromSums(sums, c, false, options.Threads)
	if err != nil {
		return nil, err
	}
	updated, err := spec.conclude(ctx, e, c)
	if err != nil {
		return nil, err
	}
	if updated.summary.RowsDropped += m.summary.RowsDropped; c.Penalised() {
		updated.fitted.HeldOut = model.NewHeldOut(nil)
	}
	if stale := m.staleAfterUpdate(); stale != nil {
		updated.summary.Warnings = append(updated.summary.Warnings, "the update dropped "+words.List(stale)+", which only a fit of all the rows can renew")
	}
	return updated, nil
}

// sumsWith returns the sums of the model's rows and those of a table.
func (m *Model) sumsWith(ctx context.Context, data *dataset.Dataset) (sums train.Sums, err error) {
	d := m.fitted.Layout.Design
	sums = train.Sums{Name: data.Name(), Rules: train.RulesOf(d, design.Roles{})}
	if sums.PassTotals, err = train.Sum(ctx, data, d, sums.Rules, nil, 0); err != nil {
		return sums, err
	}
	if sums.Rows == 0 {
		return sums, data.NoRows(sums.Tally)
	}
	all := m.fitted.Moments.With(sums.Moments[0][0])
	sums.Moments[0][0], sums.Rows = all, all.Rows
	sums.Extents.Include(m.fitted.Extents)
	return sums, nil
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
	if held := m.fitted.HeldOut; held != nil && len(held.Sizes) > 0 {
		stale = append(stale, "the prediction intervals")
	}
	return stale
}
