package neural

import (
	"context"
	"errors"
	"math"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
)

// trainRecast trains on a copy of the rows, with the recipe's warps applied and
// its line taken off the response. The line sees only the run's own rows.
func (r *run) trainRecast(ctx context.Context) (_ fitted, err error) {
	r = new(*r) // a copy, since its rows and callbacks change
	var base line
	unit := 1.0 // of what is left to learn
	if r.overLine {
		if base, unit, err = r.fitLine(ctx, r.rows); err != nil {
			return fitted{}, err
		}
	}
	r.rows, err = r.rows.Map(ctx, func(x []float64, y float64) float64 {
		y = (y - base.at(x)) / unit
		for _, w := range r.warps {
			x[w.Input] = w.of(x[w.Input])
		}
		return y
	})
	if err != nil {
		return fitted{}, err
	}
	if trace := r.Trace; trace != nil {
		r.Trace = func(epoch int, sse float64, w []float64) error { return trace(epoch, sse*unit*unit, w) }
	}
	if progress := r.Progress; progress != nil {
		r.Progress = func(done, loss float64) { progress(done, loss*unit*unit) }
	}
	net, err := r.descend(ctx)
	if err = errors.Join(err, r.rows.Close()); err != nil {
		return fitted{}, err
	}
	// Scaling the output layer, its bias and weights, returns the net to the response's units.
	output := r.layers(net.w)[len(r.hidden)]
	output.Bias[0] *= unit
	kernel.Blend(output.Weights, output.Weights, unit, 0)
	net.line = base
	return net, nil
}

// nearlyLinear reports whether a line leaves so little that a net would spend
// its precision on imitating the line. A family's net is never put over one.
func (s shape) nearlyLinear(ctx context.Context, rows *batches.Store[float32]) (bool, error) {
	const mostInputs, mostUnexplained = 256, 0.05 // each run fits the line again
	if s.deviance != nil || rows.Columns() > min(mostInputs, rows.Rows()/2) {
		return false, nil
	}
	_, rmse, err := s.fitLine(ctx, rows)
	return rmse < math.Sqrt(mostUnexplained*rows.MeanSquare()/rows.MeanWeight()), err
}
