package ols

import (
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// Summariser serves the classic errors, which are all that an estimator whose needs merge can have.
func (e *estimator) Summariser(l *design.Layout, moments *linear.Many) func(group int32) *fit.Result {
	solver, names := moments.NewSolver(l), l.Names()
	described := new(describedOnly)
	result := &fit.Result{Fitted: described, Summary: summary.Fit{Rank: len(names), Parameters: float64(len(names)), Solver: exact}}
	return func(group int32) *fit.Result {
		if !solver.Solve(group, rows.TenDigits) {
			return nil
		}
		df := solver.DF
		critical := linear.TCritical(e.Level, df)
		table := make([]summary.Coefficient, len(names))
		var largest float64 // of the terms
		for j, estimate := range solver.Estimates {
			table[j] = inference.NewCoefficient(names[j], estimate, inference.NewUncertainty(estimate, solver.StdErrors[j], critical, df))
			largest = max(largest, math.Abs(estimate)*solver.Sizes[j])
		}
		result.Statistics, result.Summary.Coefficients = solver.Statistics, table
		described.digits = fit.EquationDigits(largest, result.ResponseSD)
		return result
	}
}

// describedOnly is a model that has only its description.
type describedOnly struct {
	fit.Fitted
	digits int
}

func (d *describedOnly) Describe(s *summary.Fit) { s.Title, s.Equations.Digits = title, d.digits }
