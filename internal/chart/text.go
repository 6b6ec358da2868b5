package chart

import (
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

// textWidth returns the width of a text in ems. It does not depend on the system's fonts, so nor does a layout.
func textWidth(text string) (width float64) {
	var buffer sfnt.Buffer
	for _, r := range legible(text) {
		if index, _ := builtIn().GlyphIndex(&buffer, r); index != 0 {
			advance, _ := builtIn().GlyphAdvance(&buffer, index, em, font.HintingNone)
			width += float64(advance) / em
		} else {
			width += min(0.65*float64(uniseg.StringWidth(string(r))), 1)
		}
	}
	return width
}

// shorten takes the middle out of a text that is too wide, since names often differ only at their ends.
func shorten(text string, room float64, width func(string) float64) string {
	if text = legible(text); width(text) <= room {
		return text
	}
	var letters []string
	for g := uniseg.NewGraphemes(text); g.Next(); {
		letters = append(letters, g.Str())
	}
	fitting := ""
	for kept := range letters {
		longer := strings.Join(letters[:kept-kept/3], "") + "…" + strings.Join(letters[len(letters)-kept/3:], "")
		if width(longer) > room {
			break
		}
		fitting = longer
	}
	return fitting
}
