package basis

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// spline is the natural cubic spline, with the same columns as R's ns. Its
// state is the knots, the two ends among them.
var spline = Family{
	Options:    []string{},
	TakesKnots: true,
	Learn: func(sample []float64, call Call) ([]float64, error) {
		if call.Knots != nil {
			return between(sample[0], call.Knots, sample[len(sample)-1], call.Time)
		}
		distinct := slices.Compact(slices.Clone(sample))
		if len(distinct) <= call.Count {
			return nil, fmt.Errorf("its %d knots need as many distinct values, but there are %d; ask for at most %d columns",
				call.Count+1, len(distinct), len(distinct)-1)
		}
		if knots := quantiles(sample, call.Count); increasing(knots) {
			return knots, nil
		}
		return quantiles(distinct, call.Count), nil // ties piled knots on one value, so each value counts once
	},
	Pieces: func(knots []float64, count int) *Spline {
		if len(knots) != count+1 || !increasing(knots) {
			return nil
		}
		return NewSpline(knots)
	},
}

// between returns given knots with the two ends.
func between(low float64, inner []float64, high float64, areTimes bool) ([]float64, error) {
	knots := slices.Concat([]float64{low}, inner, []float64{high})
	switch {
	case increasing(knots):
		return knots, nil
	case areTimes:
		return nil, errors.New("its knots must lie between the first date and the last; leave out those that do not")
	}
	return nil, fmt.Errorf("its knots must lie inside the range of the values, which is %v to %v; leave out those that do not", low, high)
}

// quantiles returns the n + 1 values that cut a sorted sample into n equal parts (R's type 7).
func quantiles(sample []float64, n int) []float64 {
	knots := make([]float64, n+1)
	for k := range knots {
		position := k * (len(sample) - 1) // in nths of a place
		i, rest := position/n, position%n
		knots[k] = sample[i]
		if rest > 0 {
			knots[k] += (sample[i+1] - sample[i]) * float64(rest) / float64(n)
		}
	}
	return knots
}

func increasing(x []float64) bool {
	for i := 1; i < len(x); i++ {
		if !(x[i] > x[i-1]) {
			return false
		}
	}
	return true
}

// Cubic holds the coefficients of 1, u, u² and u³.
type Cubic [4]float64

// Spline is the columns of a natural spline, as cubics between the knots and lines beyond them.
type Spline struct {
	Knots []float64
	// Pieces[i][k] is column k for x from Knots[i−1] up to Knots[i], in
	// u = (x − Origin(i))/Span.
	Pieces [][]Cubic
	Span   float64
	// Period, unless 0, is that of a spline whose x is first taken modulo it.
	Period float64
}

// Origin returns the knot from which a piece measures x.
func (s *Spline) Origin(piece int) float64 { return s.Knots[max(piece-1, 0)] }

// Eval sets dst to the columns at x.
func (s *Spline) Eval(dst []float64, x float64) {
	if s.Period > 0 {
		x = phase(x, s.Period)
	}
	// The piece is the number of knots at or below x. Counting sign bits has no branch to mispredict.
	piece := len(s.Knots)
	for _, knot := range s.Knots {
		piece -= int(math.Float64bits(x-knot+0) >> 63) // +0 makes −0 positive
	}
	u := (x - s.Origin(piece)) / s.Span
	cubics := s.Pieces[piece][:len(dst)]
	for k := range cubics {
		dst[k] = cubics[k].at(u)
	}
}

// NewSpline returns the spline with increasing knots. As in R, it starts from
// the B-splines but the first, and two Householder reflections split off the
// combinations that curve at either end.
func NewSpline(knots []float64) *Spline {
	n := len(knots) - 1
	s := &Spline{Knots: knots, Pieces: make([][]Cubic, n+2), Span: knots[n] - knots[0]}
	for i := range n {
		s.Pieces[i+1] = bSplines(knots, i)[1:]
	}
	last := (knots[n] - knots[n-1]) / s.Span // u at the last knot
	s.straightenEnds(last)
	for k := range n { // the tangents at the two ends
		a, z := s.Pieces[1][k], s.Pieces[n][k]
		s.Pieces[0] = append(s.Pieces[0], Cubic{a[0], a[1]})
		s.Pieces[n+1] = append(s.Pieces[n+1], Cubic{z.at(last), z.slope(last)})
	}
	return s
}

// straightenEnds replaces n + 2 B-splines by n combinations whose second derivative is 0 at both end knots.
func (s *Spline) straightenEnds(last float64) {
	n := len(s.Knots) - 1
	left := make([]float64, n+2)  // each B-spline's second derivative at the first knot
	right := make([]float64, n+2) // and at the last
	for k := range n + 2 {
		left[k] = 2 * s.Pieces[1][k][2]
		right[k] = 2*s.Pieces[n][k][2] + 6*s.Pieces[n][k][3]*last
	}
	clear(right[:n-1]) // these are 0 but for rounding, whose sign would decide a reflection
	first := reflector(left)
	first(right)
	second := reflector(right[1:])
	coefficients := make([]float64, n+2)
	for i := 1; i <= n; i++ {
		for power := range 4 {
			for k, c := range s.Pieces[i] {
				coefficients[k] = c[power]
			}
			first(coefficients)
			second(coefficients[1:])
			for k := range s.Pieces[i] {
				s.Pieces[i][k][power] = coefficients[k]
			}
		}
		s.Pieces[i] = s.Pieces[i][2:]
	}
}

// bSplines returns every cubic B-spline between knots i and i+1, by the recurrence of Cox and de Boor.
func bSplines(knots []float64, i int) []Cubic {
	n := len(knots) - 1
	// t returns knot j as a value of u, where each end knot counts four times.
	t := func(j int) float64 {
		knot := knots[min(max(j-3, 0), n)]
		return (knot - knots[i]) / (knots[n] - knots[0])
	}
	b := make([]Cubic, n+4)
	b[i+3][0] = 1
	for degree := 1; degree <= 3; degree++ {
		for j := i + 3 - degree; j <= i+3; j++ {
			var next Cubic
			next.addRamp(b[j], t(j), t(j+degree)-t(j))
			next.addRamp(b[j+1], t(j+degree+1), t(j+1)-t(j+degree+1))
			b[j] = next
		}
	}
	return b[:n+3]
}

// addRamp adds quadratic·(u − root)/run to c. Where knots coincide the run is 0, and it adds nothing.
func (c *Cubic) addRamp(quadratic Cubic, root, run float64) {
	if run == 0 {
		return
	}
	for power := range 3 {
		c[power] -= quadratic[power] * root / run
		c[power+1] += quadratic[power] / run
	}
}

// reflector returns the reflection that takes x onto its first axis, with LINPACK's choice of sign.
func reflector(x []float64) func([]float64) {
	norm := math.Copysign(floats.Norm(x, 2), x[0])
	v := floats.ScaleTo(make([]float64, len(x)), 1/norm, x)
	v[0]++
	return func(y []float64) { floats.AddScaled(y, -floats.Dot(v, y)/v[0], v) }
}
