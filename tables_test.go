package regress_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

func TestALargeCategoryAndItsInteractionAreFolded(t *testing.T) {
	text := "g,h,x,y\n"
	for i := range 1000 {
		text += fmt.Sprintf("a]:%d,b%d,%v,%v\n", i%150, i%7, math.Sin(float64(i)), math.Cos(float64(i*i)))
	}
	m, err := regress.Fit(t.Context(), table.Reader("t", strings.NewReader(text)), regress.Spec{Formula: "y ~ g * x + h"})
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := m.Write(&file); err != nil {
		t.Fatal(err)
	}
	loaded, err := regress.Read(&file)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range []*regress.Model{m, loaded} {
		all, folded := m.Unfolded().String(), m.String()
		if strings.Count(all, "\ng[") != 2*149 || strings.Count(folded, "\nh[") != 6 ||
			!strings.Contains(folded, "\ng (149 estimates)") || !strings.Contains(folded, "\ng:x (149 estimates)") {
			t.Errorf("got\n%s", folded)
		}
	}
}

func Example_sideBySide() {
	x := [][]float64{{0}, {1}, {2}, {3}}
	before, err := regress.FitXY(x, []float64{2, 2, 4, 8})
	if err != nil {
		log.Fatal(err)
	}
	after, err := regress.FitXY(x, []float64{2, 10, 20, 32})
	if err != nil {
		log.Fatal(err)
	}
	models := summary.Comparison{before.Named("before"), after.Named("after")}
	if err := models.Write(os.Stdout, summary.Markdown); err != nil {
		log.Fatal(err)
	}
	// Output:
	// |  | before | after |
	// |:--|:-:|:-:|
	// |  | y | y |
	// | (Intercept) | 1.000 | 1.000 |
	// |  | (1.183) | (1.183) |
	// | x1 | 2.000 | 10.00\*\* |
	// |  | (0.6325) | (0.6325) |
	// | Rows | 4 | 4 |
	// | R² | 0.8333 | 0.9921 |
	// | Adjusted R² | 0.7500 | 0.9881 |
	// | RMSE | 1.000 | 1.000 |
	// | Method | Least squares | Least squares |
	// | Errors | classic | classic |
	//
	// Standard errors are in parentheses. \* p &lt; 0.05, \*\* p &lt; 0.01, \*\*\* p &lt; 0.001.
}

func ExampleModel_MeanPredictor() {
	rows := table.Columns(table.Numbers("x", []float64{1, 1, 2, 2}), table.Numbers("y", []float64{1, 4, 2, 8}))
	m, err := regress.Fit(context.Background(), rows, regress.Spec{Formula: "log(y) ~ x"})
	if err != nil {
		log.Fatal(err)
	}
	p, err := m.MeanPredictor("x")
	if err != nil {
		log.Fatal(err)
	}
	mean, _ := p.Predict([]float64{2})
	fmt.Printf("%.2f\n", mean) // the median is 4
	// Output: 5.00
}
