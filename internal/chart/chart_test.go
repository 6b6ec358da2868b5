package chart

import (
	"bytes"
	"image/png"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestTicks(t *testing.T) {
	day := func(text string) float64 {
		when, _ := time.Parse(time.DateTime, text)
		return float64(when.Unix()) / secondsPerDay
	}
	for _, c := range []struct {
		scale     Scale
		low, high float64
		want      string
	}{
		{Linear, -0.31, 0.52, "−0.2|0|0.2|0.4"},
		{Linear, 2018.5, 2023.2, "2019|2020|2021|2022|2023"},
		{Linear, 0, 45000, "0|10,000|20,000|30,000|40,000"},
		{Linear, 0.9e-9, 4.2e-9, "1×10⁻⁹|2×10⁻⁹|3×10⁻⁹|4×10⁻⁹"},
		{Linear, -1e-7, 1.6e-6, "0|0.5×10⁻⁶|1.0×10⁻⁶|1.5×10⁻⁶"},
		{Log, -6.5, -2.5, "10⁻⁶|10⁻⁵|10⁻⁴|10⁻³"},
		{Log, -5.8, -4.6, "2×10⁻⁶|5×10⁻⁶|1×10⁻⁵|2×10⁻⁵"},
		{Log, 1.5, 4.5, "100|1,000|10,000"},
		{Log, -0.9, 0.6, "0.2|0.5|1|2"},
		{Linear, 1800000000, 1800000002, "1,800,000,000.0|1,800,000,000.5|1,800,000,001.0|1,800,000,001.5|1,800,000,002.0"},
		{Whole, 0, 2, "0|1|2"},
		{Log, -1.2, 2.4, "0.1|1|10|100"},
		{Time, day("1958-03-29 00:00:00"), day("2001-12-29 00:00:00"), "1960|1970|1980|1990|2000"},
		{Time, day("2023-10-20 00:00:00"), day("2024-02-10 00:00:00"), "Nov 2023|Dec 2023|Jan 2024|Feb 2024"},
		{Time, day("2024-02-28 17:00:00"), day("2024-02-29 07:00:00"), "28 Feb 2024 18:00|21:00|29 Feb 00:00|03:00|06:00"},
	} {
		var labels []string
		for _, tick := range (&span{Axis: Axis{Scale: c.scale}, low: c.low, high: c.high}).ticks(5) {
			labels = append(labels, tick.label)
		}
		if got := strings.Join(labels, "|"); got != c.want {
			t.Errorf("from %v to %v: got %s, want %s", c.low, c.high, got, c.want)
		}
	}
}

func TestAWildCurveLeavesThePointsTheirRoom(t *testing.T) {
	p := Panel{Marks: []Mark{
		{X: []float64{0, 1}, Y: []float64{0, 10}},
		{Shape: Line, X: []float64{0, 0.5, 1}, Y: []float64{-1e9, 5, 1e9}, Loose: true},
	}}
	_, y := p.spans()
	if low, high := y.share(0), y.share(10); low <= 0 || high >= 1 || high-low < 0.5 {
		t.Errorf("the points lie from %v to %v of the axis", low, high)
	}
}

func TestContoursFollowTheirLevel(t *testing.T) {
	f := &Field{}
	for i := range 41 {
		f.X = append(f.X, float64(i-20)/10)
	}
	for _, y := range f.X {
		for _, x := range f.X {
			f.Z = append(f.Z, math.Hypot(x, y))
		}
	}
	f.Y = f.X
	on := plane{box{-2, -2, 2, 2}, span{low: -2, high: 2}, span{low: -2, high: 2}}
	loops := f.contour(1.05, &on)
	circle := slices.Concat(on.within(loops)...)
	if len(loops) != 2 || len(circle) < 60 {
		t.Fatalf("got %d loops and %d inner points, want the frame and a circle", len(loops), len(circle))
	}
	for _, p := range circle {
		if radius := p.distance(point{}); math.Abs(radius-1.05) > 0.005 {
			t.Fatalf("a point of the contour has radius %v", radius)
		}
	}
}

// lettered is a canvas that keeps the boxes of its level texts.
type lettered struct {
	svg
	boxes []box
	texts []string
}

func (c *lettered) text(at point, text string, style lettering) {
	if style.angle == 0 && text != "" {
		width := textWidth(text) * style.size
		left := at.x - style.anchor*width
		c.boxes = append(c.boxes, box{left, at.y - 0.45*style.size, left + width, at.y + 0.45*style.size})
		c.texts = append(c.texts, text)
	}
}

func TestLabelsNeitherOverlapNorLeaveTheFigure(t *testing.T) {
	long := strings.Repeat("a long name ", 20)
	crowded := Panel{Title: long, X: Axis{Label: long}, Y: Axis{Label: long}}
	for i := range 12 {
		crowded.Add(Mark{Shape: Line, X: []float64{-1234567, 7654321}, Y: []float64{float64(i), 0}, Tag: long, Legend: long[i:]})
	}
	crowded.Add(Mark{X: []float64{0, 0, 0}, Y: []float64{5, 5, 5}, Labels: []string{"one", "two", "three"}})
	dated := Panel{X: Axis{Scale: Time, Cover: []float64{19000.1, 19000.9}}, Y: Axis{Names: slices.Repeat([]string{long}, 30)}}
	for _, width := range []int{300, 424, 600, 900} {
		s := (&Figure{Panels: []Panel{crowded, dated}, Note: long}).layOut(Size{Width: width})
		c := &lettered{}
		s.draw(c)
		right, bottom := s.pixels()
		for i, b := range c.boxes {
			if b.left < 0 || b.top < 0 || b.right > right || b.bottom > bottom {
				t.Errorf("at width %d, %q is cut off", width, c.texts[i])
			}
			if k := slices.IndexFunc(c.boxes[:i], b.meets); k >= 0 {
				t.Errorf("at width %d, %q overlaps %q", width, c.texts[i], c.texts[k])
			}
		}
	}
}

func titled(title string) *Figure { return &Figure{Panels: []Panel{{Title: title}}} }

func TestPNGDrawsMarksWhereTheyBelong(t *testing.T) {
	f := titled("")
	size := Size{400, 240}
	f.Panels[0].Add(Mark{Shape: Line, Ink: Blue, X: []float64{0, 2}, Y: []float64{0, 2}})
	f.Panels[0].Add(Mark{Ink: Vermilion, X: []float64{2}, Y: []float64{0.5}})
	var file bytes.Buffer
	if _, err := f.PNG(&file, size, 3); err != nil {
		t.Fatal(err)
	}
	if !bytes.Contains(file.Bytes(), []byte("pHYs\x00\x00\x2c\x4b\x00\x00\x2c\x4b\x01")) {
		t.Error("the file does not say that it has 11,339 dots to the metre, which is 288 to the inch")
	}
	image, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	for ink, value := range map[Ink]point{Blue: {1.1, 1.1}, Vermilion: {2, 0.5}, paper: {0.2, 1.7}} {
		at := f.layOut(size).panels[0].at(value.x, value.y)
		if r, g, b, _ := image.At(int(3*at.x), int(3*at.y)).RGBA(); rgb(r>>8<<16|g>>8<<8|b>>8) != inks[ink].light {
			t.Errorf("at %v: got %x %x %x, want %v", value, r, g, b, inks[ink].light)
		}
	}
}

func TestHangulComesFromASystemFont(t *testing.T) {
	var first, second bytes.Buffer
	if warnings, _ := titled("기온").PNG(&first, Size{200, 200}, 1); warnings != nil {
		t.Skip("skipped, since", warnings[0])
	}
	if _, err := titled("날짜").PNG(&second, Size{200, 200}, 1); err != nil || bytes.Equal(first.Bytes(), second.Bytes()) {
		t.Errorf("two Korean words look the same (%v)", err)
	}
}

func TestAMissingFontIsNamed(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("skipped, since only on Linux can the environment hide the fonts")
	}
	for _, name := range []string{"HOME", "XDG_DATA_HOME", "XDG_DATA_DIRS"} {
		t.Setenv(name, t.TempDir())
	}
	warnings, err := titled("기온 and β and д").PNG(io.Discard, Size{200, 200}, 1)
	if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], "Hangul") || !strings.Contains(warnings[0], "Noto Sans CJK") {
		t.Errorf("got %q and %v", warnings, err)
	}
}
