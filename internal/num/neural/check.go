package neural

import (
	"context"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/descent"
)

// CheckGradient checks backpropagation, in float64 on a sample of the rows, at
// the start that the options give.
func CheckGradient(ctx context.Context, rows *batches.Store[float32], options Options) (descent.Check, error) {
	t, err := newTrainer(rows, options)
	if err != nil {
		return descent.Check{}, err
	}
	r := t.newRun(t.firstRecipe(), 0, false)
	sample, err := rows.Pick(rows.Sample(passRows, options.Seed))
	if err != nil {
		return descent.Check{}, err
	}
	return descent.CheckGradient(ctx, r.exactObjective(sample), r.start(r.Seed))
}
