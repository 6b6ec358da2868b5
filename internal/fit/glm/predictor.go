package glm

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/internal/within"
)

// predictor is how some coefficients make η, and how a regression finds a step in them.
// The coefficients start with the stable ones of the layout's columns.
type predictor interface {
	// all returns the rows, whose blocks combine takes.
	all() *rows.Data
	combine(dst []float64, b rows.Block, coefficients []float64)
	// step makes the passes of a step. There is none from outside the family's range, or from above the ceiling.
	step(ctx context.Context, p position) (step, error)
	// open returns a direction that moves no row of a view that has weight, and every other row that those leave
	// free to move. Its size is such that a product under 1 is only rounding. The rank is that of all the rows.
	open(ctx context.Context, remaining *rows.Data, rank int) ([]float64, error)
	// setAside has the later steps do without the rows that a position separates.
	setAside(p position) error
	// fitted returns the model of some coefficients, given the last step.
	fitted(ctx context.Context, coefficients []float64, last step) (*model, error)
	// regression returns that of the working response, which the last step solved from a position.
	regression(p position, last step) inference.Regression
}

// step is the regression of the working residuals at some coefficients.
type step struct {
	totals
	coefficients []float64
	solution     *linear.Solution // nil if there is no step
	// decrement is the fall in the deviance that it promises.
	decrement float64

	moments    *linear.Moments    // of columns
	projection *within.Projection // of absorbed effects
}

// columns is the predictor of a sum of columns.
type columns struct {
	*rows.Data
	train fold.Set
	// precision is that of the sums. They may start in float64, since a step mends what the last one rounded.
	precision design.Purpose
}

func newColumns(data *rows.Data, train fold.Set) *columns {
	c := &columns{Data: data, train: train, precision: design.Fitting}
	if data.SampleIsAll() { // so few rows cost little
		c.precision = design.FittingExtended
	}
	return c
}

func (c *columns) all() *rows.Data { return c.Data }

func (c *columns) combine(dst []float64, b rows.Block, stable []float64) {
	c.Layout.Combine(dst, b.Rows, stable)
}

// roughEnough is the most relative error that sums in float64 may leave in a covariance.
const roughEnough = 1e-9

func (c *columns) step(ctx context.Context, p position) (s step, err error) {
	s.moments, err = p.working(&s.totals).SumBlocks(ctx, c.train, c.precision)
	if err != nil || !(s.deviance < p.ceiling) {
		return s, err
	}
	s.solve(c.Layout, c.Threads)
	doubt := s.solution.ErrorBound
	if p.suspects != nil && !math.IsInf(doubt, 1) { // most coefficients of the test are 0, and their digits are no matter
		doubt = s.solution.PivotError()
	}
	if c.precision == design.Fitting && doubt > roughEnough {
		c.precision = design.FittingExtended
		return c.step(ctx, p)
	}
	return s, nil
}

// solve finds the step from its moments.
func (s *step) solve(l *design.Layout, threads int) {
	s.solution = linear.Solve(s.moments.System(l), threads)
	s.coefficients = s.solution.Stable
	s.decrement = math.Ldexp(s.moments.System(l).Explained(s.coefficients), -l.WeightExponent)
}

func (c *columns) open(ctx context.Context, remaining *rows.Data, rank int) ([]float64, error) {
	moments, err := remaining.SumBlocks(ctx, c.train, design.FittingExtended)
	if err != nil {
		return nil, err
	}
	solution := linear.Solve(moments.System(c.Layout), c.Threads)
	if solution.Rank >= rank {
		return nil, nil
	}
	direction := solution.NullVector()
	floats.Scale(1e9, direction)
	return direction, nil
}

// setAside has nothing to do, since those rows have no weight.
func (c *columns) setAside(position) error { return nil }

func (c *columns) fitted(_ context.Context, stable []float64, _ step) (*model, error) {
	return &model{Linear: fit.Linear{Layout: c.Layout, Stable: stable}}, nil
}

func (c *columns) regression(p position, last step) inference.Regression {
	system := last.moments.System(c.Layout)
	system.Rows -= last.separated
	system.AddToResponse(p.coefficients)
	p.whole = true
	return inference.Regression{Data: p.working(nil), Solution: linear.Solve(system, c.Threads)}
}
