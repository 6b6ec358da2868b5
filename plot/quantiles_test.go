package plot

import (
	"fmt"
	"slices"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/chart"
)

// funnel has a spread that shrinks along x, so far that straight quantiles cross.
func funnel() string {
	csv := "x,g,y\n"
	for i := range 120 {
		csv += fmt.Sprintf("%d,%c,%d\n", i, 'a'+i%2, i+(i*i%11-5)*max(60-i, 0))
	}
	return csv
}

func TestQuantilesAreDrawnAsAFan(t *testing.T) {
	spec := regress.Spec{Formula: "y ~ x", Quantiles: []float64{0.1, 0.5, 0.9}}
	for panels, by := range map[int][]string{1: nil, 2: {"g"}} {
		spec.By = by
		subject := fitted(t, funnel(), spec)
		all := panelsOf(t, subject, Fit)
		lines := filter(all[0].Marks, func(m chart.Mark) bool { return m.Shape == chart.Line })
		if tags := each(lines, func(m chart.Mark) string { return m.Tag }); len(all) != panels || fmt.Sprint(tags) != "[0.9 0.5 0.1]" {
			t.Fatalf("by %q, there are %d panels, and the lines are %q", by, len(all), tags)
		}
		band := all[0].Marks[0]
		if !slices.Equal(band.Y, lines[2].Y) || !slices.Equal(band.To, lines[0].Y) {
			t.Error("the band does not run between the outer lines")
		}
		predictor, err := subject.Model.QuantilePredictor("x", "g")
		if by == nil {
			predictor, err = subject.Model.QuantilePredictor("x")
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, i := range []int{0, len(band.X) - 1} {
			want, _ := predictor.Predict(nil, band.X[i:i+1], []string{"a"}[:len(by)]...)
			same(t, "the fan", []float64{lines[2].Y[i], lines[1].Y[i], lines[0].Y[i]}, want...)
		}
	}
}

func TestEveryPictureThatSuitsQuantilesIsDrawn(t *testing.T) {
	for _, formula := range []string{"y ~ x", "y ~ g", "y ~ x * g"} {
		for _, quantiles := range [][]float64{{0.8}, {0.2, 0.8}} {
			subject := fitted(t, funnel(), regress.Spec{Formula: formula, Quantiles: quantiles, Folds: 3})
			for _, kind := range subject.Kinds() {
				if len(panelsOf(t, subject, kind)) == 0 || slices.Contains([]Kind{Actual, QQ, Leverage, Grid, Complexity}, kind) {
					t.Errorf("%s at %v has the picture %s", formula, quantiles, kind)
				}
			}
		}
	}
}

func TestCoefficientsAreDrawnAlongTheQuantile(t *testing.T) {
	subject := fitted(t, funnel(), regress.Spec{Formula: "y ~ x", Quantiles: []float64{0.25, 0.5, 0.75}})
	marks := panelsOf(t, subject, Coefficients)[1].Marks
	slopes := each(subject.Model.Groups(), func(g regress.Group) float64 { return g.Model.Coefficients()[1] })
	same(t, "the quantiles", marks[len(marks)-1].X, 0.25, 0.5, 0.75)
	same(t, "the slopes", marks[len(marks)-1].Y, slopes...)
}
