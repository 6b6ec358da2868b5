package plot

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/base/atomicfile"
	"github.com/regress/regress/internal/chart"
)

// Picture is a drawing, ready for any medium.
type Picture struct {
	// Title and Caption are for the text around it. The caption says what to see.
	Title, Caption string
	figure         chart.Figure
}

func newPicture(title, caption, note string, panels ...chart.Panel) *Picture {
	return &Picture{title, caption, chart.Figure{Panels: panels, Note: strings.TrimSpace(note), Description: title + ". " + caption}}
}

// Panels returns the number of pairs of axes in the picture.
func (p *Picture) Panels() int { return len(p.figure.Panels) }

// Size is the size of a picture in CSS pixels, of which there are 96 to the inch. Whatever is 0 is chosen to suit.
type Size struct{ Width, Height int }

// Check returns an error if a picture cannot have the size.
func (s Size) Check() error {
	const least, most = 200, 4000
	for i, length := range []int{s.Width, s.Height} {
		if length != 0 && (length < least || length > most) {
			return &regress.OptionError{Option: [...]string{"--width", "--height"}[i], Problem: fmt.Sprintf("must be from %d to %d pixels, but is %d", least, most, length)}
		}
	}
	return nil
}

func (p *Picture) size(s Size) chart.Size {
	return chart.Size{Width: cmp.Or(s.Width, [...]int{1: 600, 2: 820, 3: 900}[min(p.Panels(), 3)]), Height: s.Height}
}

// WriteSVG writes the picture as SVG.
func (p *Picture) WriteSVG(w io.Writer, size Size) error {
	if err := size.Check(); err != nil {
		return err
	}
	_, err := w.Write(p.figure.SVG(p.size(size)))
	return err
}

// WritePNG writes the picture as PNG, at 288 dots to the inch. Scripts other than
// Latin, Greek and Cyrillic come from the system's fonts; a warning names any that is missing.
func (p *Picture) WritePNG(w io.Writer, size Size) (warnings []string, err error) {
	if err := size.Check(); err != nil {
		return nil, err
	}
	return p.figure.PNG(w, p.size(size), 3)
}

// CheckPath returns an error unless a path ends in .svg or .png.
func CheckPath(path string) error {
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".svg" && extension != ".png" {
		return &regress.OptionError{Option: "-o", Problem: fmt.Sprintf("must end in .svg or .png, but is %q; leave it out to draw in the terminal", path)}
	}
	return nil
}

// Save writes the picture atomically, in the format that the path's extension names.
func (p *Picture) Save(path string, size Size) (warnings []string, err error) {
	if err := CheckPath(path); err != nil {
		return nil, err
	}
	err = atomicfile.Write(path, func(w io.Writer) (err error) {
		if strings.EqualFold(filepath.Ext(path), ".svg") {
			return p.WriteSVG(w, size)
		}
		warnings, err = p.WritePNG(w, size)
		return err
	})
	return warnings, err
}

// DarkCSS returns the rules that recolour SVG pictures within a dark page.
func DarkCSS() string { return chart.DarkCSS() }

// Terminal describes a window of character cells. The zero value is 80 by 24, without colour.
type Terminal struct {
	Columns, Rows int
	Colour        bool
}

// Text returns the picture in characters that fit a terminal.
func (p *Picture) Text(t Terminal) string {
	const narrowest, widest = 20, 132
	columns := min(max(cmp.Or(t.Columns, 80), narrowest), widest)
	if p.Panels() == 1 {
		columns = min(columns, 100)
	}
	return p.figure.Text(chart.Terminal{Columns: columns, Rows: cmp.Or(t.Rows, 24), Colour: t.Colour})
}
