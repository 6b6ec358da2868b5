package robust

import (
	"context"
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/outlier"
)

// huberErrors returns those of least squares, at another standard deviation, as MASS::rlm does.
func huberErrors(s *linear.Solution, deviation float64, moments *linear.Moments) inference.Errors {
	errors := inference.Errors{StdErrors: s.StdErrorsAt(deviation), DF: s.ResidualDF()}
	if slopes := slopesOf(s); len(slopes) > 0 && len(slopes) <= linear.MostTested {
		test := inference.Errors{Covariance: s.Covariance(deviation*deviation, errors.DF)}
		test.Covariance.Couple(moments, s.Layout)
		errors.Wald, errors.Tested = test.Test(s, slopes), len(slopes)
	}
	return errors
}

// slopesOf returns the columns that have estimates, but for the intercept.
func slopesOf(s *linear.Solution) (columns []int) {
	for j, value := range s.Estimates {
		if !math.IsNaN(value) && (j > 0 || !s.Layout.Intercept) {
			columns = append(columns, j)
		}
	}
	return columns
}

// noErrors is for a fit whose loss does not rise in every direction.
var noErrors = inference.Errors{Warnings: []string{
	"there are no standard errors, since the rows that kept their weight do not determine every coefficient; " +
		"join the rare levels, or use fewer terms",
}}

// sandwichErrors returns those of --se.
func (r *run) sandwichErrors(ctx context.Context, at estimate, method inference.Method) (inference.Errors, error) {
	newton := r.residuals(at.stable).Newton(at.Scaled)
	moments, err := newton.SumBlocks(ctx, nil, design.FittingExtended)
	if err != nil {
		return inference.Errors{}, err
	}
	solution := linear.Solve(moments.System(r.Layout).InOrder(), r.Threads)
	if solution.Rank < r.plain.Rank {
		return noErrors, nil
	}
	return inference.Regression{Data: newton, Solution: solution.At(at.stable)}.Errors(ctx, method)
}

// mmErrors returns those of Croux, Dhaene and Hoorelbeke (2003), which are robustbase's. They allow for
// unequal variance, for outliers on one side, and for the error of the scale.
//
// The bread is Σψ′·x·xᵀ. A row's score is ψ·x − v·(χ − ½), where χ is its share of the S-estimate's
// loss, and v = Σψ′·u·x / Σχ′·u says how the scale moves the equations. The meat is the sum of their squares.
func (r *run) mmErrors(ctx context.Context, at estimate) (inference.Errors, error) {
	bread, err := r.mmBread(ctx, at)
	if err != nil {
		return inference.Errors{}, err
	}
	meat, scale, err := r.mmMeat(ctx, at)
	if err != nil {
		return inference.Errors{}, err
	}
	p := r.Layout.Width()
	v := dd.NewVector(p)
	kernel.AddScaledDD(v, bread.Gram.Row(p).Slice(0, p), dd.Of(1/scale.fall))
	crossed := meat.Gram.Row(p).Slice(0, p) // Σψ·χ·x
	for j := range p {
		row := meat.Gram.Row(j).Slice(0, p)
		kernel.AddScaledDD(row, crossed, v.At(j).Neg())
		kernel.AddScaledDD(row, v, v.At(j).Mul(dd.Of(scale.squares-r.rows/4)).Sub(crossed.At(j)))
	}
	solution := linear.Solve(bread, r.Threads)
	if solution.Rank < r.plain.Rank {
		return noErrors, nil
	}
	solution = solution.At(at.stable)
	sandwich := solution.Sandwich(meat.Gram, r.Threads)
	sandwich.MendCorrelations()
	return inference.FromSandwich(solution, sandwich, r.plain.ResidualDF()), nil
}

// mmBread returns the sums under ψ′, with the residual for the response.
func (r *run) mmBread(ctx context.Context, at estimate) (*linear.System, error) {
	moments, err := r.residuals(at.stable).Reweighed(func() outlier.Weigher {
		return outlier.Weigher{Weigh: func(slopes []float64, b *outlier.Block) []float64 {
			b.Clip(2 * at.Tuning * at.Scale)
			for i, residual := range b.Weighted {
				slopes[i] = at.Slope(residual / at.Scale)
			}
			return b.Plain
		}}
	}).SumBlocks(ctx, nil, r.precision)
	if err != nil {
		return nil, err
	}
	return moments.System(r.Layout).InOrder(), nil
}

// scaleSums are Σχ′·u and Σχ², at the S-estimate.
type scaleSums struct{ fall, squares float64 }

// mmMeat returns the sums under (scale·ψ)², with χ/(scale·ψ) for the response.
func (r *run) mmMeat(ctx context.Context, at estimate) (*linear.System, scaleSums, error) {
	var total scaleSums
	chi := outlier.Breakdown
	moments, err := r.residuals(at.stable).Reweighed(func() outlier.Weigher {
		var own scaleSums
		initial := r.residuals(at.initial).NewBlock()
		weigh := func(weights []float64, b *outlier.Block) []float64 {
			initial.Set(b.Block)
			for i, residual := range b.Weighted {
				u := initial.Weighted[i] / at.Scale
				share, pull := chi.Share(u), at.Scale*at.Psi(residual/at.Scale)
				own.fall += u * chi.Psi(u) * 6 / (chi.Tuning * chi.Tuning)
				own.squares += share * share
				weights[i], b.Plain[i] = pull*pull, 0
				if weights[i] > 0 {
					b.Plain[i] = share / pull / b.Root(i)
				}
			}
			return b.Plain
		}
		return outlier.Weigher{Weigh: weigh, Commit: func() {
			total = scaleSums{total.fall + own.fall, total.squares + own.squares}
			own = scaleSums{}
		}}
	}).SumBlocks(ctx, nil, r.precision)
	if err != nil {
		return nil, total, err
	}
	return moments.System(r.Layout).InOrder(), total, nil
}
