package regress

import (
	"context"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/table"
)

// Solve returns the value of a column at which a model of that column alone predicts each of some responses.
// It is [Model.Predict] with [PredictOptions.SolveFor], which also takes models that have other predictors.
func (m *Model) Solve(ctx context.Context, column string, responses []float64, options PredictOptions) (*Predictions, error) {
	if err := m.present(); err != nil {
		return nil, err
	}
	options.SolveFor = column
	return m.Predict(ctx, table.Columns(table.Numbers(m.fits()[0].core.Layout.Response.Quantity.Label, responses)), options)
}

// solving checks what some options say of solving for a column.
func (m *Model) solving(o PredictOptions, interval model.Interval) (model.Solve, error) {
	solve := model.Solve{For: o.SolveFor, Replicates: o.Replicates, Between: o.Between}
	narrowed := o.Between != [2]float64{}
	switch {
	case o.SolveFor == "" && o.Replicates != 0:
		return solve, fit.Refuse("--replicates", "is for --solve-for; add that, or leave it out")
	case o.SolveFor == "" && narrowed:
		return solve, fit.Refuse("--between", "is for --solve-for; add that, or leave it out")
	case o.SolveFor == "":
		return solve, nil
	case o.Residuals:
		return solve, fit.Refuse("--residuals", "does not go with --solve-for, whose solutions leave none; leave it out")
	case o.Replicates < 0:
		return solve, fit.Refuse("--replicates", "must be 1 or more, but is %d", o.Replicates)
	case o.Replicates > 1 && !interval.NewRow:
		return solve, fit.Refuse("--replicates", "only narrows the interval for new readings; add --interval prediction")
	case narrowed && !(o.Between[0] < o.Between[1]):
		return solve, fit.Refuse("--between", "needs a low end and then a higher one, but has %v and %v", o.Between[0], o.Between[1])
	}
	for _, own := range m.fits() {
		if err := own.core.CheckSolve(solve); err != nil {
			return solve, err
		}
	}
	return solve, nil
}
