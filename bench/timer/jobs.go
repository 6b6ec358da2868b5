package main

import (
	"context"
	"encoding/json"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

// A job prepares the call to time, and says how many times the call repeats its work.
type job func(x [][]float64, y []float64, args []string) (call func() ([]float64, error), repeats int, err error)

var jobs = map[string]job{
	"fitxy":   repeated(fitXY),
	"gonum":   repeated(gonumQR),
	"fit":     fit,
	"select":  choose,
	"descend": descend,
	"row":     predictRow,
}

func coefficients(m *regress.Model, err error) ([]float64, error) {
	if err != nil {
		return nil, err
	}
	return m.Coefficients(), nil
}

// repeated makes a job of a fit. It takes the number of times to repeat it.
func repeated(fit func(x [][]float64, y []float64) ([]float64, error)) job {
	return func(x [][]float64, y []float64, args []string) (func() ([]float64, error), int, error) {
		repeats, err := strconv.Atoi(args[0])
		return func() (answer []float64, err error) {
			for i := 0; i < repeats && err == nil; i++ {
				answer, err = fit(x, y)
			}
			return answer, err
		}, repeats, err
	}
}

func fitXY(x [][]float64, y []float64) ([]float64, error) { return coefficients(regress.FitXY(x, y)) }

func gonumQR(x [][]float64, y []float64) ([]float64, error) {
	design := mat.NewDense(len(x), 1+len(x[0]), nil)
	for i, row := range x {
		design.Set(i, 0, 1)
		copy(design.RawRowView(i)[1:], row)
	}
	var beta mat.VecDense
	err := beta.SolveVec(design, mat.NewVecDense(len(y), y))
	return beta.RawVector().Data, err
}

// fit takes a formula, and then perhaps "lasso".
func fit(x [][]float64, y []float64, args []string) (func() ([]float64, error), int, error) {
	spec := regress.Spec{Formula: args[0]}
	if len(args) > 1 {
		spec.Lasso = regress.Auto()
	}
	return func() ([]float64, error) { return coefficients(regress.Fit(context.Background(), source(x, y), spec)) }, 1, nil
}

func source(x [][]float64, y []float64) table.Source {
	return table.Rows(x, nil, table.Numbers("y", y))
}

// choose takes a formula with a range, and answers with each candidate's cross-validated error.
func choose(x [][]float64, y []float64, args []string) (func() ([]float64, error), int, error) {
	return func() (errors []float64, err error) {
		_, selection, err := regress.Select(context.Background(), source(x, y), regress.Spec{Formula: args[0]}, regress.Candidates{})
		for _, c := range selection.Candidates {
			errors = append(errors, c.CVRMSE)
		}
		return errors, err
	}, 1, nil
}

// descend takes a regress.Spec as JSON, and answers with the training RMSE.
func descend(x [][]float64, y []float64, args []string) (func() ([]float64, error), int, error) {
	spec := regress.Spec{Checks: regress.NoChecks}
	err := json.Unmarshal([]byte(args[0]), &spec)
	return func() ([]float64, error) {
		m, err := regress.Fit(context.Background(), source(x, y), spec)
		if err != nil {
			return nil, err
		}
		return []float64{m.Summary().RMSE}, nil
	}, 1, err
}

func predictRow(x [][]float64, y []float64, _ []string) (func() ([]float64, error), int, error) {
	const repeats = 1_000_000
	m, err := regress.FitXY(x, y)
	if err != nil {
		return nil, 0, err
	}
	predictor, err := m.Predictor()
	return func() (_ []float64, err error) {
		var prediction float64
		for i := 0; i < repeats && err == nil; i++ {
			prediction, err = predictor.Predict(x[0])
		}
		return []float64{prediction}, err
	}, repeats, err
}
