package chart

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"strconv"
)

// SVG returns the figure as an SVG image. It has no styles and no ids, so many can share a page.
func (f *Figure) SVG(size Size) []byte {
	s := f.layOut(size)
	width, height := s.pixels()
	c := &svg{}
	fmt.Fprintf(c, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]g" height="%[2]g" viewBox="0 0 %[1]g %[2]g" `+
		`role="img" aria-label="%s" `+
		`font-family="Helvetica, Arial, 'Liberation Sans', sans-serif" stroke-linecap="round" stroke-linejoin="round">`+"\n",
		width, height, html.EscapeString(legible(f.Description)))
	s.draw(c)
	c.WriteString("</svg>\n")
	return c.Bytes()
}

type svg struct{ bytes.Buffer }

func tenths(x float64) string { return strconv.FormatFloat(math.Round(10*x)/10, 'f', -1, 64) }

func (p paint) attributes(role string) string {
	if p.opacity == 1 {
		return fmt.Sprintf(`%s="%v"`, role, p.rgb)
	}
	return fmt.Sprintf(`%[1]s="%[2]v" %[1]s-opacity="%.2[3]g"`, role, p.rgb, p.opacity)
}

func (c *svg) path(lines [][]point, attributes string) {
	var data []byte
	for _, line := range lines {
		command := "M"
		last := point{}
		for i, p := range line {
			if i > 0 && i+1 < len(line) && (last.x == p.x && line[i+1].x == p.x || last.y == p.y && line[i+1].y == p.y) {
				continue // it lies on a level or upright run
			}
			data = append(data, command+tenths(p.x)+","+tenths(p.y)...)
			command = " "
			last = p
		}
	}
	if data != nil {
		fmt.Fprintf(c, "<path %s d=\"%s\"/>\n", attributes, data)
	}
}

func (c *svg) fill(loops [][]point, p paint) { c.path(loops, p.attributes("fill")) }

func (c *svg) stroke(lines [][]point, p paint, width, dash float64) {
	attributes := fmt.Sprintf(`fill="none" %s stroke-width="%s"`, p.attributes("stroke"), tenths(width))
	if dash > 0 {
		attributes += fmt.Sprintf(` stroke-dasharray="%s"`, tenths(dash))
	}
	c.path(lines, attributes)
}

func (c *svg) discs(centres []point, radius, rim float64, p paint) {
	if rim == 0 && len(centres) > crowd {
		c.stipple(centres, radius, p)
		return
	}
	attributes := p.attributes("fill")
	if rim > 0 {
		attributes = fmt.Sprintf(`fill="none" %s stroke-width="%s"`, p.attributes("stroke"), tenths(rim))
	}
	fmt.Fprintf(c, "<g %s>", attributes)
	for _, at := range centres {
		fmt.Fprintf(c, `<circle cx="%s" cy="%s" r="%s"/>`, tenths(at.x), tenths(at.y), tenths(radius))
	}
	c.WriteString("</g>\n")
}

// stipple draws discs as strokes of no length, in a third of the bytes. Within
// one path they would not darken each other, so they are dealt among several.
func (c *svg) stipple(centres []point, radius float64, p paint) {
	const layers = 16
	fmt.Fprintf(c, `<g %s stroke-width="%s">`, p.attributes("stroke"), tenths(2*radius))
	for layer := range layers {
		c.WriteString(`<path d="`)
		for i := layer; i < len(centres); i += layers {
			c.WriteString("M" + tenths(centres[i].x) + "," + tenths(centres[i].y) + "h.01")
		}
		c.WriteString(`"/>`)
	}
	c.WriteString("</g>\n")
}

func (c *svg) text(at point, text string, style lettering) {
	if text == "" {
		return
	}
	fill := style.ink.paint().attributes("fill")
	fmt.Fprintf(c, `<text x="%s" y="%s" font-size="%.4g" %s`, tenths(at.x), tenths(at.y+baseline*style.size), style.size, fill)
	switch style.anchor {
	case 0.5:
		c.WriteString(` text-anchor="middle"`)
	case 1:
		c.WriteString(` text-anchor="end"`)
	}
	if width := textWidth(text) * style.size; width > 4*style.size && measuredExactly(text) {
		// A viewer that lacks the font may take a wider one, which would run out of the figure.
		fmt.Fprintf(c, ` textLength="%s" lengthAdjust="spacingAndGlyphs"`, tenths(width))
	}
	if style.angle != 0 {
		fmt.Fprintf(c, ` transform="rotate(%g %s %s)"`, -style.angle, tenths(at.x), tenths(at.y))
	}
	fmt.Fprintf(c, ">%s</text>\n", html.EscapeString(legible(text)))
}

func (c *svg) frame(n int, shown bool, draw func()) {
	display := "none"
	if shown {
		display = "inline"
	}
	fmt.Fprintf(c, `<g data-frame="%d" display="%s">`, n, display)
	draw()
	c.WriteString("</g>\n")
}
