package plot

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/table"
)

// assay has a control and five doses, with error bars. Its least-squares line is y = 1 + 2·step.
const assay = `dose,step,y,sd,plate
0,-2,-2.9,0.1,a
0.001,-1,-1.2,0.2,b
0.01,0,1.1,0.1,a
0.1,1,3.1,0.3,b
1,2,4.8,0.1,a
10,3,7.1,0.2,b
`

func fitted(t *testing.T, csv string, spec regress.Spec) Subject {
	t.Helper()
	source := func() table.Source { return table.Reader("t.csv", strings.NewReader(csv)) }
	m, err := regress.Fit(t.Context(), source(), spec)
	if err != nil {
		t.Fatal(err)
	}
	sample, err := m.Sample(t.Context(), source(), regress.SampleOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return Subject{Model: m, Rows: sample}
}

func styledFit(t *testing.T, style Style, subject Subject) *Picture {
	t.Helper()
	picture, err := style.Draw(t.Context(), subject, Fit)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func TestACurveIsSampledEvenlyOnALogAxis(t *testing.T) {
	picture := styledFit(t, Style{XScale: Log}, fitted(t, assay, regress.Spec{Formula: "y ~ dose"}))
	panel := picture.figure.Panels[0]
	x := markOf(t, panel, chart.Line).X
	if !panel.ZeroStandsApart() || x[0] != 0 || picture.Note() != "" {
		t.Errorf("the control has no place: the curve starts at %v, and the note is %q", x[0], picture.Note())
	}
	last := float64(len(x) - 2)
	same(t, "the doses", each(x[1:], math.Log10), each(positions(len(x)-1), func(i float64) float64 { return -3 + 4*i/last })...)
}

func TestALogAxisCountsWhatItLeavesOut(t *testing.T) {
	subject := fitted(t, assay, regress.Spec{Formula: "y ~ step"})
	for style, want := range map[Style]string{{YScale: Log}: "2 points", {XScale: Log, NoNote: true}: "2 points", {XScale: Linear}: ""} {
		picture := styledFit(t, style, subject)
		said := picture.figure.Note + strings.Join(picture.Warnings(Size{}), "")
		if !strings.Contains(said, want) || want == "" && said != "" {
			t.Errorf("%+v: got %q, want %q", style, said, want)
		}
	}
}

func TestALinearScaleOverridesTheFormula(t *testing.T) {
	subject := fitted(t, "x,y\n1,2\n10,30\n100,200\n1000,3000\n", regress.Spec{Formula: "log(y) ~ log(x)"})
	panel := styledFit(t, Style{XScale: Linear, YScale: Linear}, subject).figure.Panels[0]
	if x := markOf(t, panel, chart.Line).X; panel.X.Scale != chart.Linear || panel.Y.Scale != chart.Linear || x[1] < 3 {
		t.Errorf("the axes are %+v and %+v, and the curve's second point is at %v", panel.X, panel.Y, x[1])
	}
}

func TestGroupsShareTheirLogAxis(t *testing.T) {
	subject := fitted(t, assay, regress.Spec{Formula: "y ~ dose", By: []string{"plate"}})
	for _, panel := range styledFit(t, Style{XScale: Log, Estimates: true, XLabel: "Dose"}, subject).figure.Panels {
		if !panel.ZeroStandsApart() || leastPositive(panel.X.Cover) != 0.001 || panel.X.Label != "Dose" || len(panel.Inset) != 2 {
			t.Errorf("%s has the axis %+v and the estimates %q", panel.Title, panel.X, panel.Inset)
		}
	}
}

func TestBandsAreThoseAskedFor(t *testing.T) {
	for _, formula := range []string{"y ~ step", "y ~ step + plate"} {
		subject := fitted(t, assay, regress.Spec{Formula: formula})
		for bands, want := range map[Bands][2]bool{
			BothBands: {true, true}, ConfidenceBand: {true, false}, PredictionBand: {false, true}, NoBands: {},
		} {
			marks := styledFit(t, Style{Bands: bands}, subject).figure.Panels[0].Marks
			if got := [2]bool{slices.ContainsFunc(marks, isConfidenceBand), slices.ContainsFunc(marks, isPredictionBand)}; got != want {
				t.Errorf("%s with %s: the confidence and prediction bands are %v", formula, bands, got)
			}
		}
	}
}

func TestEstimatesHaveTheirErrors(t *testing.T) {
	// SSE is 0.12 on 4 degrees of freedom, Sxx is 17.5, and the mean step is 0.5.
	picture := styledFit(t, Style{Estimates: true}, fitted(t, assay, regress.Spec{Formula: "y ~ step"}))
	want := []string{
		fmt.Sprintf("(Intercept): 1.000 ± %.3f", math.Sqrt(0.03*(1.0/6+0.25/17.5))),
		fmt.Sprintf("step: 2.000 ± %.3f", math.Sqrt(0.03/17.5)),
	}
	if got := picture.figure.Panels[0].Inset; !slices.Equal(got, want) || !strings.Contains(picture.Note(), "standard errors") {
		t.Errorf("got %q and %q, want %q", got, picture.Note(), want)
	}
}

func TestKnownErrorsHaveBars(t *testing.T) {
	y, sd := []float64{-2.9, -1.2, 1.1, 3.1, 4.8, 7.1}, []float64{0.1, 0.2, 0.1, 0.3, 0.1, 0.2}
	ends := func(end func(y, sd float64) float64) []float64 {
		return each(positions(len(y)), func(r float64) float64 { return end(y[int(r)], sd[int(r)]) })
	}
	subject := fitted(t, assay, regress.Spec{Formula: "y ~ step", Sigma: "sd"})
	bars := markOf(t, panelsOf(t, subject, Fit)[0], chart.ErrorBars)
	same(t, "the lower ends", bars.Y, ends(func(y, sd float64) float64 { return y - sd })...)
	same(t, "the upper ends", bars.To, ends(func(y, sd float64) float64 { return y + sd })...)

	panel := panelsOf(t, subject, Residuals)[0]
	y = markOf(t, panel, chart.Dots).Y
	same(t, "the residuals' ends", markOf(t, panel, chart.ErrorBars).To, ends(func(y, sd float64) float64 { return y + sd })...)
}

func TestAStyleThatCannotBeMetIsRefused(t *testing.T) {
	for _, c := range []struct {
		formula string
		style   Style
		kind    Kind
		want    string
	}{
		{"y ~ step", Style{XScale: "ln"}, Fit, "XScale must be linear or log"},
		{"y ~ step", Style{Bands: "all"}, Fit, "Bands must be confidence"},
		{"y ~ step", Style{Estimates: true, NoEstimates: true}, Fit, "cannot go with plot.Style.NoEstimates"},
		{"y ~ step", Style{Estimates: true}, Coefficients, "Estimates needs"},
		{"y ~ step", Style{Bands: PredictionBand}, Residuals, "asks for a prediction band"},
		{"y ~ plate", Style{XScale: Log}, Fit, "can be log only for positive numbers"},
		{"y ~ step + dose", Style{XLabel: "x"}, Effects, "the panels have step and dose"},
	} {
		_, err := c.style.Draw(t.Context(), fitted(t, assay, regress.Spec{Formula: c.formula}), c.kind)
		if _, ok := errors.AsType[*regress.OptionError](err); !ok || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.style, err, c.want)
		}
	}
}
