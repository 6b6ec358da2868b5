package batches

import (
	"context"
	"errors"
	"math"
)

// blockRows is how many rows a copy takes at a time.
const blockRows = 1024

// Map returns a new store of the rows that a view keeps, each changed by a
// function that may overwrite x and returns the new response. The copy is
// spooled if the original is, or if the two would pass its budget.
func (s *Store[T]) Map(ctx context.Context, change func(x []float64, y float64) float64) (*Store[T], error) {
	mapped := New[T](s.Columns(), s.weighted, math.MaxInt64)
	if s.Spooled() || int64(s.count)*s.rowBytes() > s.budget/2 {
		mapped.budget = 0
	}
	mapped.Expect(s.Rows())
	var x, y, weight []float64
	err := s.NewReader(0).Epoch(ctx, false, blockRows, func(rows Block[T]) error {
		x = x[:0]
		y = y[:0]
		weight = weight[:0]
		for i := range rows.Len() {
			row, response, w := rows.Row(i)
			x = AppendAs(x, row)
			weight = append(weight, float64(w))
			y = append(y, change(x[i*s.Columns():], float64(response)))
		}
		return mapped.Append(x, y, weight)
	})
	if err != nil {
		return nil, errors.Join(err, mapped.Close())
	}
	return mapped, nil
}
