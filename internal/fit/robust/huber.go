package robust

import (
	"context"
	"math"

	"github.com/regress/regress/internal/outlier"
)

// huber returns the M-estimate whose scale is the median absolute residual of that same fit, as MASS::rlm has it.
func (r *run) huber(ctx context.Context) (estimate, error) { return r.huberFrom(ctx, r.plain.Stable) }

func (r *run) huberFrom(ctx context.Context, start []float64) (at estimate, err error) {
	first := r.rehearsal()
	gauge := &outlier.MAD{Floor: r.floor}
	gauge.Expect(0, math.Inf(1))
	at = estimate{stable: start, Scaled: outlier.Scaled{Loss: outlier.Huber}}
	if at.Scale, err = first.residuals(start).Scale(ctx, gauge); err != nil {
		return at, err
	}
	if first != r {
		if at, err = first.iterate(ctx, at, gauge); err != nil {
			return at, err
		}
	}
	if at, err = r.iterate(ctx, at, gauge); err != nil {
		return at, err
	}
	return r.settle(ctx, at)
}

// rehearsal returns a rough run on a share of a long table's rows, which takes the long steps cheaply.
// For any other table, it is the run itself.
func (r *run) rehearsal() *run {
	const fewest = 4
	every := min(int(r.rows)>>14, 32) // which leaves 16,000 rows or more
	thinned := r.Thinned(max(every, fewest))
	// Folds that are periods may lie between the runs of rows that it has.
	if every < fewest || thinned == nil || r.ridge != nil || r.Train != nil && !r.Shuffles() {
		return r
	}
	own := *r
	own.Data = thinned
	own.rows /= float64(every)
	own.tolerance = 1
	return &own
}
