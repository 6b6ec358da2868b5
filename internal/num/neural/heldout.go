package neural

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
)

// HeldOut describes the errors of nets on rows that they were not trained on.
// Under a deviance, they are the roots of that loss, and the line is the generalised linear model.
type HeldOut struct {
	Residuals []float64 `json:"residuals"` // √weight·|y − ŷ|, ascending
	RMSE      float64   `json:"rmse"`
	LineRMSE  float64   `json:"line_rmse"` // of least squares on the same folds; 0 beyond mostLineInputs, or with embeddings
	// Excess is the t statistic of the nets' loss less the line's, row by row. A gap that rests on k rows gives about √k.
	Excess float64 `json:"excess"`
}

// effectiveRows is Kish's count of the rows that the error rests on:
// a third of them if the residuals are normal, and 1 if one dwarfs the rest.
func (h *HeldOut) effectiveRows() float64 {
	losses := squares(h.Residuals)
	total := floats.Sum(losses)
	return total * total / sumOfSquares(losses)
}

func squares(x []float64) []float64 { return floats.MulTo(make([]float64, len(x)), x, x) }

// outputsOn returns a function of a row's inputs as one of its position among some rows.
func (s shape) outputsOn(rows batches.Block[float32], predict func(x []float64) float64) func(i int) float64 {
	var x []float64
	return func(i int) float64 {
		x = batches.AppendAs(x[:0], rows.Record(i)[:s.columns()])
		return predict(x)
	}
}

// residuals returns the root of each row's loss: √weight·|y − ŷ|, unless that is a deviance.
func (s shape) residuals(rows batches.Block[float32], output func(i int) float64) []float64 {
	all := make([]float64, rows.Len())
	if s.deviance != nil {
		scorer := scorer[float32]{Deviance: s.deviance}
		scorer.score(rows, output)
		for i := range all {
			all[i] = scorer.residual(i)
		}
		return all
	}
	for i := range all {
		_, y, weight := rows.Row(i)
		all[i] = math.Sqrt(float64(weight)) * math.Abs(float64(y)-output(i))
	}
	return all
}

// heldOutResiduals returns the residuals of a trial's net on the rows that it has not seen.
func (r recipe) heldOutResiduals(t trial) []float64 {
	return r.residuals(t.held, r.outputsOn(t.held, r.model(t.fitted).NewPredictor().Row))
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

func (r recipe) assess(ctx context.Context, rows *batches.Store[float32], trials []trial) (*HeldOut, error) {
	h := &HeldOut{}
	weight := totalWeight(trials)
	for _, trial := range trials {
		h.Residuals = append(h.Residuals, r.heldOutResiduals(trial)...)
	}
	excess := squares(h.Residuals)
	slices.Sort(h.Residuals)
	h.RMSE = math.Sqrt(sumOfSquares(h.Residuals) / weight)
	if r.inputs > mostLineInputs || r.levels != nil {
		return h, nil
	}
	ofLine, err := r.lineResiduals(ctx, rows, trials)
	if ofLine == nil {
		return h, err
	}
	h.LineRMSE = math.Sqrt(sumOfSquares(ofLine) / weight)
	floats.Sub(excess, squares(ofLine))
	if mean, sd := stat.MeanStdDev(excess, nil); sd > 0 {
		h.Excess = mean / stat.StdErr(sd, float64(len(excess)))
	}
	return h, nil
}
