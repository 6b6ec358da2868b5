package chart

import (
	"math"
	"slices"
	"strings"
)

// canvas is what a figure is drawn on, in CSS pixels.
type canvas interface {
	// fill paints where the loops wind around a point.
	fill(loops [][]point, p paint)
	stroke(lines [][]point, p paint, width float64, dashed bool)
	// discs paints circles one by one, so that faint ones add up. With a rim, they are rings of that width.
	discs(centres []point, radius, rim float64, p paint)
	text(at point, text string, style lettering)
	// frame draws what belongs to one frame of the figure.
	frame(n int, shown bool, draw func())
}

// lettering is the style of a text, which is placed by the middle of its height.
type lettering struct {
	size   float64
	anchor float64 // the share of its width that lies before its place
	angle  float64 // in degrees, anticlockwise
	ink    Ink
}

// baseline is how far under the middle of a text its letters stand, as a share of its size.
const baseline = 0.35

// Sizes, in pixels.
const (
	smallType  = 12.0
	normalType = 13.5
	leading    = 18.0
	edge       = 8.0
	gutter     = 18.0
	keyWidth   = 22.0
	keyGap     = 16.0
	leastPanel = 270.0
)

func smallWidth(text string) float64  { return textWidth(text) * smallType }
func normalWidth(text string) float64 { return textWidth(text) * normalType }

// Size is the size of a figure, in CSS pixels. A height of 0 is chosen to suit.
type Size struct{ Width, Height int }

// sheet is a figure laid out.
type sheet struct {
	*Figure
	width, height float64
	keys          []Mark
	keyPlaces     []point
	notes         []string
	panels        []placed
}

func (f *Figure) layOut(size Size) *sheet {
	s := &sheet{Figure: f, width: float64(size.Width), keys: f.legend()}
	s.notes = wrap(f.Note, s.width-2*edge, smallWidth)
	top := s.placeKeys()
	foot := edge + leading*float64(len(s.notes))

	columns := f.columns(int(s.width / leastPanel))
	rows := (len(f.Panels)-1)/columns + 1
	width := (s.width - 2*edge + gutter) / float64(columns)
	for row := range slices.Chunk(f.Panels, columns) {
		rowsLeft := rows - len(s.panels)/columns
		height := (float64(size.Height) - foot - top) / float64(rowsLeft)
		if size.Height == 0 {
			height = f.rowHeight(row, width)
		}
		start := len(s.panels)
		deepest := 0.0 // the most room that slanted names need under a panel of this row
		for i := range row {
			left := edge + float64(i)*width
			s.panels = append(s.panels, place(&row[i], box{left, top, left + width - gutter, top + height}))
			deepest = max(deepest, s.panels[start+i].slant)
		}
		top += height
		if size.Height == 0 {
			top += deepest
			continue
		}
		for i := range row {
			s.panels[start+i].bottom -= min(deepest, height/3)
		}
	}
	s.align(columns)
	s.height = math.Round(top + foot)
	return s
}

// rowHeight returns the height that suits a row of panels, with a line for each name and tag.
func (f *Figure) rowHeight(row []Panel, width float64) (height float64) {
	const margins = 70
	for _, p := range row {
		switch {
		case p.Y.Names != nil:
			height = max(height, margins+20*float64(len(p.Y.Names)))
		case len(f.Panels) == 1:
			height = min(max(0.66*width, 285), 400)
		default:
			height = max(height, min(max(0.66*width, 215), 400))
		}
		height = max(height, margins+13*float64(len(p.tags())))
	}
	return height
}

// placeKeys flows the legend along the top, and returns where it ends.
func (s *sheet) placeKeys() (bottom float64) {
	at := point{edge, edge + leading/2}
	for i := range s.keys {
		s.keys[i].Legend = shorten(s.keys[i].Legend, s.width-2*edge-keyWidth, smallWidth)
		width := keyWidth + smallWidth(s.keys[i].Legend)
		if at.x > edge && at.x+width > s.width-edge {
			at = point{edge, at.y + leading}
		}
		s.keyPlaces = append(s.keyPlaces, at)
		at.x = at.x + width + keyGap
		bottom = at.y + leading/2
	}
	if len(s.keys) > 0 && bottom < 2*leading { // one line looks best over the middle
		for i := range s.keyPlaces {
			s.keyPlaces[i].x += (s.width - edge - at.x + keyGap) / 2
		}
	}
	return max(bottom, 2)
}

// align gives the panels of a column one left edge, apart from any that needs more for its names.
func (s *sheet) align(columns int) {
	for i := range s.panels {
		for k := i % columns; k < len(s.panels); k += columns {
			if s.panels[k].Y.Names == nil {
				s.panels[i].left = max(s.panels[i].left, s.panels[k].left)
			}
		}
	}
}

func (s *sheet) draw(c canvas) {
	c.fill([][]point{box{0, 0, s.width, s.height}.loop()}, paper.paint())
	for i, key := range s.keys {
		at := s.keyPlaces[i]
		drawKey(c, key, at)
		c.text(at.plus(keyWidth, 0), key.Legend, lettering{size: smallType})
	}
	for i := range s.panels {
		s.panels[i].draw(c, s.Figure)
	}
	for i, line := range s.notes {
		y := s.height - edge/2 - leading*(float64(len(s.notes)-i)-0.5)
		c.text(point{edge, y}, line, lettering{size: smallType, ink: Grey})
	}
}

func drawKey(c canvas, key Mark, at point) {
	from, to := at, at.plus(keyWidth-6, 0)
	switch {
	case key.Shape.symbol():
		key.Size = 3.2
		key.Opacity = max(key.paint().opacity, 0.7)
		drawSymbols(c, &key, []point{from.towards(to, 0.6)})
	case key.Shape == Band:
		c.fill([][]point{box{from.x, at.y - 5, to.x, at.y + 5}.loop()}, key.paint())
	case key.Shape == Bars:
		drawLines(c, &key, [][]point{{at.plus(10, -5), at.plus(10, 5)}})
	default:
		drawLines(c, &key, [][]point{{from, to}})
	}
}

// wrap breaks a paragraph into lines that fit.
func wrap(text string, room float64, width func(string) float64) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && width(lines[last]+" "+word) <= room {
			lines[last] += " " + word
		} else {
			lines = append(lines, shorten(word, room, width))
		}
	}
	return lines
}
