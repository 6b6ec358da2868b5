package chart

import "slices"

// insetLeading is the height of an inset's line, and insetMargin the clear space around it.
const insetLeading, insetMargin = 15.0, 5.0

// insetTable sets a panel's inset in as few rows as fit the room.
func (p *Panel) insetTable(room float64) table {
	widths := make([]float64, len(p.Inset))
	for i, line := range p.Inset {
		widths[i] = smallWidth(line)
	}
	return tabulate(widths, room, insetLeading)
}

// stripHeight returns the height that the insets of a row of panels need, above their axes.
func stripHeight(row []Panel, width float64) (height float64) {
	for i := range row {
		if row[i].Inset != nil {
			height = max(height, row[i].insetTable(width).size.y+insetMargin)
		}
	}
	return height
}

// placeInsetAbove centres the inset in a strip over the axes.
func (f *placed) placeInsetAbove() {
	f.inset = f.insetTable(f.cell.width())
	size := f.inset.size
	left := max(min(f.left+(f.width()-size.x)/2, f.cell.right-size.x), f.cell.left)
	f.insetBox = box{left, f.top - f.strip, left + size.x, f.top - f.strip + size.y}
}

// placeInsetWithin looks for a place that no mark touches: in the corners, and then along the sides. It reports whether it found one.
func (f *placed) placeInsetWithin() bool {
	if f.Inset == nil {
		return true
	}
	f.inset = f.insetTable(0)
	size := f.inset.size
	inner := f.grown(-insetMargin - 1)
	if f.Field != nil || size.x > inner.width() || size.y > inner.height() {
		return false
	}
	for _, down := range []float64{0, 1, 0.25, 0.75, 0.5} {
		for _, across := range []float64{0, 1} {
			corner := point{inner.left + across*(inner.width()-size.x), inner.top + down*(inner.height()-size.y)}
			f.insetBox = box{corner.x, corner.y, corner.x + size.x, corner.y + size.y}
			if f.untouched(f.insetBox.grown(insetMargin)) {
				return true
			}
		}
	}
	return false
}

func (f *placed) untouched(b box) bool {
	return !slices.ContainsFunc(f.Marks, func(m Mark) bool { return f.touches(&m, b) })
}

func (p *plane) touches(m *Mark, b box) bool {
	if m.Shape.Symbol() {
		return slices.ContainsFunc(p.points(m.X, m.Y), b.grown(m.Size).holds)
	}
	outline := *m
	if m.Shape == Band { // a band is as good as its many uprights
		outline.Shape = Bars
	}
	return slices.ContainsFunc(p.lines(&outline), func(line []point) bool { return b.clip(line) != nil })
}

func (f *placed) drawInset(c canvas) {
	if f.Inset == nil {
		return
	}
	c.fill([][]point{f.insetBox.grown(1).loop()}, paper.paint()) // over the grid
	for i, at := range f.inset.places {
		line := shorten(f.Inset[i], f.cell.width(), smallWidth)
		c.text(at.plus(f.insetBox.left, f.insetBox.top), line, lettering{size: smallType})
	}
}
