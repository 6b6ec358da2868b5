package chart

import (
	"fmt"
	"image/color"
	"strings"
)

// Ink is a colour. The hues are Okabe and Ito's, which colour-blind readers can tell apart.
type Ink int

// The inks.
const (
	Black Ink = iota
	Grey
	Blue
	Vermilion
	Green
	Purple
	Orange
	Sky
	faint
	paper
)

// Hues is how many series can each have a hue of their own.
const Hues = int(faint - Blue)

// Hue returns the ink of a series.
func Hue(series int) Ink { return Blue + Ink(series%Hues) }

// inks holds each ink on white paper, on a dark screen, and as an ANSI colour.
var inks = [...]struct {
	light, dark rgb
	ansi        string
}{
	Black:     {0x1f2328, 0xe6e9ed, ""},
	Grey:      {0x636b74, 0xa2abb5, "2"},
	Blue:      {0x0072b2, 0x56b4e9, "38;5;32"},
	Vermilion: {0xd55e00, 0xff8a3d, "38;5;166"},
	Green:     {0x009e73, 0x2fc79b, "38;5;36"},
	Purple:    {0xcc79a7, 0xe29bc3, "38;5;175"},
	Orange:    {0xe69f00, 0xf0d442, "38;5;178"},
	Sky:       {0x56b4e9, 0xb5e0f7, "38;5;74"},
	faint:     {0xe7eaed, 0x363d46, "2"},
	paper:     {0xffffff, 0x14171b, ""},
}

// rgb is a colour as 0xRRGGBB.
type rgb uint32

func (c rgb) String() string { return fmt.Sprintf("#%06x", uint32(c)) }

// paint is a colour, and how much of what lies under it that it hides.
type paint struct {
	rgb
	opacity float64
}

func (i Ink) paint() paint { return paint{inks[i].light, 1} }

func (p paint) faded(opacity float64) paint { return paint{p.rgb, opacity} }

func (p paint) colour() color.NRGBA {
	return color.NRGBA{uint8(p.rgb >> 16), uint8(p.rgb >> 8), uint8(p.rgb), uint8(255*p.opacity + 0.5)}
}

// DarkCSS returns the rules that recolour the SVG figures within a dark page.
func DarkCSS() string {
	var css strings.Builder
	for _, ink := range inks {
		fmt.Fprintf(&css, `svg [fill="%[1]v"]{fill:%[2]v}svg [stroke="%[1]v"]{stroke:%[2]v}`, ink.light, ink.dark)
	}
	return css.String()
}

// viridis is even steps along the colour map of that name, whose lightness only rises.
var viridis = [...]rgb{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}

// shade returns the colour at a share of the way along the map.
func shade(share float64) paint {
	at := min(max(share, 0), 1) * float64(len(viridis)-1)
	i := min(int(at), len(viridis)-2)
	var mixed rgb
	for shift := 0; shift < 24; shift += 8 {
		from, to := float64(viridis[i]>>shift&0xff), float64(viridis[i+1]>>shift&0xff)
		mixed |= rgb(from+(to-from)*(at-float64(i))+0.5) << shift
	}
	return paint{mixed, 1}
}
