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
	case Spans:
		for i, y := range m.Y {
			add(p.at(m.X[i], y), p.at(m.To[i], y))
		}
	default:
		add(p.points(m.X, m.Y)...)
	}
	return lines
}

// band returns the outline of a band, held within the box.
func (p *plane) band(m *Mark) []point {
	var out, back []point
	for i, x := range m.X {
		if from, to := p.at(x, m.Y[i]), p.at(x, m.To[i]); from.finite() && to.finite() {
			from.y = min(max(from.y, p.top), p.bottom)
			to.y = min(max(to.y, p.top), p.bottom)
			out = append(out, from)
			back = append(back, to)
		}
	}
	slices.Reverse(back)
	return append(out, back...)
}
