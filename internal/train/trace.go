package train

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"

	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/summary"
)

// tracer follows a run: it writes the user's trace, and keeps a thinned copy for pictures.
type tracer struct {
	csv    *csv.Writer
	names  []string
	epochs []summary.Epoch
	every  int
}

// mostEpochsKept is twice the number of early epochs that are all kept, since a loss falls fastest then.
const mostEpochsKept = 400

// newTracer returns nil if no trace is wanted. The names are those of a linear model's coefficients.
func (w *Watch) newTracer(names []string) *tracer {
	if w.Trace == nil && w.Bare {
		return nil
	}
	t := &tracer{names: names, every: 1}
	if w.Trace != nil {
		t.csv = csv.NewWriter(w.Trace)
		header := []string{"epoch", "sse"}
		for _, name := range names {
			header = append(header, model.Defused(name))
		}
		_ = t.csv.Write(header) // finish reports a failure
	}
	return t
}

// record takes note of an epoch. It asks for the coefficients only if it needs them.
func (t *tracer) record(epoch int, sse float64, estimates func() []float64) error {
	kept := summary.Epoch{Epoch: epoch, SSE: sse}
	if n := len(t.epochs); n > mostEpochsKept/2 && t.epochs[n-1].Epoch%t.every != 0 {
		t.epochs = t.epochs[:n-1] // it was kept only for being the latest
	}
	if len(t.names) == 2 { // a path that can be drawn
		kept.Coefficients = estimates()
	}
	if t.epochs = append(t.epochs, kept); len(t.epochs) > mostEpochsKept {
		t.every *= 2
		t.epochs = slices.DeleteFunc(t.epochs, func(e summary.Epoch) bool {
			return e.Epoch >= mostEpochsKept/2 && e.Epoch%t.every != 0 && e.Epoch != epoch
		})
	}
	if t.csv == nil {
		return nil
	}
	record := []string{strconv.Itoa(epoch), string(read.AppendNumber(nil, sse))}
	for _, estimate := range estimates() {
		record = append(record, string(read.AppendNumber(nil, estimate)))
	}
	return t.csv.Write(record)
}

// finish completes a fit with what the run reported.
func (t *tracer) finish(fit *Fit, result descent.Result) error {
	fit.Run.Name, fit.Run.Converged, fit.Run.Epochs, fit.Run.Stop = string(result.Method), result.Converged(), result.Epochs, string(result.Stop)
	if result.Method == descent.Marquardt {
		fit.Run.Name, fit.Run.Method = string(descent.LBFGS), fit.Run.Name
	}
	if t == nil {
		return nil
	}
	if fit.Epochs = t.epochs; t.csv == nil {
		return nil
	}
	t.csv.Flush()
	return t.csv.Error()
}

// gradientCheck turns a failed check into an error, since every step would be wrong.
func gradientCheck(check descent.Check, err error) (*summary.GradientCheck, error) {
	if err == nil && !check.Agrees() {
		err = fmt.Errorf("the analytic gradient differs from finite differences by %.2g of its size; please report this fault", check.Error)
	}
	return &summary.GradientCheck{Analytic: check.Analytic, Numeric: check.Numeric, Error: check.Error}, err
}
