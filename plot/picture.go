package plot

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/base/atomicfile"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/read"
)

// Picture is a drawing, ready for any medium. [Draw] makes one; the zero value is empty, and writing it is an error.
type Picture struct {
	// Title and Caption are for the text around it. The caption says what to see.
	Title, Caption string
	figure         chart.Figure
	note           string
	warnings       []string
}

func newPicture(title, caption, note string, panels ...chart.Panel) *Picture {
	figure := chart.Figure{Panels: panels, Note: strings.TrimSpace(note), Description: title + ". " + caption}
	return &Picture{Title: title, Caption: caption, figure: figure}
}

// Note returns the small print under the picture. A file under 360 pixels wide, for one column
// of a page, holds it only if it fits on one line; otherwise it belongs in the figure's caption.
func (p *Picture) Note() string {
	if p.empty() {
		return ""
	}
	return p.note
}

// Wide reports whether the picture wants the width of a page, for its several panels or its long names.
func (p *Picture) Wide() bool {
	const longName = 24
	isLong := func(name string) bool { return utf8.RuneCountInString(name) > longName }
	return !p.empty() && (len(p.figure.Panels) > 1 || slices.ContainsFunc(p.figure.Panels[0].Y.Names, isLong))
}

// Warnings says what a file of some size leaves out of the picture.
func (p *Picture) Warnings(size Size) []string {
	pixels, err := p.chartSize(size)
	if err != nil {
		return nil
	}
	return slices.Concat(p.warnings, p.figure.Warnings(pixels))
}

func (p *Picture) empty() bool { return p == nil || len(p.figure.Panels) == 0 }

// Size is the size of a picture in CSS pixels, of which there are 96 to the inch. Whatever is 0 is chosen to suit.
type Size struct{ Width, Height int }

// Check returns an error if a picture cannot have the size.
func (s Size) Check() error {
	return cmp.Or(checkLength("--width", s.Width), checkLength("--height", s.Height))
}

func checkLength(option string, pixels int) error {
	const least, most = 200, 4000
	if pixels != 0 && (pixels < least || pixels > most) {
		return badOption(option, "must be from %d to %d pixels, but is %d", least, most, pixels)
	}
	return nil
}

// chartSize checks that the picture can be drawn at a size, and fills in the default width.
func (p *Picture) chartSize(size Size) (chart.Size, error) {
	if p.empty() {
		return chart.Size{}, read.Errorf(regress.ErrZeroValue, "the picture is empty; make one with plot.Draw")
	}
	width := 900
	switch len(p.figure.Panels) {
	case 1:
		width = 600
	case 2:
		width = 820
	}
	return chart.Size{Width: cmp.Or(size.Width, width), Height: size.Height}, size.Check()
}

// WriteSVG writes the picture as SVG.
func (p *Picture) WriteSVG(w io.Writer, size Size) error {
	pixels, err := p.chartSize(size)
	if err != nil {
		return err
	}
	_, err = w.Write(p.figure.SVG(pixels))
	return err
}

// WritePNG writes the picture as PNG, at 288 dots to the inch. Scripts other than
// Latin, Greek and Cyrillic come from the system's fonts; a warning names any that is missing.
func (p *Picture) WritePNG(w io.Writer, size Size) (warnings []string, err error) {
	const dotsPerPixel = 3
	pixels, err := p.chartSize(size)
	if err != nil {
		return nil, err
	}
	return p.figure.PNG(w, pixels, dotsPerPixel)
}

// WritePDF writes the picture as one page of its own size, in vectors, with its font embedded.
// Other scripts than WritePNG's three are drawn as outlines, with the same warnings.
func (p *Picture) WritePDF(w io.Writer, size Size) (warnings []string, err error) {
	pixels, err := p.chartSize(size)
	if err != nil {
		return nil, err
	}
	return p.figure.PDF(w, pixels)
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// CheckPath returns an error unless a path ends in .pdf, .svg or .png.
func CheckPath(path string) error {
	if !slices.Contains([]string{".pdf", ".svg", ".png"}, extension(path)) {
		return badOption("-o", "must end in .pdf, .svg or .png, but is %q; leave it out to draw in the terminal", path)
	}
	return nil
}

// Save writes the picture atomically, in the format that the path's extension names.
// Its warnings are those of the format, and of [Picture.Warnings].
func (p *Picture) Save(path string, size Size) (warnings []string, err error) {
	if err := CheckPath(path); err != nil {
		return nil, err
	}
	err = atomicfile.Write(path, func(w io.Writer) (err error) {
		switch extension(path) {
		case ".svg":
			err = p.WriteSVG(w, size)
		case ".png":
			warnings, err = p.WritePNG(w, size)
		default:
			warnings, err = p.WritePDF(w, size)
		}
		return err
	})
	return append(warnings, p.Warnings(size)...), err
}

// Terminal describes a window of character cells. The zero value is 80 by 24, without colour.
type Terminal struct {
	Columns, Rows int
	Colour        bool
}

// Text returns the picture in characters that fit a terminal. An empty picture has none.
func (p *Picture) Text(t Terminal) string {
	const narrowest, widest = 20, 132
	if p.empty() {
		return ""
	}
	columns := min(max(cmp.Or(t.Columns, 80), narrowest), widest)
	if len(p.figure.Panels) == 1 {
		columns = min(columns, 100)
	}
	return p.figure.Text(chart.Terminal{Columns: columns, Rows: cmp.Or(t.Rows, 24), Colour: t.Colour})
}
