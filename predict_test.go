package regress_test

import (
	"errors"
	"math"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

func TestPredictBlocksHandsOverEveryRowInOrder(t *testing.T) {
	// The residuals 1, −1, −1 and 1 are orthogonal to x, so the fit is y = 1 + 2x.
	m, err := regress.Fit(t.Context(), table.Columns(
		table.Numbers("x", []float64{0, 1, 2, 3}), table.Numbers("y", []float64{2, 2, 4, 8}),
	), regress.Spec{})
	if err != nil {
		t.Fatal(err)
	}
	const rows, missing = 300_000, 1234
	x := make([]float64, rows)
	for r := range x {
		x[r] = float64(r)
	}
	x[missing] = math.NaN()
	source := table.Columns(table.Numbers("x", x))

	for _, interval := range []regress.Interval{regress.NoInterval, regress.PredictionInterval} {
		row := 0
		warnings, err := m.PredictBlocks(t.Context(), source, regress.PredictOptions{Interval: interval}, func(b regress.PredictionBlock) error {
			if len(b.Values) == 0 || len(b.Values) == rows || (b.Low == nil) != (interval == regress.NoInterval) {
				t.Errorf("a block has %d values and %d limits", len(b.Values), len(b.Low))
			}
			for i, got := range b.Values {
				want := 1 + 2*x[row]
				if math.IsNaN(got) != (row == missing) || math.Abs(got-want) > 1e-6 {
					return errors.New("a prediction is wrong, or out of order")
				}
				if b.Low != nil && (b.Low[i] >= got || b.High[i] <= got) {
					return errors.New("an interval does not hold its prediction")
				}
				row++
			}
			return nil
		})
		if err != nil || row != rows || len(warnings) == 0 {
			t.Errorf("stopped at row %d, with the warnings %q and the error %v", row, warnings, err)
		}
	}

	stop := errors.New("stop")
	calls := 0
	_, err = m.PredictBlocks(t.Context(), source, regress.PredictOptions{}, func(regress.PredictionBlock) error {
		calls++
		return stop
	})
	if !errors.Is(err, stop) || calls != 1 {
		t.Errorf("after the receiver's error, there were %d calls, and the error %v", calls, err)
	}
}
