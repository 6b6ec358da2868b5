package basis

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// This file holds the bases of penalised smooths: cubic B-splines, of which only four are not 0 at any x.
// They are in no registry, since without their penalty they make no term. Each has as many columns as
// its call's count, or as Tailed says. Those that too few distinct values leave over are 0.

var (
	// Tailed is the natural spline, whose state is its knots. It has two more columns, the first and the last: the tails.
	// Each is 0 within the knots, and bends the straight line beyond them by a slope of 1, over the Reach.
	Tailed = smooth(2, func(knots []float64) *Spline { return natural(knots).withTails() })
	// Levelled is the natural spline with no tails, whose slope fades to 0 over the Reach.
	Levelled = smooth(0, func(knots []float64) *Spline { return natural(knots).withTails().levelled() })
	// Cyclic repeats with a period, in which its knots are even. Its state is the period, and the distinct phases up to the count.
	Cyclic = Family{
		Learn: func(sample []float64, call Call) ([]float64, error) {
			period := call.Options["period"]
			phases := make([]float64, len(sample))
			for i, x := range sample {
				phases[i] = phase(x, period)
			}
			slices.Sort(phases)
			values, _ := distinct(phases)
			return []float64{period, float64(min(len(values), call.Count))}, nil
		},
		Pieces: func(state []float64, count int) *Spline {
			if len(state) != 2 || !(state[0] > 0) {
				return nil
			}
			return cyclic(state[0], count)
		},
	}
)

// Reach is how far beyond its knots a smooth still bends, as a share of their span.
const Reach = 0.25

func smooth(tails int, build func(knots []float64) *Spline) Family {
	return Family{
		Learn: func(sample []float64, call Call) ([]float64, error) { return spreadKnots(sample, call.Count), nil },
		Pieces: func(knots []float64, count int) *Spline {
			if len(knots) == 0 || len(knots) > count || !increasing(knots) {
				return nil
			}
			constant := append(make([]Cubic, tails/2), Cubic{1})
			s := &Spline{Knots: knots, Span: 1, Pieces: [][]Cubic{constant, slices.Clone(constant)}}
			if len(knots) > 1 {
				s = build(knots)
			}
			for i, piece := range s.Pieces {
				s.Pieces[i] = append(piece, make([]Cubic, count+tails-len(piece))...)
			}
			return s
		},
	}
}

// distinct returns the values of a sorted sample that differ by more than rounding, and how often each occurs.
func distinct(sample []float64) (values, counts []float64) {
	typical := sample[3*len(sample)/4] - sample[len(sample)/4]
	for _, x := range sample {
		if n := len(values); n > 0 && x-values[n-1] <= 1e-13*(math.Abs(x)+typical) {
			counts[n-1]++
			continue
		}
		values, counts = append(values, x), append(counts, 1)
	}
	return values, counts
}

// spreadKnots picks at most so many of a sorted sample's values. They are halfway between evenly spaced
// ones and quantiles, so that a skewed sample has knots both where it is dense and along its tail.
func spreadKnots(sample []float64, count int) []float64 {
	values, counts := distinct(sample)
	if len(values) <= count {
		return values
	}
	span := values[len(values)-1] - values[0]
	lengths := make([]float64, len(values)-1) // of each gap between values, by both measures
	total := 0.0
	for i := range lengths {
		lengths[i] = (values[i+1]-values[i])/span + (counts[i]+counts[i+1])/2/float64(len(sample))
		total += lengths[i]
	}
	// A gap can use only the knots at its ends, so none may be longer than the spacing.
	spacing := total / float64(count-1)
	for capped := 0; ; {
		long, rest := 0, 0.0
		for _, length := range lengths {
			if length > spacing {
				long++
			} else {
				rest += length
			}
		}
		if long <= capped {
			break
		}
		capped, spacing = long, rest/float64(count-1-long)
	}
	knots, gone := []float64{values[0]}, 0.0
	for i, length := range lengths[:len(lengths)-1] {
		gone += min(length, spacing)
		halfNext := min(lengths[i+1], spacing) / 2
		if gone+halfNext >= float64(len(knots))*spacing && len(knots) < count-1 {
			knots = append(knots, values[i+1])
		}
	}
	return append(knots, values[len(values)-1])
}

// natural returns a column for each knot, between the knots only. The outermost
// B-splines are shared among their neighbours, so that none curves at either end.
func natural(knots []float64) *Spline {
	n := len(knots) - 1
	s := &Spline{Knots: knots, Pieces: make([][]Cubic, n+2), Span: knots[n] - knots[0]}
	for i := range n {
		s.Pieces[i+1] = bSplines(knots, i)
	}
	straighten := func(piece int, u float64, outer, inner int) {
		for _, k := range []int{inner, inner + 1} {
			share := -s.Pieces[piece][k].bend(u) / s.Pieces[piece][outer].bend(u)
			s.Pieces[piece][k].add(s.Pieces[piece][outer], share)
		}
	}
	straighten(1, 0, 0, 1)
	straighten(n, s.length(n), n+2, n)
	for i := 1; i <= n; i++ {
		s.Pieces[i] = s.Pieces[i][1 : n+2]
	}
	return s
}

// withTails continues each column along its tangents, and adds the tails, with a knot where each ends its bend.
func (s *Spline) withTails() *Spline {
	n := len(s.Knots) - 1
	tailed := &Spline{Knots: slices.Concat([]float64{s.Knots[0] - Reach*s.Span}, s.Knots, []float64{s.Knots[n] + Reach*s.Span}), Span: s.Span}
	tangents := func(piece int, u, origin float64) (lines []Cubic) {
		for _, c := range s.Pieces[piece] {
			lines = append(lines, Cubic{c.at(u) + origin*c.slope(u), c.slope(u)})
		}
		return lines
	}
	add := func(low Cubic, columns []Cubic, high Cubic) {
		tailed.Pieces = append(tailed.Pieces, slices.Concat([]Cubic{low}, columns, []Cubic{high}))
	}
	add(Cubic{Reach / 2, -1}, tangents(1, 0, -Reach), Cubic{})
	add(Cubic{Reach / 2, -1, 1 / (2 * Reach)}, tangents(1, 0, -Reach), Cubic{})
	for _, piece := range s.Pieces[1 : n+1] {
		add(Cubic{}, piece, Cubic{})
	}
	add(Cubic{}, tangents(n, s.length(n), 0), Cubic{0, 0, 1 / (2 * Reach)})
	add(Cubic{}, tangents(n, s.length(n), Reach), Cubic{Reach / 2, 1})
	return tailed
}

// levelled gives each column of a spline with tails as much of them as takes away its slopes, and drops them.
func (s *Spline) levelled() *Spline {
	last := len(s.Pieces) - 1
	low, high := slices.Clone(s.Pieces[0]), slices.Clone(s.Pieces[last])
	for i, piece := range s.Pieces {
		end := len(piece) - 1
		for k := 1; k < end; k++ {
			piece[k].add(piece[0], low[k][1])
			piece[k].add(piece[end], -high[k][1])
		}
		s.Pieces[i] = piece[1:end]
	}
	return s
}

// cyclic returns the B-splines on even knots round a cycle.
func cyclic(period float64, count int) *Spline {
	s := &Spline{Span: period, Period: period, Pieces: make([][]Cubic, count+2)}
	var even []float64 // seven intervals, so that the middle one has four whole B-splines
	for i := range 8 {
		even = append(even, float64(i))
	}
	shapes := bSplines(even, 3)[3:7]
	for i := range count {
		s.Knots = append(s.Knots, period*float64(i)/float64(count))
		s.Pieces[i+1] = make([]Cubic, count)
		for k, shape := range shapes {
			for power := range shape {
				s.Pieces[i+1][(i+k)%count][power] += shape[power] * math.Pow(float64(count)/7, float64(power))
			}
		}
	}
	s.Knots = append(s.Knots, period)
	s.Pieces[0], s.Pieces[count+1] = s.Pieces[1], s.Pieces[1] // for a phase that rounding takes just outside
	return s
}

// Curvature returns rows whose products with some coefficients have, as the sum of their squares, the integral of
// f″(u)² over some pieces. The second derivative is straight, so two points of Gauss's rule are exact.
func (s *Spline) Curvature(from, to int) (rows [][]float64) {
	for i := from; i < to; i++ {
		half := s.length(i) / 2
		for _, u := range []float64{half * (1 - 1/math.Sqrt(3)), half * (1 + 1/math.Sqrt(3))} {
			row := make([]float64, len(s.Pieces[i]))
			for k, c := range s.Pieces[i] {
				row[k] = math.Sqrt(half) * c.bend(u)
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// length returns how far u runs in a piece that lies between knots.
func (s *Spline) length(piece int) float64 { return (s.Knots[piece] - s.Knots[piece-1]) / s.Span }

func (c *Cubic) at(u float64) float64    { return kernel.Horner(u, c[0], c[1], c[2], c[3]) }
func (c *Cubic) slope(u float64) float64 { return c[1] + u*(2*c[2]+3*u*c[3]) }
func (c *Cubic) bend(u float64) float64  { return 2*c[2] + 6*u*c[3] }

func (c *Cubic) add(other Cubic, multiple float64) {
	for power, value := range other {
		c[power] += multiple * value
	}
}
