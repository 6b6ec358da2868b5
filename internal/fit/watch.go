package fit

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/summary"
)

// Watcher follows a run of steps: it writes the user's trace, and keeps a thinned copy for pictures.
type Watcher struct {
	csv    *csv.Writer
	names  []string
	epochs []summary.Epoch
	every  int // the stride between the later epochs that are kept
}

// mostEpochsKept is twice the number of early epochs that are all kept, since a loss falls fastest then.
const mostEpochsKept = 400

// Watch returns a watcher for a job, or nil if none is wanted. The names are those of the coefficients to trace.
func (o *Options) Watch(job Job, names []string) *Watcher {
	if !job.Final || o.Trace == nil && o.Bare {
		return nil
	}
	w := &Watcher{names: names, every: 1}
	if o.Trace != nil {
		w.csv = csv.NewWriter(o.Trace)
		header := []string{"epoch", "sse"}
		for _, name := range names {
			header = append(header, words.Defused(name))
		}
		_ = w.csv.Write(header) // Finish reports a failure
	}
	return w
}

// Progress returns what to tell of a job's progress, given the factor from its
// loss to the user's units. It is nil unless the job is on all the rows.
func (o *Options) Progress(job Job, toUnits float64) func(done, loss float64) {
	if job.Train != nil || o.Steps.Progress == nil {
		return nil
	}
	return func(done, loss float64) { o.Steps.Progress(done, loss*toUnits) }
}

// Record takes note of an epoch. It asks for the coefficients only if it needs them.
func (w *Watcher) Record(epoch int, sse float64, estimates func() []float64) error {
	kept := summary.Epoch{Epoch: epoch, SSE: sse}
	if len(w.names) == 2 { // a path that can be drawn
		kept.Coefficients = estimates()
	}
	w.keep(kept)
	if w.csv == nil {
		return nil
	}
	record := []string{strconv.Itoa(epoch), string(words.AppendNumber(nil, sse))}
	for _, estimate := range estimates() {
		record = append(record, string(words.AppendNumber(nil, estimate)))
	}
	return w.csv.Write(record)
}

// keep adds an epoch to the thinned copy, which holds the early ones, evenly spaced later ones, and the latest.
func (w *Watcher) keep(latest summary.Epoch) {
	if n := len(w.epochs); n > mostEpochsKept/2 && w.epochs[n-1].Epoch%w.every != 0 {
		w.epochs = w.epochs[:n-1] // it was kept only for being the latest
	}
	w.epochs = append(w.epochs, latest)
	if len(w.epochs) > mostEpochsKept {
		w.every *= 2
		w.epochs = slices.DeleteFunc(w.epochs, func(e summary.Epoch) bool {
			return e.Epoch >= mostEpochsKept/2 && e.Epoch%w.every != 0 && e.Epoch != latest.Epoch
		})
	}
}

// Finish completes a result, whose statistics are set, with what the run reported. The watcher may be nil.
func (w *Watcher) Finish(r *Result, run descent.Result) error {
	solver := &r.Summary.Solver
	solver.Name = string(run.Method)
	solver.Stop = string(run.Stop)
	solver.Converged = run.Converged()
	solver.Epochs = run.Epochs
	if run.Stop == descent.EpochsDone && run.Epochs > 0 && r.RMSE > 1.01*r.ResponseSD {
		r.Summary.Warnings = append(r.Summary.Warnings, "the run ended far from the minimum, with a fit that is worse than a constant; "+
			"leave out --lr and --epochs to run until it converges")
	}
	if w == nil {
		return nil
	}
	r.History.Epochs = w.epochs
	if w.csv == nil {
		return nil
	}
	w.csv.Flush()
	return w.csv.Error()
}

// GradientCheck turns a failed check into an error, since every step would be wrong.
func GradientCheck(check descent.Check, err error) (*summary.GradientCheck, error) {
	if err == nil && !check.Agrees() {
		err = fmt.Errorf("the analytic gradient differs from finite differences by %.2g of its size; please report this fault", check.Error)
	}
	return &summary.GradientCheck{Analytic: check.Analytic, Numeric: check.Numeric, Error: check.Error}, err
}
