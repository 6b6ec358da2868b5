package plot

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/table"
)

// sigmoidRows is a logistic curve from 1 to 9, with its half at 2 and a slope of 1.
// Each dose has two rows, 0.1 either side of it, so that is also the least-squares fit.
func sigmoidRows(doses ...float64) string {
	csv := "dose,y\n"
	for _, dose := range doses {
		y := 1 + 8*dose/(2+dose)
		csv += fmt.Sprintf("%g,%g\n%[1]g,%[3]g\n", dose, y-0.1, y+0.1)
	}
	return csv
}

var dilutions = []float64{0, 0.01, 0.1, 0.3, 1, 3, 10, 100}

func TestDosesThatSpanDecadesGetALogAxis(t *testing.T) {
	twofold := []float64{0.25, 0.5, 1, 2, 4, 8, 16}
	for _, c := range []struct {
		formula string
		doses   []float64
		want    chart.Scale
	}{
		{"y ~ logistic4(dose)", dilutions, chart.Log},
		{"y ~ logistic4(dose)", twofold, chart.Log},
		{"y ~ logistic4(dose)", []float64{0.01, 2, 4, 6, 8, 10}, chart.Linear},
		{"y ~ michaelis_menten(dose)", dilutions, chart.Log},
		{"y ~ michaelis_menten(dose)", twofold, chart.Linear},
		{"y ~ dose", dilutions, chart.Linear},
	} {
		subject := fitted(t, sigmoidRows(c.doses...), regress.Spec{Formula: c.formula})
		if got := panelsOf(t, subject, Fit)[0].X.Scale; got != c.want {
			t.Errorf("%s at %v: the scale is %d, want %d", c.formula, c.doses, got, c.want)
		}
	}
}

func TestACurveHasItsParametersOnItsFit(t *testing.T) {
	subject := fitted(t, sigmoidRows(dilutions...), regress.Spec{Formula: "y ~ logistic4(dose)"})
	for _, subject := range []Subject{subject, {Model: subject.Model}} {
		panel := panelsOf(t, subject, Fit)[0]
		curve := markOf(t, panel, chart.Line)
		for i, dose := range curve.X {
			if math.Abs(curve.Y[i]-1-8*dose/(2+dose)) > 1e-6 || !finite(curve.Y[i]) {
				t.Fatalf("at %v the curve is %v", dose, curve.Y[i])
			}
		}
		for j, want := range []string{"bottom = 1.00", "top = 9.00", "half = 2.00", "hill = 1.00"} {
			if !strings.HasPrefix(panel.Inset[j], want) || !strings.Contains(panel.Inset[j], " ± 0.") {
				t.Errorf("got %q, want %s with its error", panel.Inset[j], want)
			}
		}
		if !panel.ZeroStandsApart() {
			t.Error("the control does not stand apart")
		}
	}
	if inset := styledFit(t, Style{NoEstimates: true}, subject).figure.Panels[0].Inset; inset != nil {
		t.Errorf("the figure still says %q", inset)
	}
	if got, want := subject.Kinds(), []Kind{Fit, Actual, Effects, Coefficients, Residuals, QQ}; !slices.Equal(got, want) {
		t.Errorf("a curve has the kinds %q, want %q", got, want)
	}
	for j, panel := range panelsOf(t, subject, Coefficients) {
		if c, spans := subject.Model.Summary().Coefficients[j], markOf(t, panel, chart.Spans); panel.X.Label != c.Term || spans.To[0] != c.High {
			t.Errorf("the panel of %s is that of %s, up to %v", c.Term, panel.X.Label, spans.To)
		}
	}
}

func TestASelectionTracesItsCurvesOnALogScale(t *testing.T) {
	source := table.Reader("t.csv", strings.NewReader(sigmoidRows(dilutions...)))
	candidates := regress.Candidates{Formulas: []string{"y ~ logistic4(dose)", "y ~ dose"}}
	m, _, err := regress.Select(t.Context(), source, regress.Spec{Folds: 4}, candidates)
	if err != nil {
		t.Fatal(err)
	}
	panel := panelsOf(t, Subject{Model: m}, Grid)[0]
	x := markOf(t, panel, chart.Line).X
	if panel.X.Scale != chart.Log {
		t.Error("the axis is linear")
	}
	same(t, "the doses", []float64{x[0], x[1], x[2] / x[1]}, 0, 0.01, math.Pow(1e4, 1/float64(len(x)-2)))
}
