package chart

import (
	"math"
	"testing"
)

func TestAFieldFillsALogAxis(t *testing.T) {
	panel := Panel{Y: Axis{Scale: Log}, Field: &Field{X: []float64{0, 1}, Y: []float64{0.1, 1000}}}
	if _, y := panel.spans(); math.Abs(y.share(10)-0.5) > 1e-12 {
		t.Errorf("10 lies %v of the way from 0.1 to 1000", y.share(10))
	}
}

func TestZeroStandsApartOnALogAxis(t *testing.T) {
	doses := []float64{0, 0.01, 1, 100}
	panel := Panel{X: Axis{Scale: Log}, Marks: []Mark{{Shape: Line, X: doses, Y: []float64{1, 2, 3, 4}}}}
	f := (&Figure{Panels: []Panel{panel}}).layOut(Size{Width: 600}).panels[0]
	pieces := f.lines(&panel.Marks[0])
	if len(pieces) != 2 {
		t.Fatalf("the line has %d pieces, want one on each side of the break", len(pieces))
	}
	gap := f.left + breakShare*f.width()
	if control := pieces[0]; control[0].y != control[1].y || control[0].x < f.left || control[1].x > gap {
		t.Errorf("the piece at 0 is %v, and the break is at %v", control, gap)
	}
	if rest := pieces[1]; rest[0].x < gap || math.Abs(rest[0].x+rest[2].x-2*rest[1].x) > 1e-9 {
		t.Errorf("the doses lie at %v, and the break is at %v", rest, gap)
	}
}

func TestALogAxisBendsAStraightLine(t *testing.T) {
	line := Mark{Shape: Line, X: []float64{1, 100}, Y: []float64{1, 100}, Straight: true}
	f := (&Figure{Panels: []Panel{{Y: Axis{Scale: Log}, Marks: []Mark{line}}}}).layOut(Size{Width: 600}).panels[0]
	near := func(x, y float64) box { at := f.at(x, y); return box{at.x, at.y, at.x, at.y}.grown(1) }
	if f.untouched(near(10, 10)) || !f.untouched(near(50.5, 10)) {
		t.Error("y = x runs straight between its ends, and not through (10, 10)")
	}
}
