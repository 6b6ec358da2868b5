package online

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"testing"

	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
)

// push adds the rows of a table from one position up to another, weighted by w.
func push(t *testing.T, s *Sum, data numtest.Table, from, to int) {
	t.Helper()
	n := data.Numbers
	for r := from; r < to; r++ {
		numtest.Must(t, s.Add([]float64{n["x"][r], n["z"][r]}, n["y"][r], n["w"][r]))
	}
}

func sumOf(t *testing.T, data numtest.Table, from, to int) *Sum {
	t.Helper()
	s, err := New("y", []string{"x", "z"})
	numtest.Must(t, err)
	push(t, s, data, from, to)
	return s
}

// expectFit compares a sum with least squares on a table, weighted by w.
func expectFit(t *testing.T, s *Sum, data numtest.Table, count int64) {
	t.Helper()
	d, err := s.Data(rows.Needs{Solves: true})
	numtest.Must(t, err)
	got := d.Solve(nil)
	want := numtest.NewModel(t, data, "y ~ x + z", "w").Plain().LeastSquares()
	numtest.AllNear(t, "the estimates", got.Estimates, want.Coefficients.Floats(), 1e-12)
	numtest.Near(t, "the SSE", got.Statistics().SSE, want.SSE, 1e-12)
	if got.Rows != count || d.Tally.Rows != count {
		t.Errorf("got %d rows, and %d in the tally, want %d", got.Rows, d.Tally.Rows, count)
	}
}

func TestWeightsGiveWeightedLeastSquares(t *testing.T) {
	data := numtest.Random(1, 1200)
	for r := range 600 { // more than a block is summed before any row has a weight
		data.Numbers["w"][r] = 1
	}
	data.Numbers["w"][700] = 0
	expectFit(t, sumOf(t, data, 0, 1200), data, 1199)
}

func TestLaterRowsMayOutgrowTheFirst(t *testing.T) {
	data := numtest.Random(2, 1200)
	for r := range 600 {
		data.Numbers["z"][r] *= 1e-200
	}
	expectFit(t, sumOf(t, data, 0, 1200), data, 1200)
}

func TestForgettingDiscountsTheWeightsAndTheCount(t *testing.T) {
	data := numtest.Random(3, 300)
	s := sumOf(t, data, 0, 100)
	numtest.Must(t, s.Forget(0.5))
	push(t, s, data, 100, 200)
	numtest.Must(t, s.Forget(0.2))
	push(t, s, data, 200, 300)
	for r := range 200 {
		data.Numbers["w"][r] *= 0.2
		if r < 100 {
			data.Numbers["w"][r] *= 0.5
		}
	}
	expectFit(t, s, data, 10+20+100)

	// Faint rows still determine the coefficients, until nothing is left of them.
	numtest.Must(t, s.Forget(0x1p-40))
	faint, err := s.Data(rows.Needs{})
	numtest.Must(t, err)
	want := numtest.NewModel(t, data, "y ~ x + z", "w").Plain().LeastSquares()
	numtest.AllNear(t, "the faint estimates", faint.Solve(nil).Estimates, want.Coefficients.Floats(), 1e-12)
	numtest.Near(t, "the faint SSE", faint.Solve(nil).Statistics().SSE, want.SSE*0x1p-40, 1e-12)
	if faint.Tally.Rows != 4 {
		t.Errorf("got %d rows for 3 coefficients", faint.Tally.Rows)
	}
	numtest.Must(t, s.Forget(1e-300))
	numtest.Must(t, s.Forget(1e-300))
	if _, err := s.Data(rows.Needs{}); !errors.Is(err, read.ErrNoRows) {
		t.Errorf("got %v", err)
	}
	for _, share := range []float64{0, -1, 1.5, math.NaN()} {
		if s.Forget(share) == nil {
			t.Errorf("the share %v was taken", share)
		}
	}
}

func TestSumsInDifferentFramesMerge(t *testing.T) {
	data := numtest.Random(4, 300)
	for r := 100; r < 300; r++ {
		data.Numbers["x"][r] = 1e4 + 100*data.Numbers["x"][r]
	}
	faded := sumOf(t, data, 100, 300)
	numtest.Must(t, faded.Forget(0.25))
	before := faded.Save()
	total := sumOf(t, data, 0, 0)
	for _, part := range []*Sum{sumOf(t, data, 0, 100), sumOf(t, data, 0, 0), faded} {
		numtest.Must(t, total.Merge(part))
	}
	for r := 100; r < 300; r++ {
		data.Numbers["w"][r] *= 0.25
	}
	expectFit(t, total, data, 150)
	if !reflect.DeepEqual(faded.Save(), before) {
		t.Error("merging changed the other sum")
	}

	other, err := New("y", []string{"z", "x"})
	numtest.Must(t, err)
	if total.Merge(other) == nil {
		t.Error("sums of different columns merged")
	}
}

func TestALoadedSumGoesOnAsTheSavedOneDoes(t *testing.T) {
	data := numtest.Random(5, 200)
	for _, count := range []int{0, 120} {
		s := sumOf(t, data, 0, count)
		numtest.Must(t, s.Forget(0.7))
		text, err := json.Marshal(s.Save())
		numtest.Must(t, err)
		var saved Saved
		numtest.Must(t, json.Unmarshal(text, &saved))
		loaded, err := saved.Load()
		numtest.Must(t, err)
		push(t, s, data, count, 200)
		push(t, loaded, data, count, 200)
		if !reflect.DeepEqual(loaded.Save(), s.Save()) {
			t.Errorf("saved after %d rows, the sums differ", count)
		}
	}
}

func TestDataKeepsTheRowsThatItWasGiven(t *testing.T) {
	data := numtest.Random(6, 100)
	s := sumOf(t, data, 0, 50)
	d, err := s.Data(rows.Needs{})
	numtest.Must(t, err)
	want := d.Solve(nil).Estimates
	data.Numbers["x"][60] = 1e200
	push(t, s, data, 50, 100)
	numtest.Must(t, s.Forget(0.5))
	numtest.AllNear(t, "the estimates", d.Solve(nil).Estimates, want, 0)
}

func TestFaultsHaveCausesAndChangeNothing(t *testing.T) {
	s := sumOf(t, numtest.Table{}, 0, 0)
	for name, err := range map[string]error{
		"an infinite predictor": s.Add([]float64{1, math.Inf(1)}, 1, 1),
		"a missing response":    s.Add([]float64{1, 2}, math.NaN(), 1),
		"a negative weight":     s.Add([]float64{1, 2}, 1, -1),
		"an infinite weight":    s.Add([]float64{1, 2}, 1, math.Inf(1)),
	} {
		if !errors.Is(err, read.ErrBadCell) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if s.Add([]float64{1}, 1, 1) == nil {
		t.Error("a short row was taken")
	}
	if _, err := s.Data(rows.Needs{}); !errors.Is(err, read.ErrNoRows) {
		t.Errorf("with no rows: got %v", err)
	}

	names := make([]string, linear.MaxColumns)
	for j := range names {
		names[j] = fmt.Sprint("x", j)
	}
	if _, err := New("y", names); !errors.Is(err, read.ErrLimit) {
		t.Errorf("with too many columns: got %v", err)
	}
}
