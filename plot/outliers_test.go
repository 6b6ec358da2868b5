package plot

import (
	"fmt"
	"slices"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/chart"
)

func TestPicturesMarkTheRowsThatLostTheirWeight(t *testing.T) {
	csv := "x,g,y\n"
	for i := range 30 {
		csv += fmt.Sprintf("%d,%c,%g\n", i, 'a'+i%2, float64(i+i*i%5)+map[int]float64{7: 60, 20: -70}[i])
	}
	specs := []regress.Spec{{Formula: "y ~ x", Loss: regress.MM}, {Formula: "y ~ x + g", Loss: regress.Huber}, {Formula: "y ~ x"}}
	for _, spec := range specs {
		subject := fitted(t, csv, spec)
		for _, kind := range []Kind{Fit, Actual, Residuals, QQ} {
			var lost []float64
			for _, m := range panelsOf(t, subject, kind)[0].Marks {
				if m.Legend == "Lost their weight" && (m.Shape == chart.Rings || m.Shape == chart.Crosses) {
					lost = m.X
				}
			}
			if spec.Loss == "" && lost != nil || spec.Loss != "" && (len(lost) != 2 || kind == Fit && !slices.Equal(lost, []float64{7, 20})) {
				t.Errorf("%s of %+v marks %v", kind, spec, lost)
			}
		}
	}
}
