package model

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/fittest"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

func fitted(t *testing.T, setup fittest.Setup, source table.Source) (*Model, fittest.Run) {
	t.Helper()
	run := setup.Fit(t, source, kinds.All, fit.Options{})
	return New(run.Data, run.Result), run
}

func TestIntervalsAreTheTextbooks(t *testing.T) {
	data := fittest.Random(30, fittest.Plane)
	m, run := fitted(t, fittest.Setup{Weights: "w"}, data.Source())
	want := data.Regress(t, "w", 0)
	reach := distuv.StudentsT{Sigma: 1, Nu: 27}.Quantile(0.95) * run.Result.ResidualSD
	for _, c := range []struct {
		newRow        bool
		weight, noise float64
	}{{false, 0, 0}, {true, 4, 0.25}, {true, 0, 1 / stat.GeometricMean(data["w"], nil)}} {
		row, err := m.NewRow([]string{"z", "x"}, Interval{Level: 0.9, NewRow: c.newRow})
		numtest.Must(t, err)
		p, err := row.Evaluate([]float64{-1, 2}, nil, c.weight)
		numtest.Must(t, err)
		centre := want.At(2, -1)
		half := reach * math.Sqrt(want.Leverage(2, -1)+c.noise)
		numtest.AllNear(t, "interval", []float64{p.Value, p.Low, p.High}, []float64{centre, centre - half, centre + half}, 1e-9)
	}
}

func TestOneRowByItsSlopes(t *testing.T) {
	data := fittest.Random(30, fittest.Plane)
	m, _ := fitted(t, fittest.Setup{}, data.Source())
	row, err := m.NewRow([]string{"z", "unused", "x"}, Interval{})
	numtest.Must(t, err)
	value, err := row.Predict([]float64{-1, 99, 2}, nil)
	numtest.Must(t, err)
	numtest.Near(t, "prediction", value, data.Regress(t, "", 0).At(2, -1), 1e-11)
	if value, err := row.Predict([]float64{math.NaN(), 0, 2}, nil); err != nil || !math.IsNaN(value) {
		t.Errorf("a missing value gave %v and %v", value, err)
	}
	for _, names := range [][]string{{"x"}, {"x", "x", "z"}} {
		if _, err := m.NewRow(names, Interval{}); err == nil {
			t.Errorf("%v were accepted", names)
		}
	}
}

func TestErrorsHaveTheirCauses(t *testing.T) {
	groups := table.Strings("g", slices.Repeat([]string{"a", "b"}, 15))
	m, _ := fitted(t, fittest.Setup{Formula: "y ~ x + g", Weights: "w"}, fittest.Random(30, fittest.Plane).Source(groups))
	interval := Interval{Level: 0.9, NewRow: true}
	row, err := m.NewRow([]string{"x", "g"}, interval)
	numtest.Must(t, err)
	for _, c := range []struct {
		x, weight float64
		level     string
		want      error
	}{{1, 0, " a ", nil}, {1, 0, "c", read.ErrNewLevel}, {math.Inf(1), 0, "a", read.ErrBadCell}, {1, -1, "a", read.ErrBadCell}} {
		if _, err := row.Evaluate([]float64{c.x}, []string{c.level}, c.weight); !errors.Is(err, c.want) {
			t.Errorf("%+v gave %v", c, err)
		}
	}
	negative := fittest.Table{"x": {0}, "w": {-1}}.Source(table.Strings("g", []string{"a"}))
	_, err = CSV{}.Write(t.Context(), new(bytes.Buffer), m, fittest.Open(t, negative), Job{Interval: interval})
	if !errors.Is(err, read.ErrBadCell) {
		t.Errorf("a table's negative weight gave %v", err)
	}
}

func TestPredictionsWarnOfTheirCaveats(t *testing.T) {
	data := fittest.Random(30, fittest.Plane)
	data["z"] = data["x"]
	m, _ := fitted(t, fittest.Setup{Weights: "w"}, data.Source())
	fresh := fittest.Open(t, fittest.Table{"x": {0, 50, 0}, "z": {0, 50, 1}}.Source())
	warnings, err := CSV{}.Write(t.Context(), new(bytes.Buffer), m, fresh, Job{Interval: Interval{Level: 0.9, NewRow: true}})
	numtest.Must(t, err)
	for _, want := range []string{"extrapolated for 1 row", "determine the prediction for 1 row", "3 rows are for a typical"} {
		if !strings.Contains(strings.Join(warnings, "\n"), want) {
			t.Errorf("%q lacks %q", warnings, want)
		}
	}
}

func TestCellsAreQuotedAndFormulasStayText(t *testing.T) {
	for cell, want := range map[string]string{"": "", "-1.5": "-1.5", "a;b": `"a;b"`, `a"b`: `"a""b"`, "=A1": "'=A1", "-1+A1": "'-1+A1"} {
		if got := string(CSV{}.appendCell(nil, []byte(cell))); got != want {
			t.Errorf("%q became %q, want %q", cell, got, want)
		}
	}
	header := string(CSV{Verbatim: true}.header([]string{"=A1", "low", "low_input"}, Job{Interval: Interval{Level: 0.9}}))
	if header != "=A1,low_input_input,low_input,prediction,low,high\n" {
		t.Errorf("the header is %q", header)
	}
}
