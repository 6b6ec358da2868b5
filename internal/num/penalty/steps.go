package penalty

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/fold"
)

// Under a family, half the deviance takes the place of the squares. Near any coefficients it is, but for a constant, a
// regression under working weights. So each step of Newton's method is one of this package's problems, though
// its columns keep the scales that the rows' own weights gave them.

// Standard is the standardised columns of some rows, which a penalty acts on.
type Standard struct {
	layout *design.Layout
	basis  *linear.Basis
	scales []float64
}

// NewStandard standardises the columns on some folds.
func NewStandard(data Data, train fold.Set) *Standard {
	return &Standard{data.layout(), linear.NewBasis(data.layout()), data.scaling(train).Scales}
}

// Null returns the standard that leaves out every column but the intercept.
func (s *Standard) Null() *Standard {
	return &Standard{s.layout, s.basis, make([]float64, len(s.scales))}
}

// Standardised returns the coefficients that a penalty acts on, by column, from stable ones.
func (s *Standard) Standardised(stable []float64) []float64 {
	w := s.basis.ToShifted(stable)
	kernel.Multiply(w, w, s.scales)
	return w
}

// Cost returns what a penalty adds to the deviance of some stable coefficients: ridge·‖w‖² + 2·lasso·‖w‖₁.
func (s *Standard) Cost(penalty Penalty, stable []float64) (cost float64) {
	for _, w := range s.Standardised(stable) {
		cost += penalty.Ridge*w*w + penalty.Lasso*math.Abs(2*w)
	}
	return cost
}

// Working is the regression of a step, from some coefficients: [WorkingSums] or [WorkingRows].
type Working interface {
	// problem returns it, with its start. It may leave out a column that a lasso holds at 0 there.
	problem(s *Standard, lasso float64) (p *problem, stable []float64)
	// Move returns the squared length of a move to other coefficients, under the working weights, and the rise in
	// the deviance that the regression expects of it.
	Move(stable []float64) (squared, rise float64)
}

// Step returns the coefficients that minimise a working regression and a penalty. It is all the arithmetic of a step.
func (s *Standard) Step(ctx context.Context, working Working, penalty Penalty) (*Fit, error) {
	penalty = penalty.framed(s.layout)
	p, stable := working.problem(s, penalty.Lasso)
	if len(p.live) == 0 {
		return p.fitOf(nil, 0), nil
	}
	if penalty.Lasso == 0 {
		return p.solveRidge(ctx, penalty.Ridge)
	}
	d := s.descentFrom(p, stable, penalty)
	converged := d.solve(ctx, penalty, finalTolerance)
	if p.moments != nil {
		return p.finishLasso(ctx, d.w, penalty), ctx.Err()
	}
	fit := p.fitOf(d.w, float64(len(d.support())))
	fit.Converged = converged && d.resolves(penalty.Lasso)
	return fit, ctx.Err()
}

// RoughStep is Step in float64, for a path. It does not count the parameters.
func (s *Standard) RoughStep(ctx context.Context, working Working, penalty Penalty) (*Fit, error) {
	framed := penalty.framed(s.layout)
	p, stable := working.problem(s, framed.Lasso)
	if p.rows != nil {
		defer p.rows.columns.Release()
	}
	switch {
	case p.rows == nil:
	case 2*len(p.live) < len(p.rows.residuals):
		p.newForm = p.rows.gram
	case framed.Lasso == 0:
		w := make([]float64, len(p.live))
		p.rows.ridge()(w, framed.Ridge)
		return p.fitOf(w, 0), ctx.Err()
	}
	d := s.descentFrom(p, stable, framed)
	d.floor = 1e-10
	d.mostSweeps = 500
	if !d.solve(ctx, framed, 1e-7) && p.moments != nil {
		return s.Step(ctx, working, penalty)
	}
	return p.fitOf(d.w, 0), ctx.Err()
}

// Grids returns the penalties that a search may try, given the regression at the null model. Along each grid they fall.
// The first hundred of a lasso's are glmnet's, and a hundred more follow.
func (s *Standard) Grids(search Search, null Working, rows int64) (grids [][]Penalty) {
	p, _ := null.problem(s, 0)
	depth := 1e-4
	if int64(len(p.live)) > rows {
		depth = 1e-2
	}
	search.Penalty = search.framed(s.layout)
	for _, path := range search.paths(p, rows, depth) {
		var grid []Penalty
		for _, step := range path {
			grid = append(grid, step.plain(s.layout))
		}
		if search.AutoLasso {
			for _, above := range grid[1:] {
				grid = append(grid, Penalty{above.Ridge, above.Lasso * depth})
			}
			grid[0].Lasso *= 1 + 1e-9 // so that rounding lets no column in
		}
		grids = append(grids, grid)
	}
	return grids
}

func (s *Standard) descentFrom(p *problem, stable []float64, penalty Penalty) *descent {
	all, w := s.Standardised(stable), make([]float64, len(p.live))
	for i, j := range p.live {
		w[i] = all[j]
	}
	d := p.newStart()
	d.startAt(w, penalty.Lasso)
	return d
}

// WorkingSums is the moments of the columns and the working residuals, under the working weights.
type WorkingSums struct {
	// System returns them anew.
	System func() *linear.System
	// At is the stable coefficients that gave the residuals.
	At      []float64
	Threads int
}

func (w WorkingSums) problem(s *Standard, _ float64) (*problem, []float64) {
	stable := func() *linear.System {
		sums := w.System()
		sums.AddToResponse(w.At)
		return sums
	}
	sums := stable().Shift(true)
	for j, scale := range s.scales {
		if sums.Scales[j] > 0 {
			sums.Scales[j] = scale
		}
	}
	return (&exact{sums, stable, w.Threads}).problem(s.layout), w.At
}

// Move implements [Working].
func (w WorkingSums) Move(stable []float64) (squared, rise float64) {
	sums, step := w.System(), floats.SubTo(make([]float64, len(stable)), stable, w.At)
	unit := math.Ldexp(1, -sums.Layout.WeightExponent)
	return unit * sums.Explained(step), unit * (sums.SSE(step) - sums.SSE(make([]float64, len(step))))
}

// WorkingRows is the same for a wide table: each row's framed working weight, and its residual.
type WorkingRows struct {
	*Wide
	Weights, Residuals []float64
	At                 []float64
}

func (w WorkingRows) problem(s *Standard, lasso float64) (*problem, []float64) {
	n, width := len(w.Weights), len(w.At)
	response, scores := make([]float64, n), make([]float64, n)
	w.Combine(response, w.At)
	kernel.AddScaled(response, w.Residuals, 1)
	kernel.Multiply(scores, w.Weights, w.Residuals)
	scaling := linear.Scaling{Means: make([]float64, width+1), Scales: slices.Clone(s.scales)}
	var shares []float64 // of each row in a mean
	if s.layout.Intercept {
		shares = make([]float64, n)
		kernel.Centre(shares, w.Weights, 1/kernel.Dot(w.Weights, w.column(0)), 0)
		kernel.AddScaled(scores, w.Weights, -kernel.Dot(shares, w.Residuals))
	}
	for j, value := range s.basis.ToShifted(w.At) {
		if value == 0 && math.Abs(kernel.Dot(scores, w.column(j))) < 0.9*lasso*s.scales[j] {
			scaling.Scales[j] = 0
		} else {
			scaling.Means[j] = kernel.Dot(shares, w.column(j))
		}
	}
	scaling.Means[width] = kernel.Dot(shares, response)
	p := w.problemOf(scaling, w.Weights, response)
	p.Scales = s.scales // so that those columns have estimates, of 0
	return p, w.At
}

// Move implements [Working].
func (w WorkingRows) Move(stable []float64) (squared, rise float64) {
	moves, weighted := make([]float64, len(w.Weights)), make([]float64, len(w.Weights))
	w.Combine(moves, floats.SubTo(make([]float64, len(stable)), stable, w.At))
	kernel.Multiply(weighted, moves, w.Weights)
	unit := math.Ldexp(1, -w.own.WeightExponent)
	squared = unit * kernel.Dot(weighted, moves)
	return squared, squared - 2*unit*kernel.Dot(weighted, w.Residuals)
}

// Combine sets dst to each row's sum of the columns, times their stable coefficients.
func (w *Wide) Combine(dst, stable []float64) {
	clear(dst)
	for j, value := range w.basis.ToShifted(stable) {
		if value != 0 {
			kernel.AddScaled(dst, w.column(j), value)
		}
	}
}
