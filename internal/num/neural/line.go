package neural

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/leastsq"
)

// mostLineInputs is where the line would come to cost more than the net.
const mostLineInputs = 1024

// line is an intercept, and then a slope for each input. A nil line is 0.
type line []float64

func (l line) at(x []float64) float64 {
	if l == nil {
		return 0
	}
	return l[0] + kernel.Dot(x, l[1:])
}

// lineSums are the cross-products of 1, x and y. They are taken about the
// first row, since columns that are not standardised may lie far from 0.
type lineSums struct {
	gram        *leastsq.Gram
	size        int
	origin, row []float64
	all         []float64
}

func sumForLine(ctx context.Context, rows *batches.Store[float32]) (*lineSums, error) {
	size := rows.Columns() + 2
	s := &lineSums{gram: leastsq.NewGram(size), size: size, all: make([]float64, size*size)}
	err := rows.NewReader(0).Epoch(ctx, false, passRows, func(b batches.Block[float32]) error {
		s.add(b)
		return nil
	})
	s.gram.Take(s.all)
	return s, err
}

func (s *lineSums) add(rows batches.Block[float32]) {
	for i := range rows.Len() {
		x, y, weight := rows.Row(i)
		s.row = append(s.row[:0], 1)
		s.row = batches.AppendAs(s.row, x)
		s.row = append(s.row, float64(y))
		if s.origin == nil {
			s.origin = slices.Clone(s.row[1:])
		}
		kernel.AddScaled(s.row[1:], s.origin, -1)
		s.gram.Add(s.row, math.Sqrt(float64(weight)))
	}
}

// lineWithout returns the least-squares line of all the rows but some.
func (s *lineSums) lineWithout(held batches.Block[float32]) line {
	products := make([]float64, len(s.all))
	n := s.size - 1
	s.add(held)
	s.gram.Take(products)
	kernel.Blend(products, s.all, -1, 1) // all the rows, less those held out
	var a []float64
	for i := range n {
		a = append(a, products[i*s.size:][:n]...)
		a[i*n+i] += 1e-10*s.all[i*s.size+i] + 1e-100 // for columns that are dependent or constant on these rows
	}
	w := slices.Clone(products[n*s.size:][:n])
	if !descent.Solve(a, w) {
		clear(w)
		w[0] = products[n*s.size] / products[0]
	}
	w[0] += s.origin[n-1] - kernel.Dot(w[1:], s.origin[:n-1])
	return w
}

// fitLine returns the least-squares line and its RMSE, which is never 0.
func fitLine(ctx context.Context, rows *batches.Store[float32]) (_ line, rmse float64, err error) {
	sums, err := sumForLine(ctx, rows)
	if err != nil {
		return nil, 0, err
	}
	best := sums.lineWithout(batches.Block[float32]{})
	sse := 0.0
	err = rows.NewReader(0).Epoch(ctx, false, passRows, func(b batches.Block[float32]) error {
		sse += sumOfSquares(residuals(best.at, b))
		return nil
	})
	return best, max(math.Sqrt(sse/sums.all[0]), 1e-12), err
}

// lineSSE returns the held-out error of least squares on the trials' folds.
func lineSSE(ctx context.Context, rows *batches.Store[float32], trials []trial) (sse float64, err error) {
	sums, err := sumForLine(ctx, rows)
	if err != nil {
		return 0, err
	}
	for _, trial := range trials {
		best := sums.lineWithout(trial.held)
		sse += sumOfSquares(residuals(best.at, trial.held))
	}
	return sse, nil
}
