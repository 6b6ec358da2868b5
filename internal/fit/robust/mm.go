package robust

import (
	"context"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/outlier"
)

// mostColumns bounds the MM-estimate, whose search holds a sample of 20 rows or more for each column.
const mostColumns = 500

// mm returns the MM-estimate, as robustbase::lmrob has it: the bisquare M-estimate that lies nearest the S-estimate, at that one's scale.
func (r *run) mm(ctx context.Context) (estimate, error) {
	if width := r.Layout.Width(); r.plain.Rank > mostColumns || r.Final && width > linear.MaxColumns {
		return estimate{}, r.PastLimit("the model has %s columns, past the limit of %d for --loss mm; use fewer terms or levels, or --loss huber",
			words.Whole(width), mostColumns)
	}
	at, err := r.sEstimate(ctx)
	if err != nil {
		return at, err
	}
	if at, err = r.settle(ctx, at); err != nil || at.exact() {
		return at, err
	}
	at.initial, at.Loss = at.stable, outlier.Bisquare
	converged := r.converged
	at, err = r.iterate(ctx, at, nil)
	r.converged = r.converged && converged
	return at, err
}

// sEstimate returns the fit with the least M-scale. A search on a sample finds the places where that may be.
func (r *run) sEstimate(ctx context.Context) (best estimate, err error) {
	s, err := r.draw(ctx, searchRows)
	if err != nil {
		return best, err
	}
	e := thorough
	switch {
	case r.Rough:
		e = quick
	case !r.Final && r.rows > subsetRows.rows: // a fold of so many rows has few minima
		e = moderate
	}
	candidates, err := s.search(ctx, e, r.Threads)
	if err != nil {
		return best, err
	}
	// The scale is at its least there, so it has twice the digits of the coefficients, and those serve only as a start and in the errors.
	own := *r
	own.tolerance = min(1000*r.tolerance, max(0.01, 10*r.tolerance))
	gauge := &outlier.MScale{Floor: r.floor, Parameters: r.plain.Rank, Tolerance: misjudged / 2}
	for k, c := range candidates {
		from := estimate{stable: s.stable(c.coefficients), Scaled: outlier.Scaled{Loss: outlier.Breakdown, Scale: c.scale}}
		at, err := own.iterate(ctx, from, gauge)
		if err != nil {
			return best, err
		}
		if k == 0 || at.Scale < best.Scale {
			best, r.converged = at, own.converged
		}
	}
	r.steps = own.steps
	gauge.Tolerance = 1e-6
	gauge.Expect(best.Scale, 0)
	best.Scale, err = r.residuals(best.stable).Scale(ctx, gauge)
	return best, err
}
