package chart

import "math"

// ruling is the lines of a panel's axes and of its grid.
type ruling struct{ axes, grid [][]point }

func (f *placed) drawAxes(c canvas) {
	r := &ruling{axes: f.corner()}
	f.ruleY(c, r)
	f.ruleX(c, r)
	if f.Field == nil {
		c.stroke(r.grid, faint.paint(), 1, solid)
	}
	c.stroke(r.axes, Grey.paint(), 1, solid)
}

// corner returns the two axes, with two slashes at any break.
func (f *placed) corner() [][]point {
	origin := point{f.left, f.bottom}
	top, end := point{f.left, f.top}, point{f.right, f.bottom}
	if !f.x.apart {
		return [][]point{{top, origin, end}}
	}
	gap := origin.towards(end, breakShare)
	before, after := gap.plus(-2, 0), gap.plus(2, 0)
	slash := func(at point) []point { return []point{at.plus(-1.5, 4), at.plus(1.5, -4)} }
	return [][]point{{top, origin, before}, slash(before), slash(after), {after, end}}
}

func (f *placed) ruleY(c canvas, r *ruling) {
	place := func(y float64) point { return point{f.left, f.at(1, y).y} }
	for _, t := range f.yTicks {
		at := place(t.value)
		r.grid = append(r.grid, []point{at, {f.right, at.y}})
		r.axes = append(r.axes, []point{at, at.plus(-tickLength, 0)})
		c.text(at.plus(-2*tickLength+1, 0), t.label, lettering{size: smallType, anchor: 1})
	}
	for _, y := range f.y.minorTicks(f.height()) {
		r.axes = append(r.axes, []point{place(y), place(y).plus(-tickLength/2, 0)})
	}
}

func (f *placed) ruleX(c canvas, r *ruling) {
	place := func(x float64) point { return point{f.at(x, 1).x, f.bottom} }
	ticks := f.x.spacedTicks(int(f.width()/62)+2, f.width(), 12, smallWidth)
	for _, t := range ticks {
		at := place(t.value)
		r.axes = append(r.axes, []point{at, at.plus(0, tickLength)})
		if f.X.Names == nil {
			r.grid = append(r.grid, []point{at, {at.x, f.top}})
		}
	}
	for _, x := range f.x.minorTicks(f.width()) {
		r.axes = append(r.axes, []point{place(x), place(x).plus(0, tickLength/2)})
	}
	if f.slant > 0 {
		f.drawSlanted(c, f.slanted(ticks))
	} else {
		f.drawLevel(c, ticks)
	}
}

// drawLevel writes the labels along x. It keeps them within the cell, and leaves out any that would then touch the last.
func (f *placed) drawLevel(c canvas, ticks []tick) {
	var last box
	for _, t := range ticks {
		half := smallWidth(t.label) / 2
		x := min(max(f.at(t.value, 1).x, f.cell.left+half), f.cell.right+edge/2-half)
		if room := (box{x - half, f.bottom, x + half, f.bottom + leading}); !room.grown(3).meets(last) {
			c.text(point{x, f.bottom + tickLength + 10}, t.label, lettering{size: smallType, anchor: 0.5})
			last = room
		}
	}
}

// drawSlanted writes the names along x, or one in every few.
func (f *placed) drawSlanted(c canvas, ticks []tick) {
	every := int(math.Ceil(1.5 * smallType * float64(len(ticks)) / f.width()))
	for i := 0; i < len(ticks); i += max(every, 1) {
		at := point{f.at(ticks[i].value, 1).x + 2, f.bottom + tickLength + 6}
		c.text(at, ticks[i].label, lettering{size: smallType, anchor: 1, angle: slantAngle})
	}
}
