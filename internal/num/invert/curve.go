// Package invert finds where a fitted curve takes a value, and where its band holds that value.
//
// It knows a curve only by evaluating it, so it serves any model. A grid over the known
// range shows where the curve crosses the value, and each crossing is then narrowed to the
// last bit. Every tolerance is a share of that range or of the curve's height, so units do not matter.
package invert

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Point is the curve and its band at X. Y is NaN where the curve is undefined.
type Point struct{ X, Y, Low, High float64 }

func (p Point) defined() bool { return math.Abs(p.Y) <= math.MaxFloat64 }

// Function completes some points, given their X.
type Function func([]Point)

// Curve is a function, sampled over the range in which it is known. It serves one thread.
type Curve struct {
	f             Function
	low, high     float64
	width, height float64
	grid          []Point        // ascending, with every peak and trough that it has found
	beyond        map[int]*slope // by direction, once it is needed
	one           [1]Point
}

// slope is the curve beyond one end of its range.
type slope struct {
	points []Point // outwards, all defined
	end    float64 // where the curve ceases to be defined; it may be infinite
}

// The directions along x.
const down, up = -1, 1

// cells is the number of even steps over the range.
const cells = 512

// Sample returns the curve of a function over a range, or nil if it is nowhere defined there.
func Sample(f Function, low, high float64) *Curve {
	c := &Curve{f: f, low: low, high: high, width: cmp.Or(high-low, math.Abs(low), 1), beyond: map[int]*slope{}}
	xs := floats.Span(make([]float64, cells+1), low, high)
	xs[cells] = high
	// A range that spans decades, or reaches 0, may have all its detail in its first cell.
	const perDecade = 16
	for _, far := range []float64{low, high} {
		for _, x := range towardsZero(far, perDecade) {
			if low < x && x < high && math.Abs(x) < c.width/16 {
				xs = append(xs, x)
			}
		}
	}
	slices.Sort(xs)
	c.grid = c.evaluate(slices.Compact(xs))

	least, greatest := math.Inf(1), math.Inf(-1)
	for _, p := range c.grid {
		if p.defined() {
			least, greatest = min(least, p.Y), max(greatest, p.Y)
		}
	}
	if least > greatest {
		return nil
	}
	c.height = greatest - least
	c.addTurns()
	return c
}

// towardsZero returns values that fall from x by equal factors, through twenty decades, and then 0.
func towardsZero(x float64, perDecade int) (xs []float64) {
	const decades = 20
	factor := math.Pow(0.1, 1/float64(perDecade))
	for range decades * perDecade {
		x *= factor
		xs = append(xs, x)
	}
	return append(xs, 0)
}

func (c *Curve) evaluate(xs []float64) []Point {
	points := make([]Point, len(xs))
	for i, x := range xs {
		points[i].X = x
	}
	c.f(points)
	return points
}

func (c *Curve) at(x float64) Point {
	c.one[0].X = x
	c.f(c.one[:])
	return c.one[0]
}

// noise is the change in the curve that may be only rounding, even for a model in float32.
func (c *Curve) noise() float64 { return 1e-6 * c.height }

// addTurns adds the tip of each peak and trough to the grid, since a value just short of one may be crossed twice within a cell.
func (c *Curve) addTurns() {
	var tips []Point
	for i := 1; i < len(c.grid)-1; i++ {
		before, after := c.grid[i].Y-c.grid[i-1].Y, c.grid[i+1].Y-c.grid[i].Y
		turns := before > 0 && after <= 0 || before < 0 && after >= 0
		if turns && math.Abs(before-after) > 1e-12*c.height {
			tips = append(tips, c.tip(c.grid[i-1].X, c.grid[i+1].X, math.Copysign(1, before)))
		}
	}
	c.grid = append(c.grid, tips...)
	slices.SortStableFunc(c.grid, func(a, b Point) int { return cmp.Compare(a.X, b.X) })
	c.grid = slices.CompactFunc(c.grid, func(a, b Point) bool { return a.X == b.X })
}

// tip returns the point between two values of x at which sign·Y is greatest, by ever finer grids.
func (c *Curve) tip(from, to, sign float64) (best Point) {
	const rounds, steps = 7, 16
	for range rounds {
		points := c.evaluate(floats.Span(make([]float64, steps+1), from, to))
		k := steps / 2
		for i, p := range points {
			if sign*p.Y > sign*points[k].Y {
				k = i
			}
		}
		best = points[k]
		from, to = points[max(k-1, 0)].X, points[min(k+1, steps)].X
	}
	return best
}

// slope returns the curve beyond one end of its range.
func (c *Curve) slope(direction int) *slope {
	if c.beyond[direction] == nil {
		c.beyond[direction] = c.explore(direction)
	}
	return c.beyond[direction]
}

// explore follows the curve outwards in growing steps, for 10¹⁵ widths or until it is undefined.
func (c *Curve) explore(direction int) *slope {
	sign := float64(direction)
	last := c.grid[0]
	if direction == up {
		last = c.grid[len(c.grid)-1]
	}
	var xs []float64
	for distance := 1.0 / cells; distance < 1e15; distance *= min(1.1+distance/1000, 4) {
		xs = append(xs, last.X+sign*distance*c.width)
	}
	// A logarithm, a power or a pole has its detail on either side of 0.
	xs = slices.Concat(xs, towardsZero(last.X, 4), towardsZero(sign*c.width, 4))
	xs = slices.DeleteFunc(xs, func(x float64) bool { return sign*x <= sign*last.X })
	slices.SortFunc(xs, func(a, b float64) int { return cmp.Compare(sign*a, sign*b) })

	s := &slope{points: []Point{last}, end: math.Inf(direction)}
	for chunk := range slices.Chunk(slices.Compact(xs), 32) {
		for _, p := range c.evaluate(chunk) {
			if !p.defined() {
				c.approach(s, p.X)
				return s
			}
			s.points = append(s.points, p)
		}
	}
	return s
}

// approach takes a slope up to the edge of the curve's domain, given an x beyond that.
func (c *Curve) approach(s *slope, undefined float64) {
	last := s.points[len(s.points)-1]
	if math.Abs(undefined-c.low) > 1e6*c.width { // the curve has only overflowed
		return
	}
	for range 64 {
		p := c.at((last.X + undefined) / 2)
		if !p.defined() {
			undefined = p.X
			continue
		}
		last = p
		s.points = append(s.points, p)
	}
	s.end = last.X
	if undefined == 0 {
		s.end = 0
	}
}

// from yields the points that lie in some direction from x, nearest first.
func (c *Curve) from(x float64, direction int) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		visit := func(points []Point, order int) bool {
			for i := range points {
				if order == down {
					i = len(points) - 1 - i
				}
				if p := points[i]; float64(direction)*(p.X-x) > 0 && !yield(p) {
					return false
				}
			}
			return true
		}
		behind := x < c.low && direction == up || x > c.high && direction == down
		if behind && !visit(c.slope(-direction).points, down) {
			return
		}
		if visit(c.grid, direction) {
			visit(c.slope(direction).points, up)
		}
	}
}
