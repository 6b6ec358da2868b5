package neural

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
)

// HeldOut describes the errors of nets on rows that they were not trained on.
type HeldOut struct {
	Residuals []float64 `json:"residuals"` // √weight·|y − ŷ|, ascending
	RMSE      float64   `json:"rmse"`
	LineRMSE  float64   `json:"line_rmse"` // of least squares on the same folds; 0 beyond mostLineInputs
}

// residuals returns √weight·|y − ŷ| for each row.
func residuals(predict func(x []float64) float64, rows batches.Block[float32]) []float64 {
	var x []float64
	all := make([]float64, rows.Len())
	for i := range all {
		row, y, weight := rows.Row(i)
		x = batches.AppendAs(x[:0], row)
		all[i] = math.Sqrt(float64(weight)) * math.Abs(float64(y)-predict(x))
	}
	return all
}

// heldOutResiduals returns the residuals of a trial's net on the rows that it has not seen.
func (r recipe) heldOutResiduals(t trial) []float64 {
	return residuals(r.model(t.fitted).NewPredictor().Row, t.held)
}

func sumOfSquares(x []float64) float64 { return kernel.Dot(x, x) }

func totalWeight(trials []trial) (sum float64) {
	for _, trial := range trials {
		for i := range trial.held.Len() {
			_, _, weight := trial.held.Row(i)
			sum += float64(weight)
		}
	}
	return sum
}

func (t *trainer) assess(ctx context.Context, r recipe, trials []trial) (*HeldOut, error) {
	h := &HeldOut{}
	weight := totalWeight(trials)
	for _, trial := range trials {
		h.Residuals = append(h.Residuals, r.heldOutResiduals(trial)...)
	}
	slices.Sort(h.Residuals)
	h.RMSE = math.Sqrt(sumOfSquares(h.Residuals) / weight)
	if r.inputs > mostLineInputs {
		return h, nil
	}
	sse, err := lineSSE(ctx, t.rows, trials)
	h.LineRMSE = math.Sqrt(sse / weight)
	return h, err
}
