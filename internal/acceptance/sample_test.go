package acceptance

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// sortedWithStrays has normal errors, a wild response on line 30002, and a far predictor on line 40002.
func sortedWithStrays() string {
	random := rand.New(rand.NewPCG(5, 6))
	return csvOf("x,y", 100_000, func(i int) []float64 {
		x := float64(i) / 1000
		noise := math.Round(1e4*random.NormFloat64()) / 1e4
		switch i {
		case 30_000:
			noise = 25
		case 40_000:
			x = 900
		}
		return values(x, 2*x+noise)
	})
}

func TestASampleIsFairAndKeepsTheOutliers(t *testing.T) {
	csv := sortedWithStrays()
	m := fit(t, "y ~ x", csv)
	sample := must(m.Sample(t.Context(), text(csv), regress.SampleOptions{}))(t)
	if sample.Rows != 100_000 || sample.Complete() || len(sample.Points) > 3000 {
		t.Fatalf("kept %d of %d rows", len(sample.Points), sample.Rows)
	}
	for _, line := range []int64{30_002, 40_002} {
		if !slices.ContainsFunc(sample.Points, func(p summary.Point) bool { return p.Row.Row == line-1 }) {
			t.Errorf("line %d is not in the sample", line)
		}
	}
	if worst := slices.MaxFunc(sample.Points, func(a, b summary.Point) int { return int(a.Error - b.Error) }); worst.Line != 30_002 {
		t.Errorf("the largest error is placed on line %d", worst.Line)
	}
	if median := probe.TypicalRow(probe.ModelOf(m), sample)[0]; math.Abs(median-50) > 3 {
		t.Errorf("the sample's median is %v, and the table's 50", median)
	}
	for _, p := range sample.Points {
		if math.Abs(p.Error) < 4 && math.Abs(p.Error-p.Normal) > 0.25 {
			t.Fatalf("a normal error of %v has the normal score %v", p.Error, p.Normal)
		}
	}
	if alone := must(m.Sample(t.Context(), text(csv), regress.SampleOptions{Threads: 1}))(t); fmt.Sprint(alone) != fmt.Sprint(sample) {
		t.Error("the sample depends on the threads")
	}

	for _, thorough := range []bool{true, false} {
		var handed *summary.Sample
		pipe := table.Reader("t.csv", io.MultiReader(strings.NewReader(csv)))
		fitSpec(t, pipe, regress.Spec{Sampling: regress.Sampling{Receive: func(s *summary.Sample) { handed = s }, Thorough: thorough}})
		if handed.Rows != sample.Rows || len(handed.Points) < 2000 || thorough && len(handed.Points) != len(sample.Points) {
			t.Errorf("a fit from a pipe handed over %d of %d rows", len(handed.Points), handed.Rows)
		}
	}
}

func TestAShortSampleIsTheDiagnosis(t *testing.T) {
	const csv = "x,y\n1,2\n2,4\n,9\n3,5\n4,4\n5,5\n"
	m := fit(t, "log(y) ~ x", csv)
	sample := must(m.Sample(t.Context(), text(csv), regress.SampleOptions{}))(t)
	r := 0
	err := m.Diagnose(t.Context(), text(csv), func(row summary.Row) error {
		if p := sample.Points[r]; p.Row != row || math.Abs(p.Predicted-math.Exp(row.Fitted)) > 1e-12 {
			t.Errorf("got %+v, want %+v", p, row)
		}
		r++
		return nil
	})
	if err != nil || !sample.Complete() || r != 5 {
		t.Errorf("compared %d rows: %v", r, err)
	}
	mentions(t, sample.Warnings[0], "1 row with a missing value")
}

func TestASectionAgreesWithPredict(t *testing.T) {
	csv := csvOf("x,g,y", 30, func(i int) []string {
		return []string{fmt.Sprint(i + 1), []string{"a", "b", "c"}[i%3], fmt.Sprint(10 + i%3 + i*i%17)}
	})
	m := fit(t, "log(y) ~ poly(x, 2) + log(x) + g", csv)
	section := m.Section(0, values(0, 2))
	curve := section.Curve(values(3, -1, 20), 0.9)
	options := regress.PredictOptions{Interval: regress.PredictionInterval, Level: 0.9}
	want := must(m.Predict(t.Context(), text("x,g\n3,c\n,c\n20,c\n"), options))(t)
	near(t, "the curve", 1e-12, curve.Values, want.Values...)
	near(t, "its band", 1e-12, curve.Prediction.High, want.High...)

	sum := 0.0
	for _, column := range section.Basis(values(3)) {
		sum += column.Weighted[0]
	}
	near(t, "the sum of the basis", 1e-12, values(sum), math.Log(want.Values[0]))
	own := must(m.Sample(t.Context(), text(csv), regress.SampleOptions{}))(t).Points[2:3]
	near(t, "a row on its own section", 1e-12, section.Partial(own), own[0].Actual)
	near(t, "a level that is not there", 0, m.Section(0, values(0, 7)).Curve(values(3), 0).Values, math.NaN())
}

func TestLossAndSpreads(t *testing.T) {
	m := fit(t, "y ~ x", "x,y\n101,2\n102,4\n103,5\n104,4\n105,5\n")
	sse, least, err := m.Loss()
	if err != nil {
		t.Fatal(err)
	}
	near(t, "the least coefficients", 1e-12, least, -57.8, 0.6)
	near(t, "the loss", 1e-9, values(sse(least...), sse(-100, 1), sse(1)), 2.4, 9, math.NaN())
	changes, _ := probe.Changes(probe.ModelOf(m))
	near(t, "the spread of x", 1e-12, changes[1:], math.Sqrt2)
}

func TestASelectionKeepsItsCurves(t *testing.T) {
	csv := csvOf("x,y", 20, func(i int) []int { return []int{i, i*i + i%2} })
	m, _, err := regress.Select(t.Context(), text(csv), regress.Spec{Formula: "y ~ poly(x, 0..3)"}, regress.Candidates{})
	if err != nil {
		t.Fatal(err)
	}
	curves := must(regress.Read(strings.NewReader(saved(t, m))))(t).History().Curves
	for degree, curve := range curves.Values {
		alone := fit(t, fmt.Sprintf("y ~ poly(x, %d)", degree), csv)
		near(t, fmt.Sprint("the end of degree ", degree), 1e-4, curve[len(curve)-1:], predict(t, alone, "x\n19\n")...)
	}
	if curves.Input != "x" || len(curves.Values) != 4 {
		t.Errorf("got %d curves along %s", len(curves.Values), curves.Input)
	}
}
