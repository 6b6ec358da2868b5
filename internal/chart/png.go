package chart

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"math"
	"slices"

	"golang.org/x/image/vector"
)

// PNG writes the figure with so many dots to a pixel. It returns warnings about text that it could not draw.
func (f *Figure) PNG(w io.Writer, size Size, scale float64) (warnings []string, err error) {
	s := f.layOut(size)
	width, height := s.pixels()
	c := &raster{image: image.NewRGBA(image.Rect(0, 0, int(width*scale), int(height*scale))), scale: scale, fonts: fontSet{format: "PNG"}}
	defer c.fonts.close()
	s.draw(c)
	var file bytes.Buffer
	if err := png.Encode(&file, c.image); err != nil {
		return nil, err
	}
	const header = 33 // the signature and the first chunk
	_, err = w.Write(slices.Insert(file.Bytes(), header, resolutionChunk(scale)...))
	return c.fonts.warnings, err
}

// resolutionChunk returns the pHYs chunk, by which a page gives the image its intended size. The encoder writes none.
func resolutionChunk(scale float64) []byte {
	const pixelsPerMetre, metres = 96 / 0.0254, 1
	dots := binary.BigEndian.AppendUint32(nil, uint32(math.Round(scale*pixelsPerMetre)))
	body := slices.Concat([]byte("pHYs"), dots, dots, []byte{metres})
	length := binary.BigEndian.AppendUint32(nil, uint32(len(body)-len("pHYs")))
	return binary.BigEndian.AppendUint32(append(length, body...), crc32.ChecksumIEEE(body))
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
func (c *raster) stroke(lines [][]point, p paint, width, dash float64) {
	if dash > 0 {
		lines = dashes(lines, dash)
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

func dashes(lines [][]point, dash float64) (pieces [][]point) {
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
	c.fill(c.fonts.outlines(at, text, style), style.ink.paint())
}

func (c *raster) frame(_ int, shown bool, draw func()) {
	if shown {
		draw()
	}
}
