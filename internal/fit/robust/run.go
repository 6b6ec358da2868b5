package robust

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/outlier"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// estimate is a point of a fit: its coefficients, and the loss and the scale that weigh its residuals.
type estimate struct {
	stable []float64
	outlier.Scaled
	// initial holds the S-estimate's coefficients, for an MM-estimate.
	initial []float64
}

// exact reports whether the scale is 0: most rows are fitted exactly, and the others have no weight.
func (e estimate) exact() bool { return e.Loss == outlier.Exact }

// run is one fit, as it goes.
type run struct {
	*rows.Data
	fit.Job
	// plain is the least-squares fit, which tells the columns that depend on others.
	plain *linear.Solution
	rows  float64 // roughly, for a rehearsal
	floor float64 // see outlier.Floor
	// tolerance is the step that ends an iteration, in standard errors.
	tolerance float64
	// precision is that of the sums. They may be in float64, since a step mends what the last one rounded.
	precision design.Purpose
	ridge     *ridge // nil if there is none

	steps     int
	converged bool
}

func newRun(data *rows.Data, job fit.Job) *run {
	r := &run{Data: data, Job: job, plain: data.Solve(job.Train), floor: outlier.Floor(data), converged: true}
	r.rows = float64(r.plain.Rows)
	r.tolerance = outlier.Tolerance(r.rows, job.Final)
	if job.Rough {
		r.tolerance = 0.1
	}
	r.precision = design.Fitting
	if data.SampleIsAll() { // so few rows cost little
		r.precision = design.FittingExtended
	}
	return r
}

// residuals returns those of some coefficients.
func (r *run) residuals(stable []float64) outlier.Residuals {
	sum := &fit.Linear{Layout: r.Layout, Stable: stable}
	return outlier.Residuals{Data: r.Data, Train: r.Train, Predict: sum.Predict}
}

// misjudged is the share by which a step's scale may prove wrong without the step being made again.
const misjudged = 0.1

// iterate reweights until the coefficients stay where they are. The gauge, unless it is nil, measures the scale anew at each step.
//
// A pass does both at once, so a step is weighted by the scale from the pass before.
// The coefficients and the scale are then one point, whose iteration is sped up by mixing.
func (r *run) iterate(ctx context.Context, at estimate, gauge outlier.Gauge) (estimate, error) {
	it := outlier.NewIteration(r.tolerance, r.rows, r.floor)
	p := len(at.stable)
	for !it.Done() {
		s, err := r.stepFrom(ctx, &at, gauge, it)
		if err != nil {
			return at, err
		}
		next := it.Advance(append(slices.Clip(at.stable), at.Scale), s.move, at.Scale, s.metric)
		if it.Settled || !it.Done() { // a last mix that nothing has borne out may be wild
			at.stable, at.Scale = next[:p], max(next[p], r.floor)
		}
	}
	r.converged = it.Settled
	return at, nil
}

// step is one of reweighted least squares.
type step struct {
	// move is that of the coefficients, and then of the scale.
	move []float64
	// system holds the weighted sums, of so many rows.
	system *linear.System
	rows   float64
}

// metric measures a move by what it does to the weighted residuals, and a change of the scale as if it were of them all.
func (s *step) metric(move []float64) []float64 {
	p := len(move) - 1
	return append(s.system.Times(move[:p]), s.rows*move[p])
}

// stepFrom makes the pass of a step, and any others that the gauge needs.
// If the estimate's scale proves far off, it is corrected first.
func (r *run) stepFrom(ctx context.Context, at *estimate, gauge outlier.Gauge, it *outlier.Iteration) (*step, error) {
	r.steps++
	if gauge != nil {
		gauge.Expect(at.Scale, it.Drift(at.Scale))
	}
	moments, err := r.sum(ctx, *at, gauge, it.Reach)
	if err != nil {
		return nil, err
	}
	scale, found := at.Scale, true
	if gauge != nil {
		scale, found = gauge.Finish()
	}
	if !found {
		if scale, err = r.residuals(at.stable).Scale(ctx, gauge); err != nil {
			return nil, err
		}
	}
	if math.Abs(scale-at.Scale) > misjudged*at.Scale {
		at.Scale = scale
		return r.stepFrom(ctx, at, nil, it)
	}
	move, rough := r.solve(moments, at.stable)
	if rough && r.precision == design.Fitting {
		r.precision = design.FittingExtended
		return r.stepFrom(ctx, at, gauge, it)
	}
	return &step{move: append(move, scale-at.Scale), system: moments.System(r.Layout), rows: r.rows}, nil
}

// sum returns the moments of the residuals under an estimate's weights, and shows those residuals to the gauge, if there is one.
// Reach is the length of the last step.
func (r *run) sum(ctx context.Context, at estimate, gauge outlier.Gauge, reach float64) (*linear.Moments, error) {
	// So far out, a row pulls as it would from further still. A value such as 10³⁰ would cost the sums their digits.
	far := 1e8 * max(at.Scale, reach)
	working := r.residuals(at.stable).Reweighed(func() outlier.Weigher {
		var part outlier.Part
		w := outlier.Weigher{Weigh: func(shares []float64, b *outlier.Block) []float64 {
			if part != nil {
				part.Add(b.Weighted)
			}
			b.Clip(far)
			at.Weigh(shares, b.Weighted, at.Scale)
			return b.Plain
		}}
		if gauge != nil {
			part = gauge.NewPart()
			w.Commit = part.Commit
		}
		return w
	})
	return working.SumBlocks(ctx, r.Train, r.precision)
}

// solve returns the move from some coefficients that their residuals' moments give. It reports whether those were too rough for it.
func (r *run) solve(moments *linear.Moments, stable []float64) (move []float64, rough bool) {
	const roughEnough = 1e-9
	if r.ridge != nil {
		return r.ridge.move(moments.System(r.Layout), stable), false
	}
	solution := linear.Solve(moments.System(r.Layout), r.Threads)
	return solution.Stable, solution.ErrorBound > roughEnough
}

// settle makes an estimate whose scale has fallen to the floor the exact fit of the rows that it passes through.
func (r *run) settle(ctx context.Context, at estimate) (estimate, error) {
	if !outlier.Vanishes(at.Scale, r.floor) {
		return at, nil
	}
	at.Scaled = outlier.Scaled{Loss: outlier.Exact, Scale: r.floor}
	r.precision = design.FittingExtended
	at, err := r.iterate(ctx, at, nil)
	if err != nil {
		return at, err
	}
	r.converged = true // whatever is left is rounding
	// One solve for the response itself gives whole coefficients, and zeros, where the rows have them.
	moments, err := r.residuals(at.stable).Under(at.Loss, at.Scale).SumBlocks(ctx, r.Train, r.precision)
	if err != nil {
		return at, err
	}
	if exact := linear.Solve(moments.System(r.Layout), r.Threads); exact.Rank == r.plain.Rank && r.ridge == nil {
		at.stable = exact.Stable
	}
	return at, nil
}

// interpolate returns the fit of no more rows than coefficients. It passes through them all, so none is an outlier.
func (r *run) interpolate(context.Context) (estimate, error) {
	size := math.Sqrt(r.Moments.System(r.Train).TotalSquares())
	return estimate{stable: r.plain.Stable, Scaled: outlier.Scaled{Loss: outlier.Exact, Scale: r.floor + size}}, nil
}

// result returns what any fit gives.
func (r *run) result(m fit.Fitted, stable []float64, parameters float64) *fit.Result {
	result := &fit.Result{
		Fitted: m, Statistics: r.Moments.System(r.Train).Measure(stable, parameters),
		Summary: summary.Fit{Parameters: parameters, Solver: summary.Run{Name: "irls", Converged: r.converged, Epochs: r.steps}},
	}
	if !r.converged {
		result.Summary.Warnings = []string{outlier.Unsettled}
	}
	return result
}
