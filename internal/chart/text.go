package chart

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/text/unicode/norm"

	"github.com/regress/regress/internal/base/words"
)

// legible returns text from the data with nothing in it that XML forbids or a terminal obeys, and its accents composed.
func legible(text string) string {
	return strings.Map(func(r rune) rune {
		if r == 0xfffe || r == 0xffff {
			return '\ufffd'
		}
		return r
	}, norm.NFC.String(words.Printable(text)))
}

// run is a stretch of text in one size, on one baseline. Both are in ems of the whole text.
type run struct {
	text       string
	size, rise float64
}

// The built-in font has only some of the raised and lowered characters, so all are made from the plain ones.
var (
	plainDigits  = []rune("0123456789+−")
	superscripts = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
	subscripts   = []rune("₀₁₂₃₄₅₆₇₈₉₊₋")
)

// runs splits a text where it is raised or lowered.
func runs(text string) (all []run) {
	const small = 0.72
	for _, r := range legible(text) {
		next := run{string(r), 1, 0}
		if i := slices.Index(superscripts, r); i >= 0 {
			next = run{string(plainDigits[i]), small, 0.33}
		} else if i := slices.Index(subscripts, r); i >= 0 {
			next = run{string(plainDigits[i]), small, -0.15}
		}
		if last := len(all) - 1; last >= 0 && all[last].rise == next.rise {
			all[last].text += next.text
		} else {
			all = append(all, next)
		}
	}
	return all
}

// width does not depend on the system's fonts, so nor does a layout.
func (r run) width() (ems float64) {
	var buffer sfnt.Buffer
	for _, letter := range r.text {
		if index, _ := builtIn().GlyphIndex(&buffer, letter); index != 0 {
			advance, _ := builtIn().GlyphAdvance(&buffer, index, em, font.HintingNone)
			ems += float64(advance) / em
		} else {
			ems += min(0.65*float64(uniseg.StringWidth(string(letter))), 1)
		}
	}
	return ems * r.size
}

// textWidth returns the width of a text in ems.
func textWidth(text string) (width float64) {
	for _, r := range runs(text) {
		width += r.width()
	}
	return width
}

// measuredExactly reports whether the built-in font has all of a text as it stands, so that its width is no guess.
func measuredExactly(text string) bool {
	var buffer sfnt.Buffer
	return !strings.ContainsFunc(legible(text), func(letter rune) bool {
		index, _ := builtIn().GlyphIndex(&buffer, letter)
		return index == 0
	})
}
