package chart

import (
	"fmt"
	"math"
	"slices"
)

// placed is a panel laid out: its plane, and the margins around that.
type placed struct {
	*Panel
	plane
	cell   box
	yTicks []tick
	// slant is the further depth that the names along x need, if they are too long to lie level.
	slant float64
	// strip is the height between the title and the axes, which is not 0 if the inset stands there.
	strip    float64
	inset    table
	insetBox box
}

const (
	tickLength = 4.0
	slantAngle = 40.0
	longestTag = 130.0
	rampWidth  = 12.0
)

func place(p *Panel, cell box, strip float64) placed {
	f := placed{Panel: p, plane: plane{box: cell}, cell: cell, strip: strip}
	f.x, f.y = p.spans()
	f.top += edge + strip
	f.bottom = f.bottom - 2*leading - edge
	if p.Title != "" {
		f.top += leading + 2
	}
	f.yTicks = f.y.ticks(int(f.height()/42) + 2)
	var widest, beside float64
	shortenTicks(f.yTicks, 0.52*cell.width(), smallWidth)
	for _, t := range f.yTicks {
		widest = max(widest, smallWidth(t.label))
	}
	f.left += widest + 2*tickLength
	if p.Y.Label != "" {
		f.left += leading + 2
	}
	for _, text := range f.tagTexts(p.tags()) {
		beside = max(beside, smallWidth(text)+12)
	}
	if p.Field != nil {
		for _, label := range p.Field.Labels {
			beside = max(beside, smallWidth(label)+rampWidth+leading+20)
		}
	}
	f.right -= max(beside, edge)
	if names := f.x.ticks(0); p.X.Names != nil && f.x.crowded(names, f.width(), 6, smallWidth) {
		for _, t := range f.slanted(names) {
			f.slant = max(f.slant, smallWidth(t.label)*math.Sin(slantAngle*math.Pi/180)-2)
		}
	}
	return f
}

// slanted returns the names along x, as short as they must be to stay in the cell.
func (f *placed) slanted(names []tick) []tick {
	const longest = 100.0
	names = slices.Clone(names)
	room := longest
	for _, t := range names {
		if own := (f.at(t.value, 1).x - f.cell.left) / math.Cos(slantAngle*math.Pi/180); smallWidth(t.label) > own {
			room = min(room, own)
		}
	}
	shortenTicks(names, room, smallWidth)
	return names
}

// tagTexts returns those of some marks, as short as the margin needs them.
func (f *placed) tagTexts(tagged []*Mark) []string {
	texts := make([]string, len(tagged))
	for i, m := range tagged {
		texts[i] = m.Tag
	}
	return shortenAll(texts, min(longestTag, f.cell.width()/4), smallWidth)
}

func (p *Panel) tags() (tagged []*Mark) {
	for i := range p.Marks {
		if p.Marks[i].Tag != "" {
			tagged = append(tagged, &p.Marks[i])
		}
	}
	return tagged
}

func (f *placed) draw(c canvas, figure *Figure) {
	f.drawAxes(c)
	f.drawTitles(c)
	f.drawInset(c)
	if f.Field != nil {
		f.drawField(c)
	}
	for i := range f.Marks {
		if m := &f.Marks[i]; m.Frame == 0 {
			f.drawMark(c, m)
		} else {
			c.frame(m.Frame, figure.shows(m.Frame), func() { f.drawMark(c, m) })
		}
	}
	f.drawLabels(c)
	f.drawTags(c)
}

// caption is a text that names a panel or an axis, in the size at which it fits.
type caption struct {
	text string
	size float64
}

// fit makes a text smaller, and then shorter, until it fits.
func fit(text string, room float64) caption {
	if normalWidth(text) <= room {
		return caption{legible(text), normalType}
	}
	return caption{shorten(text, room, smallWidth), smallType}
}

// middle returns where to centre the caption: as near a place as it can be, between two limits.
func (t caption) middle(place, from, to float64) float64 {
	half := textWidth(t.text) * t.size / 2
	return min(max(place, from+half), to-half)
}

func (f *placed) xLabel() caption { return fit(f.X.Label, f.cell.width()) }

// yLabel may stand beside the numbers along x too.
func (f *placed) yLabel() caption { return fit(f.Y.Label, f.height()+edge+leading) }

// drawTitles writes the panel's title and the labels of its axes.
func (f *placed) drawTitles(c canvas) {
	across := func(y float64, t caption) {
		x := t.middle((f.left+f.right)/2, f.cell.left, f.cell.right)
		c.text(point{x, y}, t.text, lettering{size: t.size, anchor: 0.5})
	}
	across(f.top-f.strip-leading/2-4, fit(f.Title, f.cell.width()))
	across(f.bottom+f.slant+1.85*leading, f.xLabel())
	f.drawUpright(c, f.cell.left+normalType/2, f.yLabel())
}

func (f *placed) drawUpright(c canvas, x float64, t caption) {
	y := t.middle((f.top+f.bottom)/2, f.top-edge/2, f.bottom+edge/2+leading)
	c.text(point{x, y}, t.text, lettering{size: t.size, anchor: 0.5, angle: 90})
}

// warnings says what the panel has no room for.
func (f *placed) warnings() (warnings []string) {
	lines := len(f.Y.Names) // of text, one above another
	if lines == 0 {
		lines = max(len(f.tags()), 3)
	}
	if f.height() < smallType*float64(lines) {
		return []string{"the figure is too low for all that it shows; make it higher, or leave its height to be chosen"}
	}
	for _, axis := range []struct{ label, shown string }{{f.X.Label, f.xLabel().text}, {f.Y.Label, f.yLabel().text}} {
		if axis.shown != legible(axis.label) {
			warnings = append(warnings, fmt.Sprintf("the label %q is shortened to fit its axis", axis.label))
		}
	}
	return warnings
}

func (f *placed) drawField(c canvas) {
	field := f.Field
	region := [][]point{f.loop()}
	step := f.height() / float64(len(field.Levels)+1)
	var lines [][]point
	for band := range len(field.Levels) + 1 {
		var higher [][]point
		key := box{f.right + 10, f.bottom - step*float64(band+1), f.right + 10 + rampWidth, f.bottom - step*float64(band)}
		if band < len(field.Levels) {
			higher = field.contour(field.Levels[band], &f.plane)
			c.text(point{key.right + 4, key.top}, field.Labels[band], lettering{size: smallType})
		}
		// Each band is painted over the last. A pale one adds only the opacity that it lacks.
		p := field.paint(band)
		c.fill([][]point{key.loop()}, p)
		if field.Pale && band > 0 {
			p.opacity = 1 - (1-p.opacity)/(1-field.paint(band-1).opacity)
		}
		c.fill(region, p)
		region = higher
		lines = append(lines, f.within(higher)...)
	}
	c.stroke(lines, paint{0xfefefe, 0.5}, 0.7, solid)
	f.drawUpright(c, f.cell.right-normalType/2, fit(field.Title, f.height()+edge+leading))
}
