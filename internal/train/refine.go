package train

import (
	"context"
	"errors"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/dataset"
)

// refine makes another pass if even double-double moments left fewer than ten
// digits. Where the rows cannot be read again, it refuses such a fit.
func (e *Experiment) refine(ctx context.Context, s *linear.Solution) error {
	if max(s.ErrorBound, s.SSEErrorBound) <= mostError {
		return nil
	}
	inMemory := e.Sample != nil && e.Sample.Complete()
	if !inMemory && (e.rowless || !e.Again && !e.Rereadable()) {
		if err := checkDigits(s.ErrorBound); err != nil {
			return e.Fault("%v", err)
		}
		return nil
	}
	total := s.NewRefiner()
	err := e.eachTraining(ctx, s.Layout, nil, false, func() dataset.Worker {
		own, encoder := total.Fork(), s.Layout.NewEncoder(e.Rules.Inputs, design.FittingExtended)
		return dataset.Worker{
			Take: func(v *design.Values) error {
				rows, err := encoder.Encode(v)
				if err == nil {
					own.Add(rows)
				}
				return err
			},
			Commit: func() error {
				total.Take(own)
				return nil
			},
		}
	})
	if err == nil {
		s.Refine(total, e.Threads)
	}
	return err
}

// checkDigits refuses a fit that is in more doubt than ten digits allow.
func checkDigits(doubt float64) error {
	if !(doubt > 1e-10) {
		return nil
	}
	return errors.New("the columns are so nearly dependent that one pass of sums cannot give ten digits, " +
		"as with very high powers, or rows that lie far from the rest in several columns; " +
		"fit all the rows at once from a file, by exact least squares, which reads them again")
}
