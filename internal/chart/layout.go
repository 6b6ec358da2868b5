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
	// stroke draws dashes of some length, with gaps as long, or else solid lines.
	stroke(lines [][]point, p paint, width, dash float64)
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

// solid and dashed are lengths of a dash.
const solid, dashed = 0.0, 4.0

// baseline is how far under the middle of a text its letters stand, as a share of its size.
const baseline = 0.35

// Sizes, in pixels.
const (
	smallType  = 12.0
	normalType = 13.5
	titleType  = 16.0
	leading    = 18.0
	edge       = 8.0
	gutter     = 18.0
)

func smallWidth(text string) float64  { return textWidth(text) * smallType }
func normalWidth(text string) float64 { return textWidth(text) * normalType }

// Size is the size of a figure, in CSS pixels. A height of 0 is chosen to suit.
type Size struct{ Width, Height int }

// A figure under columnWidth is for one column of a page, and is drawn smaller: its type is then 7.5 and 8.4 points.
const columnWidth, columnZoom = 360, 5.0 / 6

// sheet is a figure laid out. Its lengths are in pixels once they are multiplied by its zoom.
type sheet struct {
	*Figure
	width, height, zoom float64
	title               []string
	titleSize           float64
	keys                []Mark
	keyPlaces           []point
	notes               []string
	panels              []placed
}

// layOut puts the insets within their panels' axes if they all find room there, and otherwise above them.
func (f *Figure) layOut(size Size) *sheet {
	s := f.arrange(size, false)
	for i := range s.panels {
		if !s.panels[i].placeInsetWithin() {
			return f.arrange(size, true)
		}
	}
	return s
}

func (f *Figure) arrange(size Size, insetsAbove bool) *sheet {
	s := &sheet{Figure: f, zoom: 1}
	if size.Width < columnWidth {
		s.zoom = columnZoom
	}
	s.width = float64(size.Width) / s.zoom
	s.notes = wrap(f.Note, s.width-2*edge, smallWidth)
	if s.inColumn() && len(s.notes) > 1 { // a paragraph belongs in the caption
		s.notes = nil
	}
	top := s.placeKeys(s.placeTitle())
	foot := edge + leading*float64(len(s.notes))

	columns := f.columns(int(s.width / s.leastPanel()))
	rows := (len(f.Panels)-1)/columns + 1
	width := (s.width - 2*edge + gutter) / float64(columns)
	for row := range slices.Chunk(f.Panels, columns) {
		strip := 0.0 // the height of the insets above the axes
		if insetsAbove {
			strip = stripHeight(row, width-gutter)
		}
		rowsLeft := rows - len(s.panels)/columns
		height := (float64(size.Height)/s.zoom - foot - top) / float64(rowsLeft)
		if size.Height == 0 {
			height = f.rowHeight(row, width) + strip
		}
		start := len(s.panels)
		deepest := 0.0 // the most room that slanted names need under a panel of this row
		for i := range row {
			left := edge + float64(i)*width
			s.panels = append(s.panels, place(&row[i], box{left, top, left + width - gutter, top + height}, strip))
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
	for i := 0; insetsAbove && i < len(s.panels); i++ {
		s.panels[i].placeInsetAbove()
	}
	s.height = top + foot
	return s
}

func (s *sheet) inColumn() bool { return s.zoom == columnZoom }

func (s *sheet) pixels() (width, height float64) {
	return math.Round(s.width * s.zoom), math.Round(s.height * s.zoom)
}

// leastPanel returns the least width of a panel. Many plain ones go two abreast in a column, which would otherwise outgrow its page.
func (s *sheet) leastPanel() float64 {
	needsRoom := func(p Panel) bool {
		return p.X.Names != nil || p.Y.Names != nil || p.Field != nil || p.tags() != nil || normalWidth(p.Title) > 185
	}
	if s.inColumn() && len(s.Panels) > 3 && !slices.ContainsFunc(s.Panels, needsRoom) {
		return 195
	}
	if len(s.Panels) > 6 && s.width > 700 { // three abreast, they fit a printed page
		return 235
	}
	return 270
}

// rowHeight returns the height that suits a row of panels, with a line for each name and tag.
func (f *Figure) rowHeight(row []Panel, width float64) (height float64) {
	const margins = 70
	for _, p := range row {
		switch {
		case p.Y.Names != nil:
			height = max(height, margins+20*float64(len(p.Y.Names)))
			if p.Title != "" {
				height = max(height, margins+leading+smallType*float64(len(p.Y.Names)))
			}
		case len(f.Panels) == 1:
			height = min(max(0.66*width, 285), 400)
		default:
			height = max(height, min(max(0.66*width, 215), 400))
		}
		height = max(height, margins+13*float64(len(p.tags())))
	}
	return height
}

// placeTitle makes the title smaller before it breaks it into lines, and returns where it ends.
func (s *sheet) placeTitle() (bottom float64) {
	if s.Title == "" {
		return 0
	}
	room := s.width - 2*edge
	s.titleSize = min(max((room-1)/textWidth(s.Title), smallType), titleType)
	s.title = wrap(s.Title, room, func(text string) float64 { return textWidth(text) * s.titleSize })
	return leading*float64(len(s.title)) + edge/2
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
	width, height := s.pixels()
	c.fill([][]point{box{0, 0, width, height}.loop()}, paper.paint())
	c = zoomed{c, s.zoom}
	for i, line := range s.title {
		c.text(point{s.width / 2, edge + leading*(float64(i)+0.5)}, line, lettering{size: s.titleSize, anchor: 0.5})
	}
	s.drawKeys(c)
	for i := range s.panels {
		s.panels[i].draw(c, s.Figure)
	}
	for i, line := range s.notes {
		y := s.height - edge/2 - leading*(float64(len(s.notes)-i)-0.5)
		c.text(point{edge, y}, line, lettering{size: smallType, ink: Grey})
	}
}

// Warnings says what the figure has no room for, at a size.
func (f *Figure) Warnings(size Size) (warnings []string) {
	s := f.layOut(size)
	if f.Note != "" && s.notes == nil {
		warnings = append(warnings, "so narrow a figure leaves its note for the caption: "+f.Note)
	}
	for i := range s.panels {
		for _, warning := range s.panels[i].warnings() {
			if !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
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
