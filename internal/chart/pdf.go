package chart

import (
	"io"
	"slices"
	"strings"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/sfnt"
)

// pointsPerPixel is 72 to the inch over 96.
const pointsPerPixel = 0.75

// PDF writes the figure as one page of its own size. It returns warnings about text that it could not draw.
func (f *Figure) PDF(w io.Writer, size Size) (warnings []string, err error) {
	s := f.layOut(size)
	page := newPDF(s.pixels())
	defer page.fonts.close()
	page.file.SetSubject(strings.Map(withinUTF16, legible(f.Description)), true)
	s.draw(zoomed{page, pointsPerPixel})
	return page.fonts.warnings, page.file.Output(w)
}

// withinUTF16 drops a character that takes two units of UTF-16, which fpdf cannot write.
func withinUTF16(r rune) rune {
	if r > 0xffff {
		return -1
	}
	return r
}

// pdf is a canvas whose unit is the point.
type pdf struct {
	file  *fpdf.Fpdf
	fonts fontSet
}

func newPDF(width, height float64) *pdf {
	file := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width * pointsPerPixel, Ht: height * pointsPerPixel}})
	// With a fixed date and order, the same figure is the same bytes.
	file.SetCreationDate(time.Unix(0, 0).UTC())
	file.SetModificationDate(time.Unix(0, 0).UTC())
	file.SetCatalogSort(true)
	// fpdf writes into the font that it is given as it cuts out the glyphs in use.
	file.AddUTF8FontFromBytes("LiberationSans", "", slices.Clone(liberationsansregular.TTF))
	file.SetFont("LiberationSans", "", smallType)
	file.AddPage()
	file.SetLineCapStyle("round")
	file.SetLineJoinStyle("round")
	return &pdf{file: file, fonts: fontSet{format: "PDF"}}
}

// use takes up a paint, for whatever is drawn next.
func (c *pdf) use(p paint) {
	colour := p.colour()
	for _, set := range []func(r, g, b int){c.file.SetFillColor, c.file.SetDrawColor, c.file.SetTextColor} {
		set(int(colour.R), int(colour.G), int(colour.B))
	}
	if opacity, _ := c.file.GetAlpha(); opacity != p.opacity {
		c.file.SetAlpha(p.opacity, "Normal")
	}
}

// path fills or strokes some lines, as fpdf's style says.
func (c *pdf) path(lines [][]point, style string) {
	if !slices.ContainsFunc(lines, func(line []point) bool { return len(line) > 0 }) {
		return
	}
	for _, line := range lines {
		move := c.file.MoveTo
		for _, at := range line {
			move(at.x, at.y)
			move = c.file.LineTo
		}
	}
	c.file.DrawPath(style)
}

func (c *pdf) fill(loops [][]point, p paint) {
	c.use(p)
	c.path(loops, "F")
}

func (c *pdf) stroke(lines [][]point, p paint, width, dash float64) {
	c.use(p)
	c.file.SetLineWidth(width)
	if dash > 0 {
		c.file.SetDashPattern([]float64{dash}, 0)
		defer c.file.SetDashPattern(nil, 0)
	}
	c.path(lines, "D")
}

func (c *pdf) discs(centres []point, radius, rim float64, p paint) {
	c.use(p)
	if rim == 0 && len(centres) > crowd { // strokes of no length take a tenth of the bytes
		c.file.SetLineWidth(2 * radius)
		for _, at := range centres {
			c.file.Line(at.x, at.y, at.x+0.01, at.y)
		}
		return
	}
	style := "F"
	if rim > 0 {
		style = "D"
		c.file.SetLineWidth(rim)
	}
	for _, at := range centres {
		c.file.Circle(at.x, at.y, radius, style)
	}
}

// text is set in the embedded font, where it can be searched and edited. If that lacks a letter, it is drawn as outlines.
func (c *pdf) text(at point, text string, style lettering) {
	parts := runs(text)
	if slices.ContainsFunc(parts, needsOtherFont) {
		c.fill(c.fonts.outlines(at, text, style), style.ink.paint())
		return
	}
	c.use(style.ink.paint())
	if style.angle != 0 {
		c.file.TransformBegin()
		defer c.file.TransformEnd()
		c.file.TransformRotate(style.angle, at.x, at.y)
	}
	x := at.x - style.anchor*textWidth(text)*style.size
	for _, r := range parts {
		c.file.SetFontSize(r.size * style.size)
		c.file.Text(x, at.y+(baseline-r.rise)*style.size, r.text)
		x += r.width() * style.size
	}
}

func needsOtherFont(r run) bool {
	var buffer sfnt.Buffer
	return strings.ContainsFunc(r.text, func(letter rune) bool {
		index, _ := builtIn().GlyphIndex(&buffer, letter)
		return index == 0
	})
}

func (c *pdf) frame(_ int, shown bool, draw func()) {
	if shown {
		draw()
	}
}
