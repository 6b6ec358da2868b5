package chart

import (
	"math"

	"golang.org/x/image/font/sfnt"
)

// outlines returns the loops that draw a text when they are filled.
func (s *fontSet) outlines(at point, text string, style lettering) (loops [][]point) {
	var width float64
	for _, r := range runs(text) {
		for _, letter := range r.text {
			outline, advance := s.glyph(letter, text)
			for _, loop := range flatten(outline) {
				for i, p := range loop {
					loop[i] = point{width + r.size*p.x, r.size*p.y - r.rise}
				}
				loops = append(loops, loop)
			}
			width += r.size * advance
		}
	}
	sin, cos := math.Sincos(style.angle * math.Pi / 180)
	for _, loop := range loops {
		for i, p := range loop {
			x, y := (p.x-style.anchor*width)*style.size, (p.y+baseline)*style.size
			loop[i] = at.plus(x*cos+y*sin, y*cos-x*sin)
		}
	}
	return loops
}

// flatten turns a glyph's Bézier curves into loops, in ems, by de Casteljau's method.
func flatten(outline sfnt.Segments) (loops [][]point) {
	const pieces = 6
	var pen point
	for _, segment := range outline {
		controls := [4]point{pen}
		for i, p := range segment.Args {
			controls[i+1] = point{float64(p.X) / em, float64(p.Y) / em}
		}
		if segment.Op == sfnt.SegmentOpMoveTo {
			pen = controls[1]
			loops = append(loops, []point{pen})
			continue
		}
		for k := range pieces {
			p := controls
			for degree := int(segment.Op); degree > 0; degree-- { // LineTo, QuadTo and CubeTo are 1, 2 and 3
				for i := range degree {
					p[i] = p[i].towards(p[i+1], float64(k+1)/pieces)
				}
			}
			pen = p[0]
			loops[len(loops)-1] = append(loops[len(loops)-1], pen)
		}
	}
	return loops
}
