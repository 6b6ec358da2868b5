package invert

import (
	"math"
	"slices"
)

// Roots appends, in order, each x within the range at which the curve is y. A flat stretch gives many.
func (c *Curve) Roots(dst []float64, y float64) []float64 { return c.rootsAmong(dst, c.grid, y) }

// RootsBeyond adds, in order, each x outside the range at which the curve is y. It follows
// each end only until it turns back, since a model's further branches have nothing to do with its data.
func (c *Curve) RootsBeyond(dst []float64, y float64) []float64 {
	for _, direction := range []int{down, up} {
		dst = c.rootsAmong(dst, c.untilTurn(c.slope(direction).points), y)
	}
	slices.Sort(dst)
	return slices.Compact(dst)
}

// untilTurn returns some points as far as the tip of their first peak or trough.
func (c *Curve) untilTurn(points []Point) []Point {
	var sign float64 // of the change so far
	furthest := 0
	for i, p := range points {
		if change := p.Y - points[0].Y; sign == 0 && math.Abs(change) > c.noise() {
			sign = math.Copysign(1, change)
		}
		gain := sign * (p.Y - points[furthest].Y)
		if gain < -c.noise() {
			tip := c.tip(points[furthest-1].X, points[furthest+1].X, sign)
			return append(slices.Clip(points[:furthest]), tip)
		}
		if gain >= 0 {
			furthest = i
		}
	}
	return points
}

// rootsAmong appends the roots that some consecutive points enclose.
func (c *Curve) rootsAmong(dst []float64, points []Point, y float64) []float64 {
	excess := func(p Point) float64 { return p.Y - y }
	blur := min(c.noise(), 1e-6*math.Abs(y)+1e-14*c.height)
	apart := true // the curve has left y since the last root
	for i, p := range points {
		root, found := p, p.Y == y
		if q := points[max(i-1, 0)]; q.Y < y && y < p.Y || p.Y < y && y < q.Y {
			root = c.narrow(q, p, excess, true)
			// A jump or a pole changes the sign too, but never comes near.
			found = math.Abs(root.Y-y) <= 10*c.noise()+1e-12*math.Abs(y)+1e-3*min(math.Abs(p.Y-y), math.Abs(q.Y-y))
		}
		switch last := len(dst) - 1; {
		case !found:
		case apart || math.Abs(root.X-dst[last]) > 1e-6*c.width:
			dst, apart = append(dst, root.X), false
		case math.Abs(root.X) < math.Abs(dst[last]): // one root, which rounding has blurred
			dst[last] = root.X
		}
		apart = apart || math.Abs(p.Y-y) > blur
	}
	return dst
}

// Span is the stretch of x, around a root, over which the band holds a value.
type Span struct {
	Low, High float64
	// Open says that an end is infinite, or is where the curve ceases to be defined.
	Open bool
	// Elsewhere says that the band holds the value in another part of the range too.
	Elsewhere bool
}

// Span inverts the band about a root for y. Its ends are NaN if there is no band there.
func (c *Curve) Span(root, y float64) Span {
	outside := func(p Point) float64 { return max(p.Low-y, y-p.High) }
	start := c.at(root)
	if math.IsNaN(outside(start)) {
		return Span{Low: math.NaN(), High: math.NaN()}
	}
	var s Span
	end := func(direction int) float64 {
		if outside(start) > 0 { // the band has no width, as for a perfect fit
			return root
		}
		last := start
		for p := range c.from(root, direction) {
			if outside(p) > 0 {
				return c.narrow(last, p, outside, false).X
			}
			if outside(p) <= 0 {
				last = p
			}
		}
		s.Open = true
		return c.slope(direction).end
	}
	s.Low, s.High = end(down), end(up)
	margin := 1e-6 * c.width
	s.Elsewhere = slices.ContainsFunc(c.grid, func(p Point) bool {
		return p.Low <= y && y <= p.High && (p.X < s.Low-margin || p.X > s.High+margin)
	})
	return s
}

// narrow returns the point at which g turns positive, between one where it is and one where it is not.
// Unless exact is set, it goes on past a zero, which may be part of a flat stretch.
//
// It is the Illinois method: the secant between the ends, halving the value at an end that stays. It bisects when that is slow.
func (c *Curve) narrow(a, b Point, g func(Point) float64, exact bool) Point {
	const mostSteps, leastShare = 300, 0x1p-30
	if g(a) > 0 {
		a, b = b, a
	}
	ga, gb := g(a), g(b)
	var moved int     // 1 if a moved last, and −1 if b did
	var width float64 // four steps ago
	slow := false
	for step := range mostSteps {
		share := min(max(ga/(ga-gb), leastShare), 1-leastShare)
		if step%4 == 0 {
			slow = step > 0 && math.Abs(b.X-a.X) > width/8
			width = math.Abs(b.X - a.X)
		}
		if slow {
			share = 0.5
		}
		x := a.X + share*(b.X-a.X)
		switch {
		case math.Nextafter(a.X, b.X) == b.X:
			return nearer(a, b, g)
		case math.IsNaN(x):
			x = (a.X + b.X) / 2
		case x == a.X:
			x = math.Nextafter(a.X, b.X)
		case x == b.X:
			x = math.Nextafter(b.X, a.X)
		}
		p := c.at(x)
		switch value := g(p); {
		case value == 0 && exact:
			return p
		case value <= 0:
			if moved == 1 {
				gb /= 2
			}
			a, ga = p, value
			moved = 1
		default:
			if moved == -1 {
				ga /= 2
			}
			b, gb = p, value
			moved = -1
		}
	}
	return nearer(a, b, g)
}

// nearer returns the point at which g is nearer 0.
func nearer(a, b Point, g func(Point) float64) Point {
	if math.Abs(g(b)) < math.Abs(g(a)) {
		return b
	}
	return a
}
