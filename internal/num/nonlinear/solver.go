package nonlinear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/bounds"
)

// Minimum is where a descent ended.
type Minimum struct {
	At []float64
	// SSE is NaN if the curve was undefined at the start.
	SSE float64
	// Rounding is the least difference in the SSE that can be trusted.
	Rounding float64
	Steps    int
	// Settled is false if the SSE was still falling, or no step could be found where the gradient is not 0.
	Settled bool
}

// Differs reports whether any parameter is further from another minimum's than its resolution.
func (m Minimum) Differs(other Minimum, resolutions []float64) bool {
	for j, value := range m.At {
		if math.Abs(value-other.At[j]) > resolutions[j]+1e-6*math.Abs(value) {
			return true
		}
	}
	return false
}

// Solver finds the nearest minimum, for one thread.
//
// It is Levenberg–Marquardt with Moré's scaling, so the units do not matter. On a [Sample], it
// solves for the linear parameters anew after each step (variable projection), which straightens the valleys.
// Near the end, where rounding hides any change in the SSE, it takes Gauss–Newton steps for as long as they shrink.
type Solver struct {
	*stepper
	bounds.Box
	// Tolerance is the error to leave in each parameter, as a share of its size.
	Tolerance float64

	rows   Rows
	sample *Sample // the same rows, if they are a sample that has linear parameters

	here, next *point
	latest     []float64 // the parameters of the latest minimum
	scales     []float64 // the greatest length that each column of J has had
	damping    []float64
	ends       [2]end // of a profile
	lambda     float64
}

// point is some parameters, and the linear problem there.
type point struct {
	at       []float64
	triangle *Triangle
	sse      float64
	newton   []float64 // the Gauss–Newton step
	gain     float64   // how much that would lower the SSE of the linear problem
	left     float64   // and to what
}

// NewSolver returns a solver for some rows.
func (c *Curve) NewSolver(rows Rows, box bounds.Box) *Solver {
	p := c.parameters
	vector := func() []float64 { return make([]float64, p) }
	newPoint := func() *point { return &point{at: vector(), triangle: NewTriangle(p), newton: vector()} }
	s := &Solver{
		stepper: newStepper(p), Box: box, Tolerance: 1e-12, rows: rows,
		here: newPoint(), next: newPoint(), scales: vector(), damping: vector(),
	}
	if sample, ok := rows.(*Sample); ok && len(c.linear) > 0 {
		s.sample = sample
	}
	return s
}

// TriangleAt returns a new triangle at a minimum. That of the latest needs no evaluation.
func (s *Solver) TriangleAt(m Minimum) *Triangle {
	t := NewTriangle(len(m.At))
	if slices.Equal(m.At, s.latest) {
		copy(t.data, s.here.triangle.data)
	} else {
		s.rows.Linearise(t, m.At)
	}
	return t
}

// Minimise descends from a start, for at most so many steps.
func (s *Solver) Minimise(start []float64, steps int) Minimum {
	for j, value := range start {
		s.here.at[j] = s.Clamp(j, value)
	}
	if s.sample != nil {
		s.sample.project(s.here.at, s.Box)
	}
	s.visit(s.here)
	clear(s.scales)
	s.lambda = 1e-3
	var m Minimum
	const stride = 50 // the steps over which progress is judged
	lastGain, lastSSE := math.Inf(1), math.Inf(1)
	for ; m.Steps < steps && !math.IsNaN(s.here.sse); m.Steps++ {
		if s.isLast(lastGain) {
			return s.finish(m)
		}
		if m.Steps%stride == 0 {
			if s.here.gain > 1e-7*s.here.sse && lastSSE-s.here.sse < 1e-3*min(s.here.gain, 1e-3*s.here.sse) {
				break // the steps promise much and gain nothing, as parameters run off
			}
			lastSSE = s.here.sse
		}
		lastGain = s.here.gain
		rounding := s.rounding()
		moved := s.here.gain < s.here.sse/10+rounding && s.tryNewton(rounding)
		if !moved && (s.here.gain <= rounding || !s.tryDamped(rounding)) {
			m.Settled = s.here.gain <= 1e-9*s.here.sse+100*rounding
			break
		}
		s.here, s.next = s.next, s.here
	}
	m.At, m.SSE = slices.Clone(s.here.at), s.here.sse
	m.Rounding, s.latest = s.rounding(), m.At
	return m
}

// finish takes a last Gauss–Newton step, which is too short to change the triangle.
func (s *Solver) finish(m Minimum) Minimum {
	m.At = make([]float64, len(s.step))
	s.move(m.At, s.here.newton)
	m.SSE, m.Rounding = s.here.left, s.rounding()
	m.Settled, s.latest = true, m.At
	return m
}

// visit completes a point, given its parameters.
func (s *Solver) visit(p *point) {
	s.rows.Linearise(p.triangle, p.at)
	p.sse = p.triangle.SSE()
	if math.IsNaN(p.sse) {
		return
	}
	p.gain, p.left = s.solveAt(p, nil)
	copy(p.newton, s.step)
}

func (s *Solver) solveAt(p *point, damping []float64) (gain, left float64) {
	for j, value := range p.at {
		s.low[j], s.high[j] = s.Low[j]-value, s.High[j]-value
	}
	return s.solve(p.triangle, damping)
}

// move sets dst to the present parameters plus a step.
func (s *Solver) move(dst, step []float64) {
	for j, value := range s.here.at {
		dst[j] = moved(s.Box, j, value, step[j])
	}
}

// rounding returns how far the SSE may be from its exact value.
func (s *Solver) rounding() float64 {
	residuals := math.Sqrt(s.here.sse)
	noise := 0x1p-50 * (residuals + s.here.triangle.Sensitivity(s.here.at))
	return noise * (2*residuals + noise)
}

// isLast reports whether the Gauss–Newton step would leave no more error than the tolerance, at the rate that the steps are shrinking.
// The step must also be too short to matter to the standard errors.
func (s *Solver) isLast(lastGain float64) bool {
	rate := math.Sqrt(max(s.here.gain, 0) / lastGain)
	longest := s.Tolerance
	if rate > 0 && rate < 0.5 {
		longest *= min((1-rate)/rate, 1e4)
	}
	for j, step := range s.here.newton {
		// A parameter near 0 goes by the change that would move the fit by a hundredth of the residuals.
		size := max(math.Abs(s.here.at[j]), 0.01*math.Sqrt(s.here.sse)/s.here.triangle.norm(j))
		if step != 0 && !(math.Abs(step) <= longest*size) {
			return false
		}
	}
	return true
}

// tryNewton puts the next point a Gauss–Newton step away, and reports whether it is better.
func (s *Solver) tryNewton(rounding float64) bool {
	s.move(s.next.at, s.here.newton)
	s.visit(s.next)
	fall := s.here.sse - s.next.sse
	if s.here.gain > 10*rounding {
		return fall > s.here.gain/4
	}
	return fall >= -10*rounding && s.next.gain < s.here.gain
}

// tryDamped puts the next point a damped step away, with more damping until it is better. It reports whether it found one.
func (s *Solver) tryDamped(rounding float64) bool {
	for j := range s.scales {
		s.scales[j] = max(s.scales[j], s.here.triangle.norm(j))
	}
	for growth := 2.0; growth < 1<<16; growth *= 2 {
		s.setDamping()
		gain, _ := s.solveAt(s.here, s.damping)
		if !(gain > rounding/100) && growth > 2 {
			return false
		}
		s.move(s.next.at, s.step)
		if s.sample == nil || s.sample.project(s.next.at, s.Box) < s.here.sse {
			s.visit(s.next)
			if fall := s.here.sse - s.next.sse; fall > 0 {
				// Nielsen's rule: the closer the fall to the prediction, the less damping.
				miss := 2*fall/gain - 1
				s.lambda = max(s.lambda*max(0.1, 1-miss*miss*miss), 1e-30)
				return true
			}
		}
		s.lambda *= growth
	}
	return false
}

func (s *Solver) setDamping() {
	for j, scale := range s.scales {
		s.damping[j] = math.Sqrt(s.lambda) * scale
	}
	if s.sample != nil {
		for _, j := range s.sample.linear {
			s.damping[j] = 0
		}
	}
}
