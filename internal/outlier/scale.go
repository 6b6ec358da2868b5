package outlier

import (
	"math"

	"github.com/regress/regress/internal/num/order"
)

// Gauge measures the scale of residuals that it is shown in passes.
type Gauge interface {
	// Expect starts a measure. The scale is probably within a share, the drift, of a guess.
	Expect(guess, drift float64)
	// NewPart returns one thread's part in a pass.
	NewPart() Part
	// Finish ends a pass. Unless it has found the scale, it must be shown the same residuals again.
	Finish() (scale float64, found bool)
}

// Part takes residuals, and hands what it makes of them to its Gauge. One part at a time may commit.
type Part interface {
	Add(residuals []float64)
	Commit()
}

// Measure returns the scale of residuals that are all at hand, given a rough guess.
func Measure(g Gauge, residuals []float64, guess float64) float64 {
	g.Expect(guess, math.Inf(1))
	for {
		part := g.NewPart()
		part.Add(residuals)
		part.Commit()
		if scale, found := g.Finish(); found {
			return scale
		}
	}
}

// normalMedian is the median size of a standard normal error, as MASS::rlm rounds it.
const normalMedian = 0.6745

// MAD is the Gauge of the median absolute residual, made a standard deviation. It is exact.
type MAD struct {
	// Floor is the least scale that it gives.
	Floor  float64
	search *order.Search
}

// Expect puts the window of the search around the guess.
func (m *MAD) Expect(guess, drift float64) {
	low, high := 0.0, math.Inf(1)
	if drift < 1 {
		low, high = normalMedian*guess*(1-drift), normalMedian*guess*(1+drift)
	}
	if guess <= m.Floor { // the median itself may be anything less
		low = 0
	}
	if m.search == nil {
		m.search = order.NewSearch(0.5, low, high)
	}
	m.search.Restart(low, high)
}

// NewPart returns a part that searches the residuals' sizes.
func (m *MAD) NewPart() Part { return &sizes{Part: m.search.NewPart()} }

type sizes struct {
	*order.Part
	own []float64
}

func (s *sizes) Add(residuals []float64) {
	s.own = append(s.own[:0], residuals...)
	for i, r := range s.own {
		s.own[i] = math.Abs(r)
	}
	s.Part.Add(s.own)
}

// Finish ends a pass of the search.
func (m *MAD) Finish() (scale float64, found bool) {
	median, found := m.search.Finish()
	return max(median/normalMedian, m.Floor), found
}

// MScale is the Gauge of the scale at which the Breakdown loss, summed as a share of its bound,
// is half the residual degrees of freedom. The S-estimate is the fit that makes it least.
type MScale struct {
	// Floor is the least scale that it gives. A residual below it counts as 0.
	Floor      float64
	Parameters int
	// Tolerance is the largest relative step of Newton's that it takes on trust, which leaves an error near its square.
	Tolerance float64

	at, low, high float64 // the scale that is being tried, and bounds on the answer
	stride        float64 // in the logarithm, where Newton's step is no use
	sums          lossSums
}

// lossSums holds Σρ as a share of the bound, and how fast that falls with the logarithm of the scale.
type lossSums struct{ rows, loss, fall float64 }

// Expect starts from the guess.
func (m *MScale) Expect(guess, _ float64) {
	m.at = max(guess, m.Floor)
	m.low, m.high = 0, math.Inf(1)
	m.stride = 1
}

// NewPart returns a part that sums the loss at the scale that is being tried.
func (m *MScale) NewPart() Part { return &lossPart{gauge: m} }

type lossPart struct {
	gauge *MScale
	lossSums
}

func (p *lossPart) Add(residuals []float64) {
	inverse, floor := 1/(Breakdown.Tuning*p.gauge.at), p.gauge.Floor
	var loss, fall float64
	for _, r := range residuals {
		if math.Abs(r) > floor {
			t := r * inverse
			t = lesser(t*t, 1)
			loss += t * (3 - t*(3-t))
			fall += t * (1 - t) * (1 - t)
		}
	}
	p.lossSums = lossSums{p.rows + float64(len(residuals)), p.loss + loss, p.fall + 6*fall}
}

func (p *lossPart) Commit() {
	total := &p.gauge.sums
	*total = lossSums{total.rows + p.rows, total.loss + p.loss, total.fall + p.fall}
	p.lossSums = lossSums{}
}

// Finish takes a step of Newton's on the logarithms of both sides, or bisects if that would leave the bounds.
func (m *MScale) Finish() (scale float64, found bool) {
	sums := m.sums
	m.sums = lossSums{}
	target := max(sums.rows-float64(m.Parameters), 0) / 2
	if sums.loss > target {
		m.low = m.at
	} else {
		m.high = m.at
	}
	step := math.Log(sums.loss/target) * sums.loss / sums.fall
	newton := max(m.at*math.Exp(step), m.Floor)
	switch {
	case math.Abs(step) <= m.Tolerance:
		return newton, true
	case target == 0 || m.high <= m.Floor:
		return m.Floor, true
	case m.high <= m.low*(1+1e-12) || math.IsInf(m.at, 1):
		return m.at, true
	case math.Abs(step) <= m.stride && m.low < newton && newton < m.high:
		m.at = newton
	case m.low == 0:
		m.at = max(m.at*math.Exp(-m.stride), m.Floor)
		m.stride *= 2
	case math.IsInf(m.high, 1):
		m.at *= math.Exp(min(m.stride, 32))
		m.stride *= 2
	default:
		m.at = math.Sqrt(m.low) * math.Sqrt(m.high)
	}
	return 0, false
}
