package fit

import (
	"context"
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
)

// LeastSquares returns the exact solution for a job. For a final one, it makes
// another pass if even double-double moments left fewer than ten digits. Where
// the rows cannot be read again, it refuses such a fit.
func LeastSquares(ctx context.Context, data *rows.Data, job Job) (*linear.Solution, error) {
	s := data.Solve(job.Train)
	switch {
	case !job.Final || max(s.ErrorBound, s.SSEErrorBound) <= rows.TenDigits:
		return s, ctx.Err()
	case !data.CanPass():
		return s, CheckDigits(data, s.ErrorBound)
	}
	total := s.NewRefiner()
	err := data.EachBlock(ctx, rows.Pass{}, design.FittingExtended, func() rows.BlockWorker {
		own := total.Fork()
		return rows.BlockWorker{
			Take: func(b rows.Block) error {
				own.Add(b.Rows)
				return nil
			},
			Commit: func() error {
				total.Take(own)
				return nil
			},
		}
	})
	if err != nil {
		return nil, err
	}
	s.Refine(total, data.Threads)
	return s, CheckDigits(data, s.ErrorBound)
}

// CheckDigits refuses a fit whose error may be more than ten digits allow.
func CheckDigits(data *rows.Data, bound float64) error {
	if bound <= 1e-10 || math.IsNaN(bound) {
		return nil
	}
	return data.Fault("the columns are so nearly dependent that one pass of sums cannot give ten digits, " +
		"as with very high powers, or rows that lie far from the rest in several columns; " +
		"fit all the rows at once from a file, by exact least squares, which reads them again")
}
