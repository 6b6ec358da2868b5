package curve

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/nonlinear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/shapes"
)

const (
	// sampleRows is how many rows the search sees. Where they leave doubt, and there are more, it sees largeSample.
	sampleRows  = 4096
	largeSample = 16 * sampleRows
	// tableSteps is the most steps that are taken by passes over a long table.
	tableSteps = 100
)

// workspace is the memory of a fit, which the next of the same curve can use again.
type workspace struct {
	of      *design.Curve
	curve   *nonlinear.Curve
	sample  *nonlinear.Sample
	search  *nonlinear.Search
	figures []*arith.Machine // for the derived ones
	reader  *reader
}

func (s *settings) workspace(d *design.Design) *workspace {
	if w, ok := s.spare.Get().(*workspace); ok && w.of == d.Curve {
		return w
	}
	w := &workspace{of: d.Curve, curve: nonlinear.NewCurve(d.Curve.Node, len(s.names))}
	w.sample = w.curve.NewSample(len(d.Variables))
	w.search = w.sample.NewSearch(s.box)
	w.search.Given = s.given
	if s.Shape != nil {
		w.search.Proper = s.Shape.Proper
	}
	for _, own := range s.derived {
		machine := own.tape.NewMachine()
		machine.SetRows(1, nil)
		w.figures = append(w.figures, machine)
	}
	return w
}

// fitting is one job under way.
type fitting struct {
	*estimator
	*workspace
	ctx  context.Context
	data *rows.Data
	job  fit.Job
	err  error // of a pass

	rows int64
	totals

	begun      []float64         // the first start, if there was one
	solver     *nonlinear.Solver // of all the job's rows
	best       optimum
	rival      *nonlinear.Minimum // a second minimum that fits about as well
	sampled    optimum            // the best of the sample
	passedOver *nonlinear.Minimum // where the user's start led, if that is clearly worse

	weighing *weighing // nil for the rows' own weights
	huber    *weighing // the fit under that loss, once it is found
	floor    float64
	steps    int // of reweighting
}

// optimum is a minimum, and what the derivatives there say.
type optimum struct {
	nonlinear.Minimum
	*nonlinear.Covariance
	triangle *nonlinear.Triangle
	variance float64 // of a row's framed residual; NaN if there are no rows to spare
	critical float64 // the t of an interval
	df       float64 // of that t
}

// rise is how far above the minimum an SSE is significantly worse.
func (o *optimum) rise() float64 { return o.critical * o.critical * o.variance }

func (f *fitting) newOptimum(m nonlinear.Minimum, solver *nonlinear.Solver, rows int64) optimum {
	o := optimum{Minimum: m, triangle: solver.TriangleAt(m)}
	o.Covariance = nonlinear.NewCovariance(o.triangle, m.At, f.box)
	if m.SSE < 1e4*m.Rounding {
		solver.FindLoose(m, o.triangle, o.Covariance)
	}
	o.variance, o.df = f.data.Layout.Dispersion(m.SSE, float64(rows-int64(o.Rank)))
	if o.df <= 0 {
		o.variance = math.NaN()
	}
	o.critical = linear.TCritical(f.Level, o.df)
	return o
}

func (f *fitting) failure() error { return cmp.Or(f.err, f.ctx.Err()) }

// minimise finds the best parameters.
func (f *fitting) minimise() error {
	f.rows = f.data.Rows(f.job.Train)
	if err := f.checkRows(); err != nil {
		return err
	}
	if err := f.searchSample(sampleRows); err != nil {
		return err
	}
	if !f.hasAll() && f.isInDoubt() && f.start == nil && !f.job.Rough {
		if err := f.searchSample(largeSample); err != nil {
			return err
		}
	}
	if err := f.checkShape(); err != nil {
		return err
	}
	if !f.hasAll() && (f.sampled.Settled || !f.job.Rough) {
		return f.minimiseTable()
	}
	f.solver, f.best = f.search.Solver, f.sampled
	return f.failure()
}

// isInDoubt reports whether more rows might show another minimum than the sample's.
func (f *fitting) isInDoubt() bool {
	return f.rival != nil || !f.sampled.isSound() || f.signal() < strongSignal
}

// signal returns what the sample's minimum explains, over the variance of a row's noise.
func (f *fitting) signal() float64 {
	return (f.sampledTotal()/f.sampled.SSE - 1) * float64(f.sample.N-f.sampled.Rank)
}

// strongSignal is far more than any curve could find in noise.
const strongSignal = 200

func (f *fitting) sampledTotal() float64 { return f.total() * float64(f.sample.N) / float64(f.rows) }

func (f *fitting) hasAll() bool { return int64(f.sample.N) >= f.rows }

func (o *optimum) isSound() bool { return o.Settled && o.Undetermined == nil }

// checkRows refuses rows that are too few, or outside the domain of a named curve.
func (f *fitting) checkRows() error {
	var free int64
	for j := range f.names {
		if !f.box.Fixed(j) {
			free++
		}
	}
	if f.job.Final && f.rows < free {
		return f.data.Fault("the curve has %s, but there is only %s; use more rows or a simpler curve, or fix some with --bounds",
			words.Count(free, "parameter"), words.Count(f.rows, "usable row"))
	}
	return nil
}

// searchSample finds the minima of a sample of some size.
func (f *fitting) searchSample(size int64) error {
	if err := f.gather(size); err != nil {
		return err
	}
	return f.searchAgain()
}

// searchAgain finds the minima of the rows that the sample has.
func (f *fitting) searchAgain() error {
	f.sample.Seal()
	if f.Shape != nil && f.Shape.Amount && slices.Min(f.sample.Columns[0]) < 0 {
		return f.errNegative()
	}
	s := f.search
	earlier := f.sampled.At
	s.Reset()
	f.rival, f.passedOver = nil, nil
	first := nonlinear.Minimum{SSE: math.NaN()}
	if start := f.firstStart(); start != nil {
		f.begun, first = start, s.Follow(start)
	}
	if !math.IsNaN(first.SSE) {
		f.sampled = f.newOptimum(first, s.Solver, int64(f.sample.N))
		if f.start != nil || f.job.Rough || f.isClear() {
			return nil
		}
	}
	if earlier != nil {
		s.Follow(earlier)
	}
	drawn := s.Explore(f.ctx, f.Steps.Seed)
	if len(s.Minima) == 0 {
		return cmp.Or(f.failure(), f.errUndefined(drawn))
	}
	lowest := f.newOptimum(s.Minima[0], s.Solver, int64(f.sample.N))
	switch wanted := s.IsComplete() && first.Settled; {
	case !wanted:
	case first.SSE > lowest.SSE+lowest.rise()+lowest.Rounding:
		f.passedOver = &first
	case f.sampled.isSound() && first.SSE <= lowest.SSE+lowest.rise()+lowest.Rounding:
		lowest = f.sampled // the user's start chooses among minima that the data cannot tell apart
	}
	f.sampled = lowest
	if rival, found := s.Rival(lowest.Minimum, lowest.SSE+lowest.rise(), lowest.resolutions()); found {
		f.rival = &rival
	}
	return nil
}

// resolutions returns how far each parameter of another minimum must be for it to be another: a tenth of its error.
func (o *optimum) resolutions() []float64 {
	resolutions := make([]float64, len(o.At))
	for j := range resolutions {
		resolutions[j] = o.stdError(j) / 10
	}
	return resolutions
}

func (o *optimum) stdError(j int) float64 { return math.Sqrt(o.variance) * o.SpreadOf(j) }

// firstStart returns the estimator's own start, or the best of a named curve's, or the user's. It is nil if there is none.
func (f *fitting) firstStart() (best []float64) {
	if f.start != nil {
		return f.start
	}
	withGiven := func(at []float64) []float64 {
		for j, given := range f.given {
			if !math.IsNaN(given) {
				at[j] = given
			}
		}
		return at
	}
	if f.search.IsComplete() {
		return withGiven(make([]float64, len(f.names)))
	}
	if f.Shape == nil {
		return nil
	}
	least, n := math.Inf(1), f.sample.N
	f.Shape.Starts(shapes.Rows{X: f.sample.Columns[0][:n], Y: f.sample.Response[:n]}, func(at ...float64) {
		if sse := f.search.Screen(withGiven(at)); sse < least {
			best, least = at, sse
		}
	})
	return best
}

// isClear reports whether a named curve fits so well from its own start that no search could find a better minimum.
func (f *fitting) isClear() bool {
	o := &f.sampled
	if f.Shape == nil || f.search.IsComplete() || !o.isSound() || f.Shape.Proper != nil && !f.Shape.Proper(o.At) {
		return false
	}
	return o.SSE < f.sampledTotal()/5 && f.signal() > strongSignal
}

// minimiseTable goes on from the sample's minima, by passes over all the rows.
func (f *fitting) minimiseTable() error {
	f.solver = f.curve.NewSolver(table{f}, f.box)
	f.solver.Tolerance = 1e-10
	m := f.solver.Minimise(f.sampled.At, tableSteps)
	for tries := 0; math.IsNaN(m.SSE) && f.err == nil; tries++ { // the sample lacked the rows that matter
		if tries == 8 {
			return f.errUndefined(f.sampled.At)
		}
		if err := cmp.Or(f.gatherUndefined(f.sampled.At), f.searchAgain()); err != nil {
			return err
		}
		m = f.solver.Minimise(f.sampled.At, tableSteps)
	}
	if f.err != nil {
		return f.err
	}
	f.best = f.newOptimum(m, f.solver, f.rows)
	if f.rival != nil {
		f.weighRival(f.solver.Minimise(f.rival.At, tableSteps))
	}
	return f.failure()
}

// weighRival compares a second minimum of all the rows with the best.
func (f *fitting) weighRival(other nonlinear.Minimum) {
	f.rival = nil
	if other.SSE < f.best.SSE-f.best.Rounding {
		other, f.best = f.best.Minimum, f.newOptimum(other, f.solver, f.rows)
	}
	if other.Settled && other.SSE <= f.best.SSE+f.best.rise() && other.Differs(f.best.Minimum, f.best.resolutions()) {
		f.rival = &other
	}
}
