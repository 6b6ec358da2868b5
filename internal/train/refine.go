package train

import (
	"context"
	"errors"

	"github.com/regress/regress/internal/dataset"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/linear"
)

// refine makes another pass if even double-double moments left fewer than ten
// digits. Where the rows cannot be read again, it refuses such a fit.
func (e *Experiment) refine(ctx context.Context, s *linear.Solution) error {
	if max(s.Doubt, s.SSEDoubt) <= mostDoubt {
		return nil
	}
	if !e.Sample.Complete() && (e.rowless || !e.Again && !e.Rereadable()) {
		if err := checkDigits(s); err != nil {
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

// checkDigits refuses a solution whose coefficients are in doubt.
func checkDigits(s *linear.Solution) error {
	if s.Doubt <= 5*mostDoubt {
		return nil
	}
	return errors.New("the columns are so nearly dependent, as very high powers are, or columns that some rows take far from the rest together, " +
		"that one pass of sums cannot give ten digits; fit all the rows at once from a file, or use fewer powers or the columns' differences")
}
