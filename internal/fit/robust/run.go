package robust

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/anderson"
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
	r := &run{Data: data, Job: job, plain: data.Solve(job.Train), floor: outlier.Floor(data), tolerance: 1e-4, converged: true}
	r.rows = float64(r.plain.Rows)
	if job.Final { // the longer the table, the smaller a standard error is beside its coefficient
		r.tolerance = min(max(1e-11*r.rows, 1e-10), 1e-6)
	}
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

const (
	mostSteps = 1000
	// stall is the number of steps without progress after which short ones are put down to rounding.
	stall = 20
	// near is the step, as a share of the scale, from which the iteration is nearly linear.
	near = 0.05
	// misjudged is the share by which a step's scale may prove wrong without the step being made again.
	misjudged = 0.1
)

// iterate reweights until the coefficients stay where they are. The gauge, unless it is nil, measures the scale anew at each step.
//
// A pass does both at once, so a step is weighted by the scale from the pass before.
// The coefficients and the scale are then one point, whose iteration is sped up by mixing.
func (r *run) iterate(ctx context.Context, at estimate, gauge outlier.Gauge) (estimate, error) {
	var mixer anderson.Mixer
	p := len(at.stable)
	reach, shortest := math.Inf(1), math.Inf(1) // of the last step and of any
	sinceShortest := 0
	for range mostSteps {
		s, err := r.stepFrom(ctx, &at, gauge, reach)
		if err != nil {
			return at, err
		}
		reach = math.Sqrt(max(floats.Dot(s.move, s.metric(s.move)), 0))
		typical := reach / math.Sqrt(s.rows) // move of a row's residual
		if !(typical < near*at.Scale) {
			mixer.Forget()
		}
		next := mixer.Next(append(slices.Clip(at.stable), at.Scale), s.move, s.metric)
		short := reach <= r.tolerance*at.Scale || typical <= 1e-3*r.floor
		stalled := sinceShortest >= stall && reach <= 1e-3*at.Scale
		at.stable, at.Scale = next[:p], max(next[p], r.floor)
		if short || stalled {
			return at, nil
		}
		sinceShortest++
		if reach < shortest {
			shortest, sinceShortest = reach, 0
		}
	}
	r.converged = false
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

// stepFrom makes the pass of a step, and any others that the gauge needs. Reach is the length of the last step.
// If the estimate's scale proves far off, it is corrected first.
func (r *run) stepFrom(ctx context.Context, at *estimate, gauge outlier.Gauge, reach float64) (*step, error) {
	r.steps++
	if gauge != nil {
		const fewest = 1000 // rows that the window of a median holds
		gauge.Expect(at.Scale, min(reach/math.Sqrt(r.rows)/at.Scale, misjudged)+fewest/r.rows)
	}
	moments, err := r.sum(ctx, *at, gauge, reach)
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
		return r.stepFrom(ctx, at, nil, reach)
	}
	move, rough := r.solve(moments, at.stable)
	if rough && r.precision == design.Fitting {
		r.precision = design.FittingExtended
		return r.stepFrom(ctx, at, gauge, reach)
	}
	return &step{move: append(move, scale-at.Scale), system: moments.System(r.Layout), rows: r.rows}, nil
}

// sum returns the moments of the residuals under an estimate's weights, and shows those residuals to the gauge, if there is one.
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
	if at.Scale > 2*r.floor {
		return at, nil
	}
	at.Scaled = outlier.Scaled{Loss: outlier.Exact, Scale: r.floor}
	r.precision, r.converged = design.FittingExtended, true
	at, err := r.iterate(ctx, at, nil)
	if err != nil {
		return at, err
	}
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
