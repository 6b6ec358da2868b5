package curve

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/nonlinear"
	"github.com/regress/regress/internal/num/order"
	"github.com/regress/regress/internal/outlier"
)

// Under Huber's loss, a curve is fitted by least squares again and again, with the weights that the last fit leaves its rows.

// weighing is the fit whose residuals weigh the rows.
type weighing struct {
	// at holds its parameters. It is nil for the constant at the centre.
	at     []float64
	centre float64
	outlier.Scaled
	settled bool
}

// weigher applies a weighing, for one thread.
type weigher struct {
	*weighing
	lineariser *nonlinear.Lineariser
	roots      []float64
}

func (f *fitting) newWeigher(w *weighing) *weigher {
	if w == nil {
		return nil
	}
	return &weigher{weighing: w, lineariser: f.curve.NewLineariser()}
}

// residuals returns those of a block. They are valid until the next call.
func (w *weigher) residuals(b nonlinear.Block) []float64 {
	w.roots = slices.Grow(w.roots[:0], len(b.Roots))[:len(b.Roots)]
	if w.at != nil {
		w.lineariser.SetBlock(b)
		return w.lineariser.Residuals(w.at)
	}
	kernel.Centre(w.roots, b.Response, 1, w.centre)
	kernel.Multiply(w.roots, w.roots, b.Roots)
	return w.roots
}

// weigh returns a block with new weights. The weigher may be nil.
func (w *weigher) weigh(b nonlinear.Block) nonlinear.Block {
	if w == nil {
		return b
	}
	residuals := w.residuals(b)
	w.Weigh(w.roots, residuals, w.Scale)
	for i, share := range w.roots {
		w.roots[i] = math.Sqrt(share) * b.Roots[i]
	}
	b.Roots = w.roots
	return b
}

// resist goes on from the least-squares fit to Huber's.
//
// A wild row may have drawn that fit into a minimum of its own, as a spike draws a peak. So a second
// start is the fit under the weights that the median leaves, in which no row counts for more than its distance.
func (f *fitting) resist() error {
	f.floor = outlier.Floor(f.data)
	totals := f.totals
	centre := order.Median(slices.Clone(f.sample.Response[:f.sample.N]))
	best := f.reweigh(f.best.At)
	if f.start == nil && !outlier.Vanishes(best.Scale, f.floor) {
		f.weighing = &weighing{centre: centre, Scaled: outlier.Scaled{Loss: outlier.Huber}}
		f.weighing.Scale = f.scale(f.weighing, math.Inf(1))
		best = f.better(best)
		f.weighing = best
		best = f.better(best)
	}
	if outlier.Vanishes(best.Scale, f.floor) {
		f.weighing = &weighing{at: best.at, Scaled: outlier.Scaled{Loss: outlier.Exact, Scale: f.floor}, settled: true}
		f.weighing.at = f.step(best.at).At
		best = f.weighing
	}
	f.huber, f.weighing = best, nil
	f.leaveAt(best)
	f.totals = totals
	return f.failure()
}

// better searches under the present weights, and returns Huber's fit from there if its loss is less than another's.
func (f *fitting) better(other *weighing) *weighing {
	if f.err != nil || f.minimise() != nil {
		return other
	}
	if !f.best.Differs(nonlinear.Minimum{At: other.at}, f.best.resolutions()) {
		return other
	}
	found := f.reweigh(f.best.At)
	scale := min(found.Scale, other.Scale)
	if f.loss(found, scale) < f.loss(other, scale)*(1-1e-9) {
		return found
	}
	return other
}

// reweigh returns the fixed point that some parameters lead to.
func (f *fitting) reweigh(at []float64) *weighing {
	it := outlier.NewIteration(outlier.Tolerance(float64(f.rows), f.job.Final), float64(f.rows), f.floor)
	w := &weighing{at: at, Scaled: outlier.Scaled{Loss: outlier.Huber}}
	w.Scale = f.scale(w, math.Inf(1))
	f.weighing = w
	for !it.Done() && f.failure() == nil {
		m := f.step(w.at)
		if math.IsNaN(m.SSE) {
			break
		}
		move := floats.SubTo(make([]float64, len(at)), m.At, w.at)
		w.at = it.Advance(w.at, move, w.Scale, f.solver.TriangleAt(m).Times)
		for j, value := range w.at {
			w.at[j] = f.box.Clamp(j, value)
		}
		last := w.Scale
		w.Scale = f.scale(w, it.Drift(last))
		if !slices.Equal(w.at, m.At) && !(w.Scale < 2*last) { // the mix has gone where the curve is wild, or undefined
			w.at, w.Scale = m.At, last
			w.Scale = f.scale(w, math.Inf(1))
		}
		w.settled = it.Settled && m.Settled
	}
	f.steps += it.Steps
	return w
}

// step returns the least-squares fit under the present weights, from some parameters.
func (f *fitting) step(at []float64) nonlinear.Minimum {
	if f.hasAll() { // the sample takes the place of the table, and holds the weights of its time
		if f.err = cmp.Or(f.err, f.gather(f.rows)); f.err != nil {
			return nonlinear.Minimum{At: at, SSE: math.NaN()}
		}
		f.sample.Seal()
	}
	return f.solver.Minimise(at, tableSteps)
}

// eachResidual shows the residuals of a fit, under the rows' own weights, to workers.
func (f *fitting) eachResidual(of *weighing, newWorker func() (take func([]float64), commit func())) {
	weighing := f.weighing
	f.weighing = nil
	f.err = cmp.Or(f.err, f.each(func(*reader) (func(nonlinear.Block, *design.Values), func()) {
		w := f.newWeigher(of)
		take, commit := newWorker()
		return func(b nonlinear.Block, _ *design.Values) { take(w.residuals(b)) }, commit
	}))
	f.weighing = weighing
}

// scale measures that of a fit's residuals, which is within a share of the one that it has.
func (f *fitting) scale(of *weighing, drift float64) (scale float64) {
	gauge := &outlier.MAD{Floor: f.floor}
	gauge.Expect(of.Scale, drift)
	for found := false; !found && f.err == nil; scale, found = gauge.Finish() {
		f.eachResidual(of, func() (func([]float64), func()) {
			part := gauge.NewPart()
			return part.Add, part.Commit
		})
	}
	return scale
}

// loss returns Σρ of a fit's residuals, at a scale.
func (f *fitting) loss(of *weighing, scale float64) (total float64) {
	f.eachResidual(of, func() (func([]float64), func()) {
		var own float64
		take := func(residuals []float64) {
			for _, residual := range residuals {
				own += outlier.Huber.Rho(residual / scale)
			}
		}
		return take, func() { total, own = total+own, 0 }
	})
	return total
}

// leaveAt makes Huber's fit the best, with the derivatives and the squared errors of the rows under their own weights.
func (f *fitting) leaveAt(w *weighing) {
	f.solver = f.curve.NewSolver(table{f}, f.box)
	m := f.solver.Minimise(w.at, 0)
	m.Steps, m.Settled = f.steps, w.settled
	f.best = f.newOptimum(m, f.solver, f.rows)
	f.rival, f.passedOver = nil, nil
}

// residuals returns those of a model.
func (f *fitting) residuals(m *model) outlier.Residuals {
	return outlier.Residuals{Data: f.data, Train: f.job.Train, Predict: m.Predict}
}

// reportOutliers lists them in a final result, and sets the variance that Huber's errors go by. An exact fit has none.
func (f *fitting) reportOutliers(r *fit.Result, m *model) error {
	totals, err := f.residuals(m).Report(f.ctx, &r.Summary, fit.Huber, f.huber.Scaled)
	if err != nil {
		return err
	}
	deviation := totals.Deviation(f.best.Rank)
	f.best.variance = deviation * deviation
	if f.huber.Loss == outlier.Exact || r.ResidualDF <= 0 {
		f.best.variance = math.NaN()
	}
	return nil
}
