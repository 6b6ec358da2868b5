package chart

import (
	"cmp"
	"slices"
)

func (m *Mark) paint() paint { return m.Ink.paint().faded(cmp.Or(m.Opacity, 1)) }

func (f *placed) drawMark(c canvas, m *Mark) {
	switch {
	case m.Shades != nil:
		bands := make([][]point, len(f.Field.Levels)+1)
		for i, at := range f.points(m.X, m.Y) {
			if f.holds(at) {
				band := f.Field.band(m.Shades[i])
				bands[band] = append(bands[band], at)
			}
		}
		c.discs(slices.Concat(bands...), m.Size+0.6, 0, paint{0x101010, 0.7})
		for band, centres := range bands {
			c.discs(centres, m.Size, 0, f.Field.paint(band))
		}
	case m.Shape.Symbol():
		drawSymbols(c, m, slices.DeleteFunc(f.points(m.X, m.Y), func(at point) bool { return !f.holds(at) }))
	case m.Shape == Band:
		c.fill(f.band(m), m.paint())
	default:
		if (m.Shape == Dashes || m.Shape == Rule) && f.crowded() { // dashes would be lost among the points
			c.stroke(f.lines(m), paper.paint().faded(0.8), cmp.Or(m.Size, 1)+2, solid)
		}
		drawLines(c, m, f.lines(m))
	}
}

func (p *Panel) crowded() bool {
	return slices.ContainsFunc(p.Marks, func(m Mark) bool { return m.Shape.Symbol() && len(m.X) > crowd })
}

func drawLines(c canvas, m *Mark, lines [][]point) {
	width := 2.0
	if m.Shape == Rule {
		width = 1
	}
	dash := solid
	if m.Shape == Dashes || m.Shape == Rule {
		dash = dashed
	}
	c.stroke(lines, m.paint(), cmp.Or(m.Size, width), dash)
}

func drawSymbols(c canvas, m *Mark, centres []point) {
	r := cmp.Or(m.Size, 3.2)
	var parts [][]point
	switch m.Shape {
	case Crosses:
		r *= 0.85
		for _, at := range centres {
			parts = append(parts, []point{at.plus(-r, -r), at.plus(r, r)}, []point{at.plus(-r, r), at.plus(r, -r)})
		}
		c.stroke(parts, m.paint(), r/2.2, solid)
	case Diamonds:
		r *= 1.5
		for _, at := range centres {
			parts = append(parts, []point{at.plus(0, -r), at.plus(r, 0), at.plus(0, r), at.plus(-r, 0)})
		}
		c.fill(parts, m.paint())
	case UpArrows, RightArrows:
		along := point{0, -1.4 * r}
		if m.Shape == RightArrows {
			along = point{1.4 * r, 0}
		}
		for _, at := range centres {
			back := at.plus(-0.7*along.x, -0.7*along.y)
			parts = append(parts, []point{at.plus(along.x, along.y), back.plus(along.y, -along.x), back.plus(-along.y, along.x)})
		}
		c.fill(parts, m.paint())
	case Rings:
		c.discs(centres, r, min(r/2.4, 1.6), m.paint())
	default:
		c.discs(centres, r, 0, m.paint())
	}
}

// drawLabels puts each label beside its point, clear of the others.
func (f *placed) drawLabels(c canvas) {
	taken := []box{f.insetBox}
	for _, m := range f.Marks {
		for i := range m.Labels {
			at := f.at(m.X[i], m.Y[i])
			taken = append(taken, box{at.x - 3, at.y - 3, at.x + 3, at.y + 3})
		}
	}
	for _, m := range f.Marks {
		for i, label := range m.Labels {
			if room, found := f.roomBeside(f.at(m.X[i], m.Y[i]), smallWidth(label), taken); found {
				c.text(point{room.left, room.top + smallType/2}, label, lettering{size: smallType})
				taken = append(taken, room)
			}
		}
	}
}

// roomBeside returns a place for a label that is within the axes and not taken. It prefers one that no mark touches.
func (f *placed) roomBeside(at point, width float64, taken []box) (room box, found bool) {
	var free []box
	for _, start := range []point{at.plus(8, -8), at.plus(-8-width, -8), at.plus(8, 9), at.plus(-8-width, 9)} {
		room := box{start.x, start.y - smallType/2, start.x + width, start.y + smallType/2}
		if f.holds(point{room.left, room.top}) && f.holds(point{room.right, room.bottom}) && !slices.ContainsFunc(taken, room.meets) {
			free = append(free, room)
		}
	}
	if free == nil {
		return box{}, false
	}
	return free[max(slices.IndexFunc(free, f.untouched), 0)], true
}

// drawTags names lines in the margin, each as near to its end as its neighbours allow.
func (f *placed) drawTags(c canvas) {
	end := func(m *Mark) float64 { return min(max(f.at(1, m.Y[len(m.Y)-1]).y, f.top), f.bottom) }
	tagged := slices.DeleteFunc(f.tags(), func(m *Mark) bool { return !finite(end(m)) })
	slices.SortStableFunc(tagged, func(a, b *Mark) int { return cmp.Compare(end(a), end(b)) })
	const gap = smallType + 1
	// Tags are pushed down until they are apart, and then up until they are within the panel.
	ys := make([]float64, len(tagged))
	for i, m := range tagged {
		ys[i] = end(m)
		if i > 0 {
			ys[i] = max(ys[i], ys[i-1]+gap)
		}
	}
	limit := f.bottom
	texts := f.tagTexts(tagged)
	for i, m := range slices.Backward(tagged) {
		y := min(ys[i], limit)
		c.stroke([][]point{{{f.right - 0.03*f.width(), end(m)}, {f.right + 7, y}}}, m.Ink.paint(), 0.7, solid)
		c.text(point{f.right + 10, y}, texts[i], lettering{size: smallType})
		limit = y - gap
	}
}
