package plot_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/plot"
	"github.com/regress/regress/table"
)

func TestTheFitOfAForecastGoesPastItsLastDate(t *testing.T) {
	csv := "date,y\n"
	for i := range 72 {
		csv += fmt.Sprintf("%d-%02d,%d\n", 2010+i/12, i%12+1, 100+i+i%12*5+i*i%7)
	}
	m, err := regress.Fit(t.Context(), table.Reader("t.csv", strings.NewReader(csv)), regress.Spec{Trend: regress.DriftTrend})
	if err != nil {
		t.Fatal(err)
	}
	picture, err := plot.Draw(t.Context(), plot.Subject{Model: m}, "")
	if err != nil {
		t.Fatal(err)
	}
	var svg strings.Builder
	if err := picture.WriteSVG(&svg, plot.Size{}); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{">Forecast<", ">95% prediction band<", ">2018<"} {
		if !strings.Contains(svg.String(), text) {
			t.Errorf("the picture lacks %s", text)
		}
	}
}
