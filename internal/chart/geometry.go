package chart

import (
	"math"
	"slices"
)

// point is a place on a canvas, whose y runs down.
type point struct{ x, y float64 }

func (p point) plus(x, y float64) point { return point{p.x + x, p.y + y} }
func (p point) add(q point) point       { return point{p.x + q.x, p.y + q.y} }
func (p point) sub(q point) point       { return point{p.x - q.x, p.y - q.y} }

func (p point) times(factor float64) point { return point{factor * p.x, factor * p.y} }

func (p point) towards(q point, share float64) point {
	return point{p.x + share*(q.x-p.x), p.y + share*(q.y-p.y)}
}

func (p point) distance(q point) float64 { return math.Hypot(q.x-p.x, q.y-p.y) }

func (p point) finite() bool { return finite(p.x) && finite(p.y) }

type box struct{ left, top, right, bottom float64 }

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.bottom - b.top }

func (b box) holds(p point) bool {
	return b.left <= p.x && p.x <= b.right && b.top <= p.y && p.y <= b.bottom
}

func (b box) meets(o box) bool {
	return b.left < o.right && o.left < b.right && b.top < o.bottom && o.top < b.bottom
}

func (b box) grown(margin float64) box {
	return box{b.left - margin, b.top - margin, b.right + margin, b.bottom + margin}
}

func (b box) loop() []point {
	return []point{{b.left, b.top}, {b.right, b.top}, {b.right, b.bottom}, {b.left, b.bottom}}
}

// clip returns the runs of a line that lie in the box, by the method of Liang and Barsky.
func (b box) clip(line []point) (runs [][]point) {
	joined := false
	for i := 1; i < len(line); i++ {
		p, q := line[i-1], line[i]
		enter, leave := 0.0, 1.0
		// For each side: how fast the segment moves outwards, and how far inside it starts.
		sides := [...]struct{ speed, room float64 }{
			{p.x - q.x, p.x - b.left}, {q.x - p.x, b.right - p.x},
			{p.y - q.y, p.y - b.top}, {q.y - p.y, b.bottom - p.y},
		}
		for _, side := range sides {
			switch {
			case side.speed < 0:
				enter = max(enter, side.room/side.speed)
			case side.speed > 0:
				leave = min(leave, side.room/side.speed)
			case side.room < 0:
				leave = -1
			}
		}
		if enter > leave || !p.finite() || !q.finite() {
			joined = false
			continue
		}
		if !joined {
			runs = append(runs, []point{p.towards(q, enter)})
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], p.towards(q, leave))
		joined = leave == 1
	}
	return runs
}

// plane places a panel's values in a box.
type plane struct {
	box
	x, y span
}

func (p *plane) at(x, y float64) point {
	// A far point is brought within a million panels: its line keeps nearly the same slope, and clipping loses no digits.
	near := func(share float64) float64 { return min(max(share, -1e6), 1e6) }
	return point{p.left + near(p.x.share(x))*p.width(), p.bottom - near(p.y.share(y))*p.height()}
}

func (p *plane) points(xs, ys []float64) []point {
	points := make([]point, len(xs))
	for i := range points {
		points[i] = p.at(xs[i], ys[i])
	}
	return points
}

// lines returns the strokes of a mark that is neither a symbol nor a band.
func (p *plane) lines(m *Mark) (lines [][]point) {
	add := func(line ...point) { lines = append(lines, p.clip(line)...) }
	switch m.Shape {
	case Rule:
		for _, x := range m.X {
			add(point{p.at(x, 1).x, p.top}, point{p.at(x, 1).x, p.bottom})
		}
		for _, y := range m.Y {
			add(point{p.left, p.at(1, y).y}, point{p.right, p.at(1, y).y})
		}
	case Bars:
		for i, x := range m.X {
			add(p.at(x, m.Y[i]), p.at(x, m.To[i]))
		}
	case ErrorBars:
		for i, x := range m.X {
			from, to := p.at(x, m.Y[i]), p.at(x, m.To[i])
			add(from, to)
			add(capAt(from)...)
			add(capAt(to)...)
		}
	case Spans:
		for i, y := range m.Y {
			add(p.at(m.X[i], y), p.at(m.To[i], y))
		}
	default:
		for _, piece := range p.curve(m.X, m.Y, m.Straight) {
			add(piece...)
		}
	}
	return lines
}

func capAt(end point) []point { return []point{end.plus(-2.5, 0), end.plus(2.5, 0)} }

// curve places a line. Its value at a 0 that stands apart is a short level piece, since the axis has nothing between.
func (p *plane) curve(xs, ys []float64, straight bool) (pieces [][]point) {
	if straight && (p.x.Scale == Log || p.y.Scale == Log) {
		xs, ys = p.subdivided(xs, ys)
	}
	if p.x.apart && len(xs) > 0 && xs[0] == 0 {
		at := p.at(0, ys[0])
		reach := zeroShare * p.width() * 0.8
		pieces = append(pieces, []point{at.plus(-reach, 0), at.plus(reach, 0)})
		xs, ys = xs[1:], ys[1:]
	}
	return append(pieces, p.points(xs, ys))
}

// subdivided returns points of a straight line, evenly spaced across the x axis, as far as the line reaches.
func (p *plane) subdivided(xs, ys []float64) (finerX, finerY []float64) {
	const pieces = 200
	for i := range pieces + 1 {
		x := p.x.low + (p.x.high-p.x.low)*float64(i)/pieces
		if p.x.Scale == Log {
			x = math.Pow(10, x)
		}
		if xs[0] <= x && x <= xs[1] {
			finerX = append(finerX, x)
			finerY = append(finerY, ys[0]+(x-xs[0])*(ys[1]-ys[0])/(xs[1]-xs[0]))
		}
	}
	return finerX, finerY
}

// band returns the outline of a band, held within the box.
func (p *plane) band(m *Mark) (loops [][]point) {
	held := func(at point) point { return point{at.x, min(max(at.y, p.top), p.bottom)} }
	highs := p.curve(m.X, m.To, false)
	for piece, lows := range p.curve(m.X, m.Y, false) {
		var out, back []point
		for i, low := range lows {
			if high := highs[piece][i]; low.finite() && high.finite() && p.left <= low.x && low.x <= p.right {
				out = append(out, held(low))
				back = append(back, held(high))
			}
		}
		slices.Reverse(back)
		loops = append(loops, append(out, back...))
	}
	return loops
}
