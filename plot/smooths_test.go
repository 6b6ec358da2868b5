package plot_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/plot"
	"github.com/regress/regress/table"
)

func TestEachSmoothHasAPanelAndEveryPictureDraws(t *testing.T) {
	csv := "x,z,hour,g,shop,y\n"
	for i := range 300 {
		x, z := math.Mod(0.618*float64(i), 1), math.Mod(0.414*float64(i), 1)
		csv += fmt.Sprintf("%.3f,%.3f,%d,g%d,%d,%.3f\n", x, z, i%24, i%2, i%31, math.Sin(6*x)+math.Sin(float64(i%31))+math.Sin(float64(i*i)))
	}
	subject := plot.Subject{}
	spec := regress.Spec{Formula: "y ~ s(x, by=g, k=8) + s(hour, period=24, k=8) + s(x, z, k=9) + (1 | shop)"}
	m, err := regress.Fit(t.Context(), table.Reader("t.csv", strings.NewReader(csv)), spec)
	if err != nil {
		t.Fatal(err)
	}
	subject.Model = m
	for _, kind := range subject.Kinds() {
		picture, err := plot.Draw(t.Context(), subject, kind)
		if err != nil {
			t.Fatalf("%s: %v", kind, err)
		}
		var svg strings.Builder
		if err := picture.WriteSVG(&svg, plot.Size{}); err != nil {
			t.Fatalf("%s: %v", kind, err)
		}
		for _, title := range []string{"s(x, by=g, k=8)", "within its cycle", "s(x, z, k=9)", "(1 | shop): SD", "Levels, by rank"} {
			if kind == plot.Smooths && !strings.Contains(svg.String(), title) {
				t.Errorf("the picture lacks %q", title)
			}
		}
	}
	if kinds := subject.Kinds(); kinds[0] != plot.Smooths {
		t.Errorf("the kinds are %v", kinds)
	}
}
