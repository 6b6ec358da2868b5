package check

import (
	"context"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
)

// headRows are enough to show how a table is ordered, and how its neighbouring rows are related.
const headRows = 4096

// run is what the checks need of consecutive rows. Runs join in order.
type run struct {
	series
	extremes
}

// sequence reads the rows in order. The head of the table serves for
// autocorrelation, but only the whole of it for the rows that stand out.
func (s Subject) sequence(ctx context.Context, checks *summary.Checks, whole bool) error {
	var theory *inference.Theory
	switch {
	case !whole:
	case s.Fit.Solution != nil:
		theory = inference.NewTheory(s.Fit.Solution, s.Fit.Statistics)
	case s.Model.Family() != nil:
		theory = s.workingTheory()
	}
	total, err := s.readResiduals(ctx, theory, whole)
	if err != nil || total.rows == 0 {
		return err
	}
	curved := checks.Concerned(summary.Curvature) || s.Fit.Flexible // a net's curves are not checked
	related, err := s.autocorrelation(ctx, &total.series, curved)
	if err != nil {
		return err
	}
	checks.Findings = append(checks.Findings, related)
	if !whole {
		return nil
	}
	var outliers outliers
	if s.Model.Family() == nil && !s.resists() {
		outliers = s.outliers(&total.extremes)
	}
	// Rows that make up most of the error distort all the other residuals, and are the thing to mend first.
	if outliers.share > 0.5 {
		excuseShapes(checks)
	}
	var blamed []summary.Row
	if theory != nil {
		var influence summary.Finding
		influence, blamed = s.influence(&total.extremes)
		checks.Findings = append(checks.Findings, influence)
		checks.Influential = total.influential.rows()
	}
	checks.Findings = append(checks.Findings, outliers.findings(blamed)...)
	return nil
}

func (s Subject) readResiduals(ctx context.Context, theory *inference.Theory, whole bool) (*run, error) {
	unit := s.Fit.RMSE
	if s.Model.Family() != nil {
		unit = s.pearsonSD()
	}
	if s.ofQuantile() {
		unit = 1
	}
	if s.resists() {
		unit = s.Fit.Summary.Robust.Scale
	}
	l, total := s.Layout, new(run)
	var categories []int
	for _, category := range l.Categories {
		if category.Input >= 0 {
			categories = append(categories, slices.Index(s.Rules.Inputs, l.Inputs[category.Input]))
		}
	}
	_, err := s.Table.Run(ctx, dataset.Pass{Rules: s.Rules.Knowing(l), Serial: !whole}, func(*design.Filter) dataset.Worker {
		scorer := s.Model.NewScorer(s.Rules.Inputs)
		own := new(run)
		var rows []summary.Row
		var residuals []float64
		commit := func() error {
			total.series.take(&own.series)
			total.extremes.take(&own.extremes)
			return nil
		}
		take := func(v *design.Values) (err error) {
			if rows, err = scorer.Diagnose(rows[:0], v, theory); err != nil {
				return err
			}
			own.watchResponse(scorer.Target(), v, categories)
			residuals = s.residuals(residuals[:0], scorer)
			for r := range rows {
				if s.Fit.Summary.Robust.Lost(residuals[r], 1) {
					continue
				}
				residual := residuals[r] / unit
				own.series.add(residual)
				if whole {
					own.extremes.add(&rows[r], residual, func() summary.Row { return s.anonymous(model.Located(rows[r], v, r)) })
				}
			}
			// Where the usable rows come late, as under a condition, finding them would cost another pass.
			far := v.First > max(16*headRows, s.Tally.Seen()/32)
			if !whole && (total.rows+own.rows >= headRows || far) {
				total.series.take(&own.series)
				return read.ErrEnough
			}
			return nil
		}
		return dataset.Worker{Take: take, Commit: commit}
	})
	return total, err
}
