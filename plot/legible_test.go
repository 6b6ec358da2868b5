package plot

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/slider"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// shop returns a fit to sales = 0.5·day − 0.002·price + 30·promo + 7·[north], beside a copy of price and a constant.
func shop(t *testing.T, formula string) (subject Subject, prices []float64) {
	random := rand.New(rand.NewPCG(5, 6))
	var days []time.Time
	var promo, sales []float64
	var region []string
	for r := range 60 {
		days = append(days, time.Date(2024, 1, 1+r, 0, 0, 0, 0, time.UTC))
		prices = append(prices, math.Round(1e4*random.Float64()))
		promo = append(promo, float64(r%5/4))
		region = append(region, []string{"east", "north"}[r%2])
		sales = append(sales, 0.5*float64(r)-0.002*prices[r]+30*promo[r]+7*float64(r%2))
	}
	source := table.Columns(table.Times("day", days), table.Numbers("price", prices), table.Numbers("copy", prices),
		table.Numbers("seven", slices.Repeat([]float64{7}, 60)), table.Numbers("promo", promo),
		table.Strings("region", region), table.Numbers("sales", sales))
	sampling := regress.Sampling{Receive: func(rows *summary.Sample) { subject.Rows = rows }}
	m, err := regress.Fit(t.Context(), source, regress.Spec{Formula: formula, Sampling: sampling})
	if err != nil {
		t.Fatal(err)
	}
	subject.Model = m
	return subject, prices
}

func TestCoefficientsLeaveSwitchesUnscaled(t *testing.T) {
	subject, prices := shop(t, "sales ~ .")
	panel := panelsOf(t, subject, Coefficients)[0]
	if want := []string{"promo", "day", "region[north]", "price"}; !slices.Equal(panel.Y.Names, want) {
		t.Fatalf("the terms are %q", panel.Y.Names)
	}
	dayStdDev := math.Sqrt((60*60 - 1) / 12.0)
	same(t, "the changes", markOf(t, panel, chart.Dots).X, 30, 0.5*dayStdDev, 7, -0.002*stat.PopStdDev(prices, nil))

	subject, _ = shop(t, "sales ~ day")
	if names := panelsOf(t, subject, Coefficients)[0].Y.Names; names[0] != "day (per day)" {
		t.Errorf("a date's term is %q", names)
	}
}

func TestAColumnThatWasLeftOutHasNoPanel(t *testing.T) {
	subject, _ := shop(t, "sales ~ .")
	for _, subject := range []Subject{subject, {Model: subject.Model}} {
		picture, err := Draw(t.Context(), subject, Effects)
		if err != nil {
			t.Fatal(err)
		}
		drawn := slices.Sorted(slices.Values(each(picture.figure.Panels, func(p chart.Panel) string { return p.X.Label })))
		if !slices.Equal(drawn, []string{"day", "price", "promo", "region"}) || !strings.Contains(picture.Note(), "no use of copy and seven") {
			t.Errorf("the panels are %q, and the note is %q", drawn, picture.Note())
		}
	}
	if subject, _ = shop(t, "sales ~ price + copy"); slices.Contains(subject.Kinds(), Surface) {
		t.Error("a surface is offered over a column that was left out")
	}
}

func TestTheErrorsOfCandidatesAreScaledToTheContenders(t *testing.T) {
	s, err := newScene(newRows().fit(t, regress.Spec{Formula: "y ~ x"}))
	if err != nil {
		t.Fatal(err)
	}
	nan := math.NaN()
	panel, _ := s.errorPanel([]summary.Candidate{
		{Name: "line", TrainRMSE: 11, CVRMSE: 12, TestRMSE: nan},
		{Name: "wild", TrainRMSE: 6, CVRMSE: 1e53, TestRMSE: nan},
		{Name: "net", TrainRMSE: 5, CVRMSE: 5.5, TestRMSE: nan, Best: true},
	})
	if cover := panel.X.Cover; !panel.X.Fixed || cover[0] != 5 || cover[1] < 12 || cover[1] > 15 {
		t.Errorf("the axis covers %v", cover)
	}
	same(t, "the row off the scale", markOf(t, panel, chart.RightArrows).Y, 1)
	var shapes []chart.Shape
	for _, m := range filter(panel.Marks, func(m chart.Mark) bool { return m.Legend != "" }) {
		if slices.Contains(shapes, m.Shape) {
			t.Errorf("%s has the symbol of an earlier key", m.Legend)
		}
		shapes = append(shapes, m.Shape)
	}
}

func TestResidualsShowAHeldOutErrorThatIsLarger(t *testing.T) {
	d := newRows()
	_, held := d.crossValidate(ofDegree(6))
	panel := panelsOf(t, d.fit(t, regress.Spec{Formula: "y ~ poly(x, 6)", FoldColumn: "fold"}), Residuals)[0]
	lines := marksOf(t, panel, chart.Line, 2)
	within(t, "the held-out error", 1e-5, []float64{lines[0].Y[0], lines[1].Y[0]}, -held, held)
}

func TestOnlyAFitWithGivenEpochsIsToldToAddSome(t *testing.T) {
	for spec, told := range map[*regress.Spec]bool{
		{Formula: "y ~ x", Solver: regress.Adam}:                                                            false,
		{Formula: "y ~ x", Solver: regress.Adam, Descent: regress.Descent{Rate: new(0.01), Epochs: new(5)}}: true,
	} {
		picture, err := Draw(t.Context(), newRows().fit(t, *spec), Loss)
		if err != nil || strings.Contains(picture.Caption, "more epochs") != told {
			t.Errorf("%+v, %v", picture, err)
		}
	}
}

func TestNoLegendUsesASymbolTwice(t *testing.T) {
	const folder = "../internal/acceptance/testdata/format2"
	paths, _ := filepath.Glob(folder + "/*.json")
	if paths == nil {
		t.Fatal("there are no saved models")
	}
	for _, path := range paths {
		m, err := regress.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		rows, _ := m.Sample(t.Context(), table.File(folder+"/rows.csv"), regress.SampleOptions{}) // a few have another response
		subject := Subject{Model: m, Rows: rows, Test: rows}
		kinds := subject.Kinds()
		for _, kind := range slider.Kinds(m.History()) {
			kinds = append(kinds, Kind(kind))
		}
		for _, kind := range kinds {
			picture, err := Draw(t.Context(), subject, kind)
			if err != nil {
				t.Fatal(err)
			}
			if first, second := sameSymbol(picture.figure); first != "" {
				t.Errorf("%s, %s: %q looks like %q", filepath.Base(path), kind, first, second)
			}
		}
	}
}

// sameSymbol returns two names in a legend whose keys look alike, if there are any.
func sameSymbol(figure chart.Figure) (first, second string) {
	type symbol struct {
		shape chart.Shape
		ink   chart.Ink
		shade float64
	}
	names := map[symbol]string{}
	for _, panel := range figure.Panels {
		for _, m := range filter(panel.Marks, func(m chart.Mark) bool { return m.Legend != "" }) {
			key := symbol{shape: m.Shape, ink: m.Ink}
			switch m.Shape {
			case chart.Band:
				key.shade = m.Opacity
			case chart.Rule:
				key.shape = chart.Dashes
			case chart.Spans:
				key.shape = chart.Line
			}
			if name := names[key]; name != "" && name != m.Legend {
				return name, m.Legend
			}
			names[key] = m.Legend
		}
	}
	return "", ""
}
