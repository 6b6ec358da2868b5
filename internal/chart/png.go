package chart

import (
	"image"
	"image/png"
	"io"
	"math"
	"slices"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/vector"
)

// PNG writes the figure with so many dots to a pixel. It returns warnings about text that it could not draw.
func (f *Figure) PNG(w io.Writer, size Size, scale float64) (warnings []string, err error) {
	s := f.layOut(size)
	c := &raster{image: image.NewRGBA(image.Rect(0, 0, int(s.width*scale), int(s.height*scale))), scale: scale}
	defer c.fonts.close()
	s.draw(c)
	return c.fonts.warnings, png.Encode(w, c.image)
}

type raster struct {
	image *image.RGBA
	scale float64
	fonts fontSet
	pen   vector.Rasterizer
}

// fill rasterises no more than the box around the loops, so a small shape is cheap.
func (c *raster) fill(loops [][]point, p paint) {
	var bounds image.Rectangle
	for _, loop := range loops {
		for _, at := range loop {
			x, y := int(math.Floor(at.x*c.scale)), int(math.Floor(at.y*c.scale))
			bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	if bounds = bounds.Intersect(c.image.Rect); bounds.Empty() {
		return
	}
	c.pen.Reset(bounds.Dx(), bounds.Dy())
	for _, loop := range loops {
		move := c.pen.MoveTo
		for _, at := range loop {
			move(float32(at.x*c.scale-float64(bounds.Min.X)), float32(at.y*c.scale-float64(bounds.Min.Y)))
			move = c.pen.LineTo
		}
		c.pen.ClosePath()
	}
	c.pen.Draw(c.image, bounds, image.NewUniform(p.colour()), image.Point{})
}

func circle(centre point, radius float64) []point {
	loop := make([]point, 12+4*int(radius))
	for i := range loop {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(loop)))
		loop[i] = centre.plus(radius*cos, radius*sin)
	}
	return loop
}

func (c *raster) discs(centres []point, radius, rim float64, p paint) {
	for _, at := range centres {
		loops := [][]point{circle(at, radius+rim/2)}
		if rim > 0 {
			loops = append(loops, circle(at, radius-rim/2))
			slices.Reverse(loops[1])
		}
		c.fill(loops, p)
	}
}

// stroke fills a rectangle for each segment, and a disc at each end and corner. All wind the same way, so they merge.
func (c *raster) stroke(lines [][]point, p paint, width float64, dashed bool) {
	if dashed {
		lines = dashes(lines)
	}
	var loops [][]point
	for _, line := range lines {
		var last point // the offset of the last segment's side
		for i := 1; i < len(line); i++ {
			from, to := line[i-1], line[i]
			length := from.distance(to)
			if length == 0 {
				continue
			}
			side := point{(to.y - from.y) / length * width / 2, (from.x - to.x) / length * width / 2}
			if side.distance(last) > width/8 {
				loops = append(loops, circle(from, width/2))
			} else {
				// At a slight bend, a wedge on each side closes the gap.
				loops = append(loops, clockwise(from, from.add(last), from.add(side)), clockwise(from, from.sub(last), from.sub(side)))
			}
			loops = append(loops, []point{from.add(side), to.add(side), to.sub(side), from.sub(side)})
			last = side
		}
		loops = append(loops, circle(line[len(line)-1], width/2))
	}
	c.fill(loops, p)
}

func clockwise(a, b, c point) []point {
	if (b.x-a.x)*(c.y-a.y) < (b.y-a.y)*(c.x-a.x) {
		return []point{a, c, b}
	}
	return []point{a, b, c}
}

// dash is the length of a dash, and of the gap after it.
const dash = 4.0

func dashes(lines [][]point) (pieces [][]point) {
	for _, line := range lines {
		piece := []point{line[0]}
		left := dash // of the current dash or gap
		drawn := true
		for _, to := range line[1:] {
			from := piece[len(piece)-1]
			for from.distance(to) > left {
				from = from.towards(to, left/from.distance(to))
				if drawn {
					pieces = append(pieces, append(piece, from))
				}
				piece = []point{from}
				left = dash
				drawn = !drawn
			}
			piece = append(piece, to)
			left -= from.distance(to)
		}
		if drawn {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

func (c *raster) text(at point, text string, style lettering) {
	var loops [][]point
	var width float64
	for _, r := range legible(text) {
		outline, advance := c.fonts.glyph(r, text)
		loops = appendOutline(loops, outline, width)
		width += advance
	}
	sin, cos := math.Sincos(style.angle * math.Pi / 180)
	for _, loop := range loops {
		for i, p := range loop {
			x, y := (p.x-style.anchor*width)*style.size, (p.y+baseline)*style.size
			loop[i] = at.plus(x*cos+y*sin, y*cos-x*sin)
		}
	}
	c.fill(loops, style.ink.paint())
}

// appendOutline flattens a glyph's Bézier curves by de Casteljau's method, in ems from an offset.
func appendOutline(loops [][]point, outline sfnt.Segments, offset float64) [][]point {
	const pieces = 6
	var pen point
	for _, segment := range outline {
		controls := [4]point{pen}
		for i, p := range segment.Args {
			controls[i+1] = point{offset + float64(p.X)/em, float64(p.Y) / em}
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

func (c *raster) frame(_ int, shown bool, draw func()) {
	if shown {
		draw()
	}
}
