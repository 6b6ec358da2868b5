package nonlinear

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/regress/regress/internal/bounds"
)

// Search looks for the lowest minimum of a sample, and keeps the others that it meets. It is for one thread.
type Search struct {
	*Solver
	// Given holds the start that the user gave each parameter, or NaN. Of minima that fit alike, the one nearest to it is taken.
	Given []float64
	// Proper, if set, tells which parameters have their intended meanings. Minima that lack them count only if all do.
	Proper func(at []float64) bool
	// Minima holds those found so far, with the best first.
	Minima []Minimum

	sample *Sample
	drawer *drawer
}

// Limits on the steps of a descent.
const (
	MaxSteps   = 2000
	trialSteps = 60 // from a random start
)

// NewSearch returns a search of a sample, with no start.
func (s *Sample) NewSearch(box bounds.Box) *Search {
	return &Search{Solver: s.NewSolver(s, box), Given: slices.Repeat([]float64{math.NaN()}, s.parameters), sample: s}
}

// Reset forgets all that was found, for a sample that has new rows.
func (s *Search) Reset() { s.Minima = s.Minima[:0] }

// Screen returns the SSE at a start, or NaN, once its linear parameters are the best for the others.
func (s *Search) Screen(start []float64) float64 {
	for j, value := range start {
		start[j] = s.Clamp(j, value)
	}
	return s.sample.project(start, s.Box)
}

// Follow descends from a start to the end, and returns what it found.
func (s *Search) Follow(start []float64) Minimum {
	m := s.Minimise(start, MaxSteps)
	if s.Proper == nil || !s.Proper(m.At) {
		m = s.simplest(m)
	}
	s.keep(m)
	return m
}

// IsComplete reports whether the given values are a whole start. The linear parameters need none.
func (s *Search) IsComplete() bool {
	return !slices.ContainsFunc(s.sample.nonlinear, func(j int) bool { return math.IsNaN(s.Given[j]) && !s.Fixed(j) })
}

// Explore tries random starts, in rounds, until several in a row have found nothing lower. It returns one that it drew.
//
// A round screens many starts, and descends from the best. Some rounds draw all the parameters. Others keep
// those of a good minimum but for one term, so a sum of peaks, decays or waves is put right a term at a time.
func (s *Search) Explore(ctx context.Context, seed uint64) (drawn []float64) {
	s.drawer = newDrawer(s.sample, s.Box, rand.New(rand.NewPCG(seed, 1)))
	draws, patience := s.effort()
	for round, idle := 0, 0; idle < patience && round < 8*patience && ctx.Err() == nil; round++ {
		var sse float64
		drawn, sse = s.bestDraw(round, draws)
		idle++
		if !math.IsNaN(sse) && s.try(drawn) {
			idle = 0
		}
	}
	if len(s.Minima) > 0 && !s.Minima[0].Settled {
		s.Follow(s.Minima[0].At)
	}
	return drawn
}

// effort returns how many starts a round screens, and how many rounds may go by with no gain.
func (s *Search) effort() (draws, patience int) {
	const screenedRows, manyRows = 1 << 22, 1 << 13
	c := s.sample
	if len(c.nonlinear) == 0 {
		return 1, 1
	}
	draws = 8 << min(len(c.nonlinear), 4)
	patience = (3 + 3*len(c.nonlinear)) * (1 + 2*min(len(c.terms), 2))
	switch {
	case c.angles != nil: // a wave must be right to within half a turn over all the rows
		draws = max(draws, 2*c.N)
	case c.terms != nil:
		patience *= 2
	}
	if c.N > manyRows { // a smaller sample has been searched already
		patience /= 4
	}
	return min(draws, max(screenedRows/c.N, 8)), patience
}

// bestDraw returns the best of a round's starts, and its SSE. If that is NaN, the start is undefined on the fewest rows.
func (s *Search) bestDraw(round, draws int) (best []float64, least float64) {
	start, known := s.keptIn(round)
	if s.sample.angles == nil { // the best of many starts is too often in one basin, so some rounds take few
		draws = max(draws>>(3*(round/(len(s.sample.terms)+1)%3)), 1)
	}
	least = math.NaN()
	fewest := math.MaxInt
	for range draws {
		s.drawer.draw(start, known)
		drawn := slices.Clone(start)
		sse := s.Screen(start)
		switch {
		case sse < least || math.IsNaN(least) && !math.IsNaN(sse):
			best, least = slices.Clone(start), sse
		case math.IsNaN(least) && len(s.Minima) == 0:
			if undefined := len(s.sample.Undefined(drawn)); undefined < fewest {
				best, fewest = drawn, undefined
			}
		}
	}
	return best, least
}

// keptIn returns the parameters that a round does not draw, and their values.
func (s *Search) keptIn(round int) (start []float64, known set) {
	c := s.sample.Curve
	start = make([]float64, c.parameters)
	term := round%(len(c.terms)+1) - 1
	if len(s.Minima) == 0 {
		term = -1
	}
	if term >= 0 {
		copy(start, s.promising())
	}
	if term >= 0 && s.drawer.chance(0.3) { // a term may have taken the place that another would fill better
		swap(start, c.terms[term], c.terms[s.drawer.random.IntN(len(c.terms))])
	}
	for j, given := range s.Given {
		switch {
		case s.Fixed(j):
			start[j] = s.Low[j]
		case slices.Contains(c.linear, j):
			continue
		case term >= 0 && !slices.Contains(c.terms[term], j):
		case round == 0 && !math.IsNaN(given):
			start[j] = given
		default:
			continue
		}
		known |= setOf(j)
	}
	return start, known
}

// promising returns the parameters of the best minimum or, less and less often, of the next best.
func (s *Search) promising() []float64 {
	chosen := s.Minima[0]
	for _, m := range s.Minima {
		if m.SSE < 1.001*chosen.SSE {
			continue
		}
		if s.drawer.chance(0.4) {
			break
		}
		chosen = m
	}
	return chosen.At
}

// try descends some way from a start, and reports whether that is lower than all before.
func (s *Search) try(start []float64) (lower bool) {
	m := s.Minimise(start, trialSteps)
	if math.IsNaN(m.SSE) {
		return false
	}
	if len(s.Minima) == 0 {
		s.keep(s.simplest(m))
		return true
	}
	best := s.Minima[0]
	if m.SSE < 2*best.SSE+best.Rounding { // no other is of any interest
		m = s.simplest(m)
	}
	s.keep(m)
	return s.Minima[0].SSE < (1-1e-4)*best.SSE-best.Rounding
}

// keep adds a minimum to the list.
func (s *Search) keep(m Minimum) {
	if math.IsNaN(m.SSE) {
		return
	}
	place := slices.IndexFunc(s.Minima, func(other Minimum) bool { return s.isBetter(m, other) })
	if place < 0 {
		place = len(s.Minima)
	}
	s.Minima = slices.Insert(s.Minima, place, m)
}

// Rival returns a minimum that differs from one, and whose SSE is at most a limit.
func (s *Search) Rival(m Minimum, limit float64, resolutions []float64) (rival Minimum, found bool) {
	for _, other := range s.Minima {
		respelt := s.sample.angles != nil && fitAlike(m, other) // a wave has endless spellings
		near := other.Settled && other.SSE <= limit+m.Rounding
		if near && !respelt && s.isProper(other.At) && other.Differs(m, resolutions) && s.isIsolated(other) {
			return other, true
		}
	}
	return rival, false
}

// isIsolated reports whether a minimum is a point, and not part of a valley or a plain.
func (s *Search) isIsolated(m Minimum) bool {
	return NewCovariance(s.TriangleAt(m), m.At, s.Box).Undetermined == nil
}

// Starts returns a given one, unless it is nil, and the best few minima that differ in their SSE.
func (s *Search) Starts(given []float64) (starts [][]float64) {
	const most = 4
	if given != nil {
		starts = append(starts, given)
	}
	for k, m := range s.Minima {
		if k > 0 && len(starts) < most && m.SSE > 1.0001*s.Minima[k-1].SSE && s.isProper(m.At) {
			starts = append(starts, m.At)
		}
	}
	return starts
}
