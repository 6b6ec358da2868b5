package chart

import (
	"math"
)

// placed is a panel laid out: its plane, and the margins around that.
type placed struct {
	*Panel
	plane
	cell   box
	yTicks []tick
	// slant is the further depth that the names along x need, if they are too long to lie level.
	slant float64
}

const (
	tickLength = 4.0
	slantAngle = 40.0
	longestTag = 130.0
	rampWidth  = 12.0
)

func place(p *Panel, cell box) placed {
	f := placed{Panel: p, plane: plane{box: cell}, cell: cell}
	f.x, f.y = p.spans()
	f.top += edge
	f.bottom = f.bottom - 2*leading - edge
	if p.Title != "" {
		f.top += leading + 2
	}
	f.yTicks = f.y.ticks(int(f.height()/42) + 2)
	var widest, beside float64
	for i, t := range f.yTicks {
		f.yTicks[i].label = shorten(t.label, 0.45*cell.width(), smallWidth)
		widest = max(widest, smallWidth(f.yTicks[i].label))
	}
	f.left += widest + 2*tickLength
	if p.Y.Label != "" {
		f.left += leading + 2
	}
	for _, m := range p.tags() {
		beside = max(beside, smallWidth(f.tag(m))+12)
	}
	if p.Field != nil {
		for _, label := range p.Field.Labels {
			beside = max(beside, smallWidth(label)+rampWidth+leading+20)
		}
	}
	f.right -= max(beside, edge)
	if names := f.x.ticks(0); p.X.Names != nil && f.x.crowded(names, f.width(), 6, smallWidth) {
		for _, t := range names {
			f.slant = max(f.slant, smallWidth(f.slanted(t))*math.Sin(slantAngle*math.Pi/180)-2)
		}
	}
	return f
}

// slanted returns a name as short as it must be to stay in the cell.
func (f *placed) slanted(t tick) string {
	room := (f.at(t.value, 1).x - f.cell.left) / math.Cos(slantAngle*math.Pi/180)
	return shorten(t.label, min(100, room), smallWidth)
}

func (f *placed) tag(m *Mark) string {
	return shorten(m.Tag, min(longestTag, f.cell.width()/4), smallWidth)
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

func (f *placed) drawAxes(c canvas) {
	var grid [][]point
	axes := [][]point{{{f.left, f.top}, {f.left, f.bottom}, {f.right, f.bottom}}}
	for _, t := range f.yTicks {
		at := point{f.left, f.at(1, t.value).y}
		grid = append(grid, []point{at, {f.right, at.y}})
		axes = append(axes, []point{at, at.plus(-tickLength, 0)})
		c.text(at.plus(-2*tickLength+1, 0), t.label, lettering{size: smallType, anchor: 1})
	}
	ticks := f.x.spacedTicks(int(f.width()/62)+2, f.width(), 12, smallWidth)
	every := 1
	if f.slant > 0 {
		every = int(math.Ceil(1.4 * smallType * float64(len(ticks)) / f.width()))
	}
	for i, t := range ticks {
		at := point{f.at(t.value, 1).x, f.bottom}
		axes = append(axes, []point{at, at.plus(0, tickLength)})
		if f.X.Names == nil {
			grid = append(grid, []point{at, {at.x, f.top}})
		}
		if f.slant == 0 {
			at.x = min(at.x, f.cell.right+edge/2-smallWidth(t.label)/2)
			c.text(at.plus(0, tickLength+10), t.label, lettering{size: smallType, anchor: 0.5})
		} else if i%every == 0 {
			c.text(at.plus(2, tickLength+6), f.slanted(t), lettering{size: smallType, anchor: 1, angle: slantAngle})
		}
	}
	if f.Field == nil {
		c.stroke(grid, faint.paint(), 1, false)
	}
	c.stroke(axes, Grey.paint(), 1, false)
}

// drawTitles writes the panel's title and the labels of its axes.
func (f *placed) drawTitles(c canvas) {
	centred := lettering{size: normalType, anchor: 0.5}
	middle := point{f.left, f.top}.towards(point{f.right, f.bottom}, 0.5)
	across := func(y float64, text string) {
		text = shorten(text, f.cell.width(), normalWidth)
		half := normalWidth(text) / 2
		x := min(max(middle.x, f.cell.left+half), f.cell.right-half)
		c.text(point{x, y}, text, centred)
	}
	across(f.top-leading/2-4, f.Title)
	across(f.bottom+f.slant+1.85*leading, f.X.Label)
	centred.angle = 90
	c.text(point{f.cell.left + normalType/2, middle.y}, shorten(f.Y.Label, f.height()+2*edge, normalWidth), centred)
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
	c.stroke(lines, paint{0xfefefe, 0.5}, 0.7, false)
	title := shorten(field.Title, f.height(), normalWidth)
	c.text(point{f.cell.right - normalType/2, (f.top + f.bottom) / 2}, title, lettering{size: normalType, anchor: 0.5, angle: 90})
}
