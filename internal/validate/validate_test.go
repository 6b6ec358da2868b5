package validate

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/fittest"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/table"
)

// refitRMSE returns the weighted error of each row, by a fit to the rows in other folds.
func refitRMSE(t *testing.T, data fittest.Table, folds int) float64 {
	t.Helper()
	var squares []float64
	for r, y := range data["y"] {
		others := data.Where(func(other int) bool { return other%folds != r%folds })
		miss := y - others.Regress(t, "w", 0).At(data["x"][r], data["z"][r])
		squares = append(squares, miss*miss)
	}
	return math.Sqrt(stat.Mean(squares, data["w"]))
}

func TestFoldErrorsAreThoseOfRefits(t *testing.T) {
	data := fittest.Random(30, fittest.Plane)
	folds := table.Strings("fold", slices.Repeat([]string{"a", "b", "c"}, 10))
	setup := fittest.Setup{Weights: "w", Folding: rows.Folding{Validate: true, Column: "fold"}}
	run := setup.Fit(t, data.Source(folds), kinds.All, fit.Options{})
	trial, err := Candidate{run.Estimator, run.Data}.Try(t.Context(), run.Data.Splits(3))
	numtest.Must(t, err)
	numtest.Must(t, Score(t.Context(), trial))
	numtest.Near(t, "by moments", trial.Pooled().RMSE(), refitRMSE(t, data, 3), 1e-10)
	byRows, err := trial.Outcome(t.Context())
	numtest.Must(t, err)
	numtest.Near(t, "by rows", byRows.RMSE(), refitRMSE(t, data, 3), 1e-10)
}

func TestLeaveOneOutIsThatOfRefits(t *testing.T) {
	data := fittest.Random(30, fittest.Plane)
	setup := fittest.Setup{Weights: "w", Folding: rows.Folding{Validate: true, LeaveOneOut: true}}
	run := setup.Fit(t, data.Source(), kinds.All, fit.Options{})
	c := Candidate{run.Estimator, run.Data}
	cv, err := c.Final(t.Context(), run.Result, model.New(run.Data, run.Result))
	numtest.Must(t, err)
	numtest.Near(t, "by leverage", cv.RMSE(), refitRMSE(t, data, 30), 1e-10)
	if _, err := c.leaveOneOut(t.Context(), nil); err == nil {
		t.Error("a fit with no solution was accepted")
	}
}
