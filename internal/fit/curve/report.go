package curve

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/nonlinear"
	"github.com/regress/regress/summary"
)

// result returns what every job needs.
func (f *fitting) result(m *model) *fit.Result {
	l, o := f.data.Layout, &f.best
	scale := l.TargetFrame().Scale()
	r := &fit.Result{
		Fitted:     m,
		Statistics: linear.Measure(l, f.rows, f.weight/scale/scale, o.SSE, f.total(), float64(o.Rank)),
		Settled:    &estimator{f.settings, o.At},
		Traits:     fit.Traits{Restraint: "A curve with fewer parameters may do better."},
	}
	if f.rows > sampleRows { // so many rows leave no doubt that a part of them has the same basin
		r.Nearby = r.Settled
	}
	r.Summary.Parameters, r.Summary.Rank = float64(o.Rank), o.Rank
	r.Summary.Solver = summary.Run{Name: "levenberg-marquardt", Converged: o.Settled && (!f.job.Rough || o.isSound()), Epochs: o.Steps}
	return r
}

// report completes the result of a final job.
func (f *fitting) report(r *fit.Result, m *model) {
	o, s := &f.best, &r.Summary
	if r.ResidualDF > 0 && f.huber == nil {
		r.AdjRSquared = 1 - (1-r.RSquared)*float64(f.rows-1)/r.ResidualDF
	}
	if o.SSE > 0 && f.huber == nil {
		r.SetCriteria(float64(f.rows), float64(o.Rank), math.Log(r.SSE/float64(f.rows)), f.data.Moments.Total.LogWeights)
	}
	m.saved = f.saved(r.Statistics)
	s.Bounds, s.Nonnegative = f.Bounds, f.Nonnegative
	s.Curve = &summary.Nonlinear{Expression: f.of.Label, Digits: f.digits()}
	if f.Shape != nil {
		s.Curve.Name, s.Curve.Expression = f.Shape.Name, f.Shape.Expression
		s.Curve.Argument = strings.TrimSuffix(strings.TrimPrefix(f.of.Label, f.Shape.Name+"("), ")")
	}
	s.Coefficients = make([]summary.Coefficient, len(f.names))
	for j, name := range f.names {
		s.Coefficients[j] = f.coefficient(name, o.At[j], o.stdError(j))
		s.Coefficients[j].Bound = f.box.Side(j, o.At[j])
	}
	s.Curve.Profiled = f.profile(s.Coefficients)
	s.Curve.Derived = slices.Grow(s.Curve.Derived, len(f.derived))
	for k := range f.derived {
		s.Curve.Derived = append(s.Curve.Derived, f.derive(k, s.Coefficients))
	}
	f.warn(r)
}

// coefficient returns a row of the table, with Wald's interval.
func (f *fitting) coefficient(name string, estimate, stdError float64) summary.Coefficient {
	u := inference.NewUncertainty(estimate, stdError, f.best.critical, f.best.df)
	return summary.Coefficient{Term: name, Estimate: estimate, StdError: u.StdError, T: u.T, P: u.P, Low: u.Low, High: u.High}
}

// digits returns how many of the parameters' digits give back the predictions to five of their spread.
func (f *fitting) digits() int {
	lost := math.Log10(f.best.triangle.Sensitivity(f.best.At) / math.Sqrt(f.total()))
	if !(lost > 0) {
		return 5
	}
	return int(min(5+lost, 17))
}

// profile puts profile intervals in place of Wald's, where they differ by enough to matter. It returns the names of those parameters.
func (f *fitting) profile(table []summary.Coefficient) (profiled []string) {
	o := &f.best
	switch {
	case !(o.rise() > 1e4*o.Rounding): // rounding would swamp the profile
		return nil
	case !f.hasAll() && !o.Settled: // with no minimum to start from, a profile would take thousands of passes
		open(table, 1)
		return nil
	case f.method.Name != "" || f.huber != nil: // the SSE is no likelihood
		if !o.isSound() || slices.ContainsFunc(table, func(c summary.Coefficient) bool { return math.Abs(c.T) < 1e-6 }) {
			open(table, 1000)
		}
		return nil
	}
	profiler := f.solver.NewProfiler(o.Minimum, o.triangle, o.rise())
	var changed [nonlinear.MaxParameters]bool
	for j := range table {
		c := &table[j]
		reach := o.critical * c.StdError
		if !(reach > 0) || !f.hasAll() && f.isLinearOnSample(j, reach) {
			continue
		}
		if low, high, linear := profiler.Interval(j, reach); !linear {
			c.Low, c.High = low, high
			changed[j] = true
		}
	}
	if f.hasAll() && (!o.isSound() || slices.ContainsFunc(table, isOpen)) {
		profiler.Starts = f.search.Starts(f.begun)
		for j := range table {
			c := &table[j]
			low, high := profiler.Widen(j, c.Low), profiler.Widen(j, c.High)
			if low < c.Low || high > c.High {
				c.Low, c.High = low, high
				changed[j] = true
			}
		}
	}
	for j, c := range table {
		if changed[j] {
			profiled = append(slices.Grow(profiled, len(table)-j), c.Term)
		}
	}
	return profiled
}

// open takes the ends from each interval that reaches further than so many times its estimate.
func open(table []summary.Coefficient, times float64) {
	for j := range table {
		if c := &table[j]; c.High-c.Estimate > times*math.Abs(c.Estimate) {
			c.Low, c.High = math.Inf(-1), math.Inf(1)
		}
	}
}

func isOpen(c summary.Coefficient) bool { return math.IsInf(c.Low, 0) || math.IsInf(c.High, 0) }

// isLinearOnSample spares a long table its passes, if the curve is linear in a parameter for as far as its interval reaches.
func (f *fitting) isLinearOnSample(j int, reach float64) bool {
	o := &f.sampled
	root := reach / o.SpreadOf(j)
	inBox := f.best.At[j]-reach >= f.box.Low[j] && f.best.At[j]+reach <= f.box.High[j]
	return inBox && f.search.NewProfiler(o.Minimum, o.triangle, root*root).IsLinear(j, reach)
}

// warn says what the data leave open.
func (f *fitting) warn(r *fit.Result) {
	o, s := &f.best, &r.Summary
	var dependent, endless []string
	for j, c := range s.Coefficients {
		switch {
		case slices.Contains(o.Undetermined, j):
			dependent = append(dependent, c.Term)
		case isOpen(c):
			endless = append(endless, c.Term)
		default:
			continue
		}
		s.Curve.Undetermined = append(s.Curve.Undetermined, c.Term)
	}
	const mend = "; fix one with --bounds, use a simpler curve, or measure over a wider range"
	add := func(format string, args ...any) { s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...)) }
	if dependent != nil {
		add("the data cannot determine %s: other values fit just as well, so there is no standard error"+mend, words.List(dependent))
	}
	if endless != nil {
		add("the data cannot determine %s: values without limit fit about as well"+mend, words.List(endless))
	}
	if !o.Settled {
		add("the fit reached no minimum: it goes on improving, ever more slowly, as some parameters run off; " +
			"its predictions hold among the rows, but not its estimates")
	}
	for v, x := range f.data.Layout.Variables {
		if origin, far := f.farOrigin(v); far && !o.Settled && f.Shape == nil {
			add("%s lies far from 0, which may be the cause; write (%[1]s - %s) in its place", x.Name, origin)
		}
	}
	if f.Shape != nil && f.Shape.Rule != "" && !f.Shape.Proper(o.At) && dependent == nil {
		add("%s() %s, but no such fit was found", f.Shape.Name, f.Shape.Rule)
	}
	if r.ResidualDF <= 0 && !f.Sigma {
		add("the curve has as many parameters as there are rows, so its error cannot be judged; use more rows or a simpler curve")
	}
	if f.rival != nil && dependent == nil {
		l := f.data.Layout
		s.Curve.Rival = &summary.Minimum{Parameters: f.rival.At, SSE: math.Ldexp(f.rival.SSE, -2*l.TargetFrame().Exponent-l.WeightExponent)}
		add("a second minimum fits about as well, with an SSE of %s against %s, at %s; --bounds can rule one out",
			words.Number(s.Curve.Rival.SSE, 6), words.Number(r.SSE, 6), f.spell(f.rival.At))
	}
	if f.passedOver != nil {
		add("the start in --params leads to a much worse fit, at %s, so this is the best that a search found; "+
			"--bounds can hold the parameters near the start", f.spell(f.passedOver.At))
	}
}

func (f *fitting) spell(at []float64) string {
	parts := make([]string, len(at))
	for j, value := range at {
		parts[j] = f.names[j] + " = " + words.Number(value, 6)
	}
	return strings.Join(parts, ", ")
}
