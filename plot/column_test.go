package plot_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/regress/regress"
	"github.com/regress/regress/plot"
)

// column is the width of one column of a paper, 3.5 inches.
const column = 336

// page is the lettering of an SVG image, as a viewer would set it.
type page struct {
	Width  float64 `xml:"width,attr"`
	Height float64 `xml:"height,attr"`
	Texts  []text  `xml:"text"`
}

type text struct {
	Words     string  `xml:",chardata"`
	X         float64 `xml:"x,attr"`
	Y         float64 `xml:"y,attr"`
	Size      float64 `xml:"font-size,attr"`
	Fill      string  `xml:"fill,attr"`
	Anchor    string  `xml:"text-anchor,attr"`
	Transform string  `xml:"transform,attr"`
}

func pageOf(t *testing.T, p *plot.Picture, size plot.Size) (laidOut page) {
	t.Helper()
	var svg bytes.Buffer
	check(t, p.WriteSVG(&svg, size))
	check(t, xml.Unmarshal(svg.Bytes(), &laidOut))
	laidOut.Texts = slices.DeleteFunc(laidOut.Texts, func(x text) bool { return strings.TrimSpace(x.Words) == "" })
	return laidOut
}

const superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"

// corners returns those of the box around a text, from the tops of its capitals to the ends of its tails.
func (x text) corners(sans *sfnt.Font) []r2.Vec {
	const em = 2048
	width := 0.0
	for _, r := range x.Words {
		index, _ := sans.GlyphIndex(nil, r)
		advance, _ := sans.GlyphAdvance(nil, index, em, font.HintingNone)
		switch {
		case strings.ContainsRune(superscripts, r):
			advance = 2 * em / 5
		case index == 0:
			advance = em
		}
		width += x.Size * float64(advance) / em
	}
	left := x.X - width*map[string]float64{"middle": 0.5, "end": 1}[x.Anchor]
	corners := r2.NewBox(left, x.Y-0.73*x.Size, left+width, x.Y+0.2*x.Size).Vertices()
	var degrees float64
	var centre r2.Vec
	if _, err := fmt.Sscanf(x.Transform, "rotate(%g %g %g)", &degrees, &centre.X, &centre.Y); err == nil {
		for i, corner := range corners {
			corners[i] = r2.Rotate(corner, degrees*math.Pi/180, centre)
		}
	}
	return corners
}

// overlap reports whether no side of either rectangle has the other wholly beyond it.
func overlap(a, b []r2.Vec) bool {
	separates := func(a, b []r2.Vec) bool {
		for i, corner := range a {
			outwards := r2.Sub(corner, a[(i+1)%4])
			if !slices.ContainsFunc(b, func(p r2.Vec) bool { return r2.Dot(r2.Sub(p, corner), outwards) < 0 }) {
				return true
			}
		}
		return false
	}
	return !separates(a, b) && !separates(b, a)
}

// checkColumn holds a picture to a column's width: nothing wraps, overlaps or is cut off, and each axis keeps one notation.
func checkColumn(t *testing.T, p *plot.Picture) {
	t.Helper()
	sans, err := sfnt.Parse(liberationsansregular.TTF)
	check(t, err)
	laidOut := pageOf(t, p, plot.Size{Width: column})
	whole := r2.NewBox(0, 0, column, laidOut.Height)
	var boxes [][]r2.Vec
	for _, x := range laidOut.Texts {
		corners := x.corners(sans)
		if slices.ContainsFunc(corners, func(p r2.Vec) bool { return !whole.Contains(p) }) {
			t.Errorf("%s: %q runs off the figure", p.Title, x.Words)
		}
		if k := slices.IndexFunc(boxes, func(other []r2.Vec) bool { return overlap(corners, other) }); k >= 0 {
			t.Errorf("%s: %q overlaps %q", p.Title, x.Words, laidOut.Texts[k].Words)
		}
		if x.Size < 10 {
			t.Errorf("%s: %q is under 7.5 points", p.Title, x.Words)
		}
		if strings.Contains(x.Words, "…") && !longName.MatchString(x.Words) {
			t.Errorf("%s: %q is shortened", p.Title, x.Words)
		}
		boxes = append(boxes, corners)
	}
	if warnings := strings.Join(p.Warnings(plot.Size{Width: column}), "\n"); strings.Contains(warnings, "too low") {
		t.Errorf("%s chose its own height, but %s", p.Title, warnings)
	}
	checkNothingWraps(t, p, laidOut)
	checkNotation(t, p, laidOut)
}

// longName matches what is left of a name in the tests that is too long for any axis.
var longName = regexp.MustCompile(`town|^a .*…|^~`)

func checkNothingWraps(t *testing.T, p *plot.Picture, laidOut page) {
	t.Helper()
	const grey, mostInARow = "#636b74", 6
	smallPrint := slices.DeleteFunc(slices.Clone(laidOut.Texts), func(x text) bool { return x.Fill != grey })
	switch warnings := p.Warnings(plot.Size{Width: column}); {
	case len(smallPrint) > 1:
		t.Errorf("%s: the note takes %d lines", p.Title, len(smallPrint))
	case len(smallPrint) == 0 && p.Note() != "" && !strings.Contains(strings.Join(warnings, "\n"), p.Note()):
		t.Errorf("%s: the note is neither on the figure nor among the warnings %q", p.Title, warnings)
	}
	// The legend comes before the numbers of the first y axis. Only a long one is a table.
	top := laidOut.Texts[:max(slices.IndexFunc(laidOut.Texts, func(x text) bool { return x.Anchor == "end" }), 0)]
	legend := slices.DeleteFunc(slices.Clone(top), func(x text) bool { return x.Anchor != "" })
	if len(legend) <= mostInARow && slices.ContainsFunc(legend, func(x text) bool { return x.Y != legend[0].Y }) {
		t.Errorf("%s: the legend wraps: %v", p.Title, legend)
	}
}

var numeral = regexp.MustCompile(`^[−-]?[0-9][0-9.,e+×−` + superscripts + `-]*$`)

// checkNotation takes an axis to be numbers that follow each other in one row or one column.
func checkNotation(t *testing.T, p *plot.Picture, laidOut page) {
	t.Helper()
	var seen []string
	for i, x := range laidOut.Texts {
		if last := laidOut.Texts[max(i-1, 0)]; !numeral.MatchString(x.Words) || x.X != last.X && x.Y != last.Y {
			seen = nil
		}
		if !numeral.MatchString(x.Words) || x.Words == "0" {
			continue
		}
		seen = append(seen, x.Words)
		if strings.ContainsAny(x.Words, "e-") || slices.ContainsFunc(seen, func(other string) bool { return !sameNotation(x.Words, other) }) {
			t.Errorf("%s: an axis has %q", p.Title, seen)
		}
	}
}

var fourDigits = regexp.MustCompile(`^−?[0-9]{4}`)

func sameNotation(a, b string) bool {
	differ := func(signs string) bool { return strings.ContainsAny(a, signs) != strings.ContainsAny(b, signs) }
	ungrouped := fourDigits.MatchString(a) || fourDigits.MatchString(b)
	return !differ(superscripts) && !differ("×") && (!differ(",") || !ungrouped)
}

// Each kind is drawn with all the lettering that it can take, and on each log axis that it can have.
func TestStyledPicturesSuitAColumn(t *testing.T) {
	for _, spec := range []regress.Spec{
		{Formula: "y ~ poly(skewed, 3)", Sigma: "w"},
		{Formula: "tiny ~ huge + skewed + w"},
		{Formula: "y ~ skewed", By: []string{"w"}},
	} {
		subject := subjectOf(t, mixed(45), spec, nil)
		for _, kind := range subject.Kinds() {
			for _, style := range []plot.Style{{XScale: plot.Log}, {YScale: plot.Log}, {Bands: plot.BothBands}} {
				style.Title = "Binding of the second compound at 37 °C"
				style.Estimates = kind != plot.Coefficients
				picture, err := style.Draw(t.Context(), subject, kind)
				if _, refused := errors.AsType[*regress.OptionError](err); refused && kind != plot.Fit {
					continue
				}
				check(t, err)
				checkColumn(t, picture)
			}
		}
	}
}
