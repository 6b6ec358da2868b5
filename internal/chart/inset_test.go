package chart

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAnInsetCoversNoPoint(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	within, above := 0, 0
	for range 200 {
		points := Mark{}
		for range 2 + random.IntN(40) {
			points.X, points.Y = append(points.X, random.Float64()), append(points.Y, random.Float64())
		}
		panel := Panel{Title: "Title", Marks: []Mark{points}, Inset: []string{"half = 4.51 ± 0.46", "hill = 0.941 ± 0.050", "top = 2.38 ± 0.11"}}
		f := (&Figure{Panels: []Panel{panel}}).layOut(Size{Width: 336}).panels[0]
		if slices.ContainsFunc(f.points(points.X, points.Y), f.insetBox.grown(3).holds) {
			t.Fatalf("the inset at %v covers a point", f.insetBox)
		}
		switch b := f.insetBox; {
		case f.holds(point{b.left, b.top}) && f.holds(point{b.right, b.bottom}):
			within++
		case b.bottom < f.top && b.top > f.cell.top+leading:
			above++
		default:
			t.Fatalf("the inset at %v is neither within %v nor between that and the title", b, f.box)
		}
	}
	if within == 0 || above == 0 {
		t.Errorf("%d insets were within the axes, and %d above", within, above)
	}
}

func TestWhatHasNoRoomIsWarnedOf(t *testing.T) {
	long := strings.Repeat("word ", 30)
	for want, f := range map[string]*Figure{
		"":                         {Panels: []Panel{{}}, Note: "One line."},
		"for the caption: " + long: {Panels: []Panel{{}}, Note: long},
		"is shortened":             {Panels: []Panel{{Y: Axis{Label: long}}}},
		"too low":                  {Panels: make([]Panel, 12)},
	} {
		if got := strings.Join(f.Warnings(Size{336, 300}), "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
