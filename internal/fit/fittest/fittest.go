// Package fittest gives tests the data that an estimator fits, and plain references to compare it with.
package fittest

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/lower"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/table"

	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Table is columns of numbers, by name.
type Table map[string][]float64

// Random returns normal columns x and z, weights w from 0.5 to 2, and a response y made from x, z and normal noise.
func Random(rows int, response func(x, z, noise float64) float64) Table {
	rng := rand.New(rand.NewPCG(1, 2))
	t := Table{}
	for range rows {
		x, z := rng.NormFloat64(), rng.NormFloat64()
		t["x"] = append(t["x"], x)
		t["z"] = append(t["z"], z)
		t["w"] = append(t["w"], 0.5+1.5*rng.Float64())
		t["y"] = append(t["y"], response(x, z, rng.NormFloat64()))
	}
	return t
}

// Plane is the response that y ~ x + z fits soundly.
func Plane(x, z, noise float64) float64 { return 3 + 2*x - z + noise }

// Source returns the table, with any other columns after its own.
func (t Table) Source(others ...table.Series) table.Source {
	var columns []table.Series
	for _, name := range slices.Sorted(maps.Keys(t)) {
		columns = append(columns, table.Numbers(name, t[name]))
	}
	return table.Columns(append(columns, others...)...)
}

// Where returns the rows whose positions pass a test.
func (t Table) Where(keep func(row int) bool) Table {
	kept := Table{}
	for name, column := range t {
		for r, value := range column {
			if keep(r) {
				kept[name] = append(kept[name], value)
			}
		}
	}
	return kept
}

// Reference is the fit of y on 1, x and z, by the textbook's formulas.
type Reference struct {
	Coefficients []float64
	Inverse      *mat.Dense // of XᵀWX + ridge
}

// Regress solves the normal equations, with a ridge on the slopes. The weights may name no column.
func (t Table) Regress(tb testing.TB, weights string, ridge float64) Reference {
	tb.Helper()
	gram := mat.NewDense(3, 3, []float64{0, 0, 0, 0, ridge, 0, 0, 0, ridge})
	moment := mat.NewVecDense(3, nil)
	for r, y := range t["y"] {
		row, weight := mat.NewVecDense(3, []float64{1, t["x"][r], t["z"][r]}), 1.0
		if t[weights] != nil {
			weight = t[weights][r]
		}
		gram.RankOne(gram, weight, row, row)
		moment.AddScaledVec(moment, weight*y, row)
	}
	var inverse mat.Dense
	numtest.Must(tb, inverse.Inverse(gram))
	var solution mat.VecDense
	solution.MulVec(&inverse, moment)
	return Reference{solution.RawVector().Data, &inverse}
}

// At returns the fitted value.
func (r Reference) At(x, z float64) float64 {
	return r.Coefficients[0] + r.Coefficients[1]*x + r.Coefficients[2]*z
}

// Leverage returns that of a row with a weight of 1.
func (r Reference) Leverage(x, z float64) float64 {
	row := mat.NewVecDense(3, []float64{1, x, z})
	return mat.Inner(row, r.Inverse, row)
}

// Setup says what to fit. Its formula is y ~ x + z unless it has another.
type Setup struct {
	Formula, Weights string
	rows.Folding
}

// Open opens a source until the test ends.
func Open(tb testing.TB, source table.Source) *dataset.Dataset {
	tb.Helper()
	data, err := dataset.Open(tb.Context(), source, 1)
	numtest.Must(tb, err)
	tb.Cleanup(func() { numtest.Must(tb, data.Close()) })
	return data
}

// Survey takes a census of a source, for one order.
func (s Setup) Survey(tb testing.TB, source table.Source, needs rows.Needs) *rows.Training {
	tb.Helper()
	data := Open(tb, source)
	recipe, _, err := data.Describe(tb.Context(), dataset.Request{Formula: cmp.Or(s.Formula, "y ~ x + z"), Weights: s.Weights})
	numtest.Must(tb, err)
	d, err := design.New(recipe)
	numtest.Must(tb, err)
	request := rows.Request{Demands: []rows.Demand{{Design: d, Needs: needs}}, Folding: s.Folding, Census: true, KeepSample: true, Again: true}
	training, err := rows.Survey(tb.Context(), data, request)
	numtest.Must(tb, err)
	tb.Cleanup(func() { numtest.Must(tb, training.Close()) })
	return training
}

// Run is a final fit.
type Run struct {
	Estimator fit.Estimator
	Data      *rows.Data
	Result    *fit.Result
}

// Fit makes the final fit of the estimator that some options ask for.
func (s Setup) Fit(tb testing.TB, source table.Source, registry fit.Registry, o fit.Options) Run {
	tb.Helper()
	o.Level = 0.95
	estimator, err := registry.New(o)
	numtest.Must(tb, err)
	training := s.Survey(tb, source, estimator.Needs())
	data, err := training.Sum(tb.Context(), training.Demands, rows.TenDigits)
	numtest.Must(tb, err)
	result, err := estimator.Fit(tb.Context(), data[0], fit.Job{Final: true})
	numtest.Must(tb, err)
	return Run{estimator, data[0], result}
}

// Estimates returns the coefficients in the summary.
func (r Run) Estimates() (estimates []float64) {
	for _, c := range r.Result.Summary.Coefficients {
		estimates = append(estimates, c.Estimate)
	}
	return estimates
}

// Predict returns a model's fitted values on the training rows.
func (r Run) Predict(tb testing.TB, f fit.Fitted) (fitted []float64) {
	tb.Helper()
	worker := rows.BlockWorker{Commit: func() error { return nil }}
	worker.Take = func(b rows.Block) error {
		framed := make([]float64, b.N)
		f.Predict(framed, b.Rows)
		for _, z := range framed {
			fitted = append(fitted, r.Data.Layout.TargetFrame().Restore(z))
		}
		return nil
	}
	err := r.Data.EachBlock(tb.Context(), rows.Pass{Serial: true}, design.Fitting, func() rows.BlockWorker { return worker })
	numtest.Must(tb, err)
	return fitted
}

// CheckContract tests what every kind promises of a fit to a table: that it
// loads with the same bits, refuses faulty parameters, and lowers to what it predicts.
func (r Run) CheckContract(t *testing.T, kind fit.Kind, data Table, faulty ...string) {
	t.Helper()
	l, registry := r.Data.Layout, fit.Registry{kind}
	want := r.Predict(t, r.Result.Fitted)
	name, parameters, err := r.Result.Save()
	numtest.Must(t, err)
	loaded, err := registry.Load(name, l, parameters)
	numtest.Must(t, err)
	numtest.AllNear(t, "the loaded model", r.Predict(t, loaded), want, 0)
	if _, again, err := loaded.Save(); err != nil || !bytes.Equal(again, parameters) {
		t.Errorf("the loaded model saves differently: %v", err)
	}
	for _, text := range append([]string{"", "[]", "{}"}, faulty...) {
		if _, err := registry.Load(name, l, json.RawMessage(text)); err == nil {
			t.Errorf("the parameters %q were loaded", text)
		}
	}
	program, err := lower.Program(l, r.Data.Tally.ExtentsOf(l.PredictorInputs()), r.Result.Lower)
	numtest.Must(t, err)
	for row := range 10 {
		numtest.Near(t, "the lowered model", data.evaluate(program.Result, row), want[row], 1e-9)
	}
}

// evaluate interprets an expression on a row. It gives NaN for an operation that it does not know.
func (t Table) evaluate(n *expr.Node, row int) float64 {
	if n.Op == expr.Net {
		return t.evaluate(n.Unrolled(), row)
	}
	var args []float64
	for _, arg := range n.Args {
		args = append(args, t.evaluate(arg, row))
	}
	switch n.Op {
	case expr.Constant:
		return n.Value
	case expr.Input:
		return t[n.Column.Name][row]
	case expr.Add:
		return floats.Sum(args)
	case expr.Multiply:
		return floats.Prod(args)
	case expr.Divide:
		return args[0] / args[1]
	case expr.Negate:
		return -args[0]
	case expr.Max:
		return slices.Max(args)
	case expr.Log:
		return math.Log(args[0])
	case expr.Tanh:
		return math.Tanh(args[0])
	default:
		return math.NaN()
	}
}
