package quantile

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/order"
	"github.com/regress/regress/internal/rows"
)

// The covariance of a quantile τ is the sandwich τ(1 − τ)·H⁻¹·J·H⁻¹, where J = Σ weight²·x·xᵀ, H = Σ weight·density·x·xᵀ,
// and a row's density is that of its response at the fit. The kinds of errors differ in how they estimate it.
// They have the names that quantreg's summary.rq gives them.
const (
	// byNeighbours is that of Hendricks and Koenker: the quantiles τ ± h are fitted too, and the density is 2h over their distance.
	byNeighbours = "nid"
	// byKernel is that of Powell: a normal kernel of the row's residual.
	byKernel = "ker"
)

// bandwidth returns the h of Hall and Sheather, halved until τ ± h are quantiles.
func bandwidth(quantile, rows float64) float64 {
	normal := distuv.UnitNormal
	z, critical := normal.Quantile(quantile), normal.Quantile(0.975)
	density := normal.Prob(z)
	h := math.Cbrt(critical * critical * 1.5 * density * density / (2*z*z + 1) / rows)
	for h >= min(quantile, 1-quantile) {
		h /= 2
	}
	return h
}

// densities sets dst to the framed density of each row of a block.
type densities func(dst []float64, b rows.Block)

// betweenNeighbours returns the densities that two fits imply. A row at which they meet or cross has none.
func (r *run) betweenNeighbours(low, high *search) densities {
	apart := slices.Clone(high.vertex)
	kernel.AddScaled(apart, low.vertex, -1)
	rounding := firstJitter * r.level(high)
	return func(dst []float64, b rows.Block) {
		r.Layout.Combine(dst, b.Rows, apart)
		for i, distance := range dst {
			dst[i] = 0
			if distance > rounding {
				dst[i] = (high.quantile - low.quantile) / distance
			}
		}
	}
}

// level returns the typical size of the responses that lie near a fit.
func (r *run) level(s *search) float64 {
	fitted := make([]float64, len(r.sample.y))
	r.sample.x.Combine(fitted, s.vertex)
	for i, value := range fitted {
		fitted[i] = math.Abs(value)
	}
	return s.size + order.Median(fitted)
}

// residualsOf sets dst to those of a block.
func (r *run) residualsOf(dst []float64, b rows.Block, s *search) {
	r.Layout.Combine(dst, b.Rows, s.vertex)
	for i, y := range b.Response(r.Design) {
		dst[i] = y - dst[i]
		if s.onFit(dst[i], y) {
			dst[i] = 0
		}
	}
}

// aroundFit returns the densities of a kernel. As in quantreg, it is of the residuals times their weights.
func (r *run) aroundFit(ctx context.Context, s *search) (densities, error) {
	spread, err := r.residualSpread(ctx, s)
	h, normal := bandwidth(s.quantile, r.rows), distuv.UnitNormal
	width := spread * (normal.Quantile(s.quantile+h) - normal.Quantile(s.quantile-h))
	return func(dst []float64, b rows.Block) {
		r.residualsOf(dst, b, s)
		for i, residual := range dst {
			perWidth := b.Values.Weight(i) / width
			z := min(math.Abs(residual*perWidth), 12) // a row with no density at all could not have a score
			dst[i] = math.Exp(-z*z/2) * perWidth / math.Sqrt(2*math.Pi)
		}
	}, err
}

// residualSpread returns the standard deviation of the weighted residuals or, if their quartiles imply less but not 0, that.
func (r *run) residualSpread(ctx context.Context, s *search) (float64, error) {
	var sum, squares float64
	var quartiles [2]float64
	searches := []*order.Search{order.NewSearch(0.25, math.Inf(-1), math.Inf(1)), order.NewSearch(0.75, math.Inf(-1), math.Inf(1))}
	for slices.ContainsFunc(searches, func(s *order.Search) bool { return s != nil }) {
		sum, squares = 0, 0
		err := r.each(ctx, false, func() (take func(*rowSet), commit func()) {
			var parts []*order.Part
			for _, search := range searches {
				if search != nil {
					parts = append(parts, search.NewPart())
				}
			}
			var weighted []float64
			var ownSum, ownSquares float64
			take = func(b *rowSet) {
				weighted = s.residuals(weighted, b, s.vertex, 0)
				ownSum += kernel.Dot(weighted, b.weights)
				kernel.Multiply(weighted, weighted, b.weights)
				ownSquares += kernel.Dot(weighted, weighted)
				for _, part := range parts {
					part.Add(weighted)
				}
			}
			return take, func() {
				sum, squares = sum+ownSum, squares+ownSquares
				ownSum, ownSquares = 0, 0
				for _, part := range parts {
					part.Commit()
				}
			}
		})
		if err != nil {
			return 0, err
		}
		for k, search := range searches {
			if search == nil {
				continue
			}
			if value, found := search.Finish(); found {
				quartiles[k], searches[k] = value, nil
			}
		}
	}
	spread := math.Sqrt((squares - sum*sum/r.rows) / (r.rows - 1))
	if implied := (quartiles[1] - quartiles[0]) / 1.34; implied > firstJitter*r.level(s)*r.TypicalWeight() {
		spread = min(spread, implied)
	}
	return spread, nil
}

// weighing returns the rows with each weight multiplied by a factor.
func (r *run) weighing(factors densities) *rows.Data {
	return r.Working(func() rows.Reweigher {
		var weights []float64
		return rows.Reweigher{Weigh: func(b rows.Block) (_, response []float64) {
			weights = resized(weights, b.N)
			factors(weights, b)
			if b.Weights != nil {
				kernel.Multiply(weights, weights, b.Weights)
			}
			return weights, nil
		}}
	})
}

// bread is the moments under some densities, and their solution.
type bread struct {
	moments  *linear.Moments
	solution *linear.Solution
}

// sumBread returns nil if the densities leave a coefficient undetermined. It sums in double-double only if it must.
func (r *run) sumBread(ctx context.Context, weighed *rows.Data) (*bread, error) {
	for _, purpose := range r.precisions() {
		moments, err := weighed.SumBlocks(ctx, nil, purpose)
		if err != nil {
			return nil, err
		}
		moments.LogWeights = 0
		solution := linear.Solve(moments.System(r.Layout), r.Threads)
		if r.keepsColumns(solution) && (purpose == design.FittingExtended || solution.Condition() < 1e3) {
			return &bread{moments, solution}, nil
		}
	}
	return nil, nil
}

// precisions lists those to try for a sum, starting with that of the table's own moments.
func (r *run) precisions() []design.Purpose {
	if r.plain.Rough {
		return []design.Purpose{design.Fitting, design.FittingExtended}
	}
	return []design.Purpose{design.FittingExtended}
}

// keepsColumns reports whether a solution leaves out the same columns as least squares does.
func (r *run) keepsColumns(s *linear.Solution) bool {
	return slices.EqualFunc(s.Estimates, r.plain.Estimates, func(a, b float64) bool { return math.IsNaN(a) == math.IsNaN(b) })
}

// sumMeat returns the moments under the squares of the weights.
func (r *run) sumMeat(ctx context.Context) (*linear.Moments, error) {
	if !r.Rules.Weighted() {
		return r.Moments.Total, nil
	}
	framed := func(dst []float64, b rows.Block) {
		kernel.Centre(dst, b.Weights, math.Ldexp(1, r.Layout.WeightExponent), 0)
	}
	return r.weighing(framed).SumBlocks(ctx, nil, r.precisions()[0])
}

// sandwich returns the errors of a fit under some densities, and the moments of its bread. Those are nil if there are no errors.
func (r *run) sandwich(ctx context.Context, s *search, of densities, meat *linear.Moments) (inference.Errors, *linear.Moments, error) {
	b, err := r.sumBread(ctx, r.weighing(func(dst []float64, b rows.Block) {
		of(dst, b)
		kernel.Centre(dst, dst, 1/math.Sqrt(s.quantile*(1-s.quantile)), 0) // so that all the quantiles have one meat
	}))
	if b == nil {
		return inference.Errors{}, nil, err
	}
	solution := b.solution.At(s.vertex)
	return inference.FromSandwich(solution, solution.Sandwich(meat.System(r.Layout).Gram, r.Threads), r.plain.ResidualDF()), b.moments, nil
}

// related is sandwich for rows that are clustered or in a series, whose meat is made of the scores weight·(τ − [residual ≤ 0])·x.
// Least squares has the same scores and bread, with the densities for weights and (τ − [residual ≤ 0])/density for residuals.
func (r *run) related(ctx context.Context, s *search, of densities, method inference.Method) (inference.Errors, *linear.Moments, error) {
	b, err := r.sumBread(ctx, r.weighing(of))
	if b == nil {
		return inference.Errors{}, nil, err
	}
	leastSquares := b.solution.Stable // which the sandwich takes its residuals from
	working := r.Working(func() rows.Reweigher {
		var weights, residuals, response []float64
		return rows.Reweigher{Weigh: func(b rows.Block) (_, _ []float64) {
			weights, residuals = resized(weights, b.N), resized(residuals, b.N)
			response = resized(response, b.N)
			of(weights, b)
			r.residualsOf(residuals, b, s)
			r.Layout.Combine(response, b.Rows, leastSquares)
			for i, residual := range residuals {
				score := s.quantile
				if residual <= 0 {
					score--
				}
				response[i] += score / weights[i]
				weights[i] *= b.Values.Weight(i)
			}
			return weights, response
		}}
	})
	errors, err := inference.Regression{Data: working, Solution: b.solution.At(s.vertex)}.Errors(ctx, method)
	return errors, b.moments, err
}
