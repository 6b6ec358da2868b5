// Package chart draws figures as SVG, PNG and PDF, and in a terminal. It knows
// nothing of models.
//
// A [Figure] is plain data. One layout turns it into fills, strokes, discs and
// text, which is all that their three canvases draw. A terminal shares the
// scales and ticks, and has a layout of its own in character cells.
package chart

import "slices"

// Figure is panels under one legend.
type Figure struct {
	Title  string
	Panels []Panel
	// Note is small print under the panels.
	Note string
	// Description is what a screen reader says.
	Description string
	// Frame is the one frame that shows; see [Mark.Frame].
	Frame int
}

// Panel is marks on a pair of axes.
type Panel struct {
	Title string
	X, Y  Axis
	Field *Field // under the marks; may be nil
	Marks []Mark
	// Inset is a few short lines. They stand clear of the marks: within the axes if there is room, or else above them.
	Inset []string
}

// Add appends marks, leaving out those with nothing to draw.
func (p *Panel) Add(marks ...Mark) {
	for _, m := range marks {
		if len(m.X)+len(m.Y) > 0 {
			p.Marks = append(p.Marks, m)
		}
	}
}

// Shape says how a mark's coordinates are drawn.
type Shape int

// The shapes.
const (
	Dots Shape = iota
	Rings
	Crosses
	UpArrows
	RightArrows
	Diamonds
	Line      // broken wherever a coordinate is not finite
	Dashes    // a dashed Line
	Band      // the area between Y and To
	Bars      // upright, from Y to To
	ErrorBars // Bars with a cap at each end
	Spans     // level, from X to To
	Rule      // right across the panel, at each X, or else at each Y
)

// Symbol reports whether the shape is drawn once at each point.
func (s Shape) Symbol() bool { return s <= Diamonds }

// crowd is the number of points past which they are drawn more sparingly.
const crowd = 150

// Mark is a series of points, in the units of the axes.
type Mark struct {
	Shape    Shape
	Ink      Ink
	X, Y, To []float64
	// Size is a symbol's radius or a line's width, and Opacity is from 0 to 1. Each has a default.
	Size, Opacity float64
	// Shades, if set, colour each dot as the panel's field colours that value.
	Shades []float64

	// Legend names the mark. Brief, if set, takes its place in a narrow figure whose legend would not fit on one line.
	Legend, Brief string
	// Labels stand beside the points, where there is room. Tag stands in the margin, level with the last point.
	Labels []string
	Tag    string

	// Loose keeps a wild curve from flattening the rest: it stretches the y axis only so far, and is then cut off.
	Loose bool
	// Straight says that a line of two points is straight in the values, so that a log axis bends it.
	Straight bool
	// Frame, unless 0, shows the mark only in that frame of the figure. SVG holds them all, for a script to switch.
	Frame int
}

// legend returns the first mark with each legend.
func (f *Figure) legend() (keys []Mark) {
	for _, p := range f.Panels {
		for _, m := range p.Marks {
			if m.Legend != "" && !slices.ContainsFunc(keys, func(key Mark) bool { return key.Legend == m.Legend }) {
				keys = append(keys, m)
			}
		}
	}
	return keys
}

func (f *Figure) shows(frame int) bool { return frame == 0 || frame == f.Frame }

// columns returns how many panels go side by side, if so many would fit: as few as need no more rows.
func (f *Figure) columns(room int) int {
	n := len(f.Panels)
	rows := (n-1)/max(room, 1) + 1
	return (n-1)/rows + 1
}
