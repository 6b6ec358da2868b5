package reml

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Falls in the criterion that are too small to pursue.
const (
	// Exact leaves the weights good to six digits, since Newton's last step squares their error.
	Exact = 1e-8
	// Rough serves for predictions.
	Rough = 0.02
)

// ErrSingular is the error for moments that no penalty makes solvable.
var ErrSingular = errors.New("the penalised moments are singular")

// Search says how to choose the weights. The zero value starts afresh.
type Search struct {
	// Start is a ρ that is near the best, or nil.
	Start     []float64
	Tolerance float64
	// Stay keeps the Start, if it will do.
	Stay bool
	// Without lists the weights to hold so high that their columns vanish.
	Without []int
}

// Choose returns the fit at the best weights.
func (p *Problem) Choose(ctx context.Context, search Search) (*Solution, error) {
	const mostSteps = 200
	r := p.newRanges()
	for _, j := range search.Without {
		r.low[j] = r.high[j]
	}
	s := &Solution{Criterion: math.Inf(1)}
	for _, start := range [][]float64{search.Start, r.start, r.high} {
		if len(start) == p.Size() && math.IsInf(s.Criterion, 1) {
			s = p.Solve(r.clamp(slices.Clone(start)))
		}
	}
	if math.IsInf(s.Criterion, 1) {
		return nil, ErrSingular
	}
	if p.Size() == 0 || search.Stay && len(search.Start) == p.Size() {
		return s, nil
	}
	for steps := 0; steps < mostSteps && ctx.Err() == nil; steps++ {
		gradient, hessian := s.Posterior().derivatives()
		step := r.newton(s.LogWeights, gradient, hessian)
		promised := -floats.Dot(gradient, step) / 2
		next := r.descend(s, stretched(step, gradient))
		if next == nil {
			break
		}
		s = next
		if !(promised > max(search.Tolerance, s.rounding())) {
			break
		}
	}
	// Where the unpenalised columns alone fit perfectly, the search has only followed rounding.
	if s.Perfect() {
		if simplest := p.Solve(r.high); simplest.Perfect() {
			s = simplest
		}
	}
	return s, ctx.Err()
}

// Perfect reports whether all that the fit leaves may be the rounding of the moments.
func (s *Solution) Perfect() bool {
	return s.Variance == 0 && s.Coefficients != nil && s.residual <= 1e-14*s.Squares+1e-300
}

// rounding returns roughly the error of the criterion, most of which comes from R being a difference.
func (s *Solution) rounding() float64 {
	return 2e-15*s.precision()*s.Squares + 1e-14*math.Abs(s.Criterion)
}

// ranges bounds each ρ, and says where it starts.
type ranges struct{ low, start, high []float64 }

// newRanges goes by the weight at which each column would be shrunk by half, if it stood alone.
func (p *Problem) newRanges() (r ranges) {
	add := func(information float64, weights []float64) {
		weights = slices.DeleteFunc(slices.Sorted(slices.Values(weights)), func(w float64) bool { return w == 0 })
		halving := func(rank int) float64 { return math.Log(max(information, 1e-100) / weights[rank]) }
		// The start is on the rough side, since a smooth start may never see a fast wiggle.
		start := halving(len(weights) / 3)
		r.start = append(r.start, start)
		r.low = append(r.low, min(halving(len(weights)-1)-20, start-20))
		r.high = append(r.high, halving(0)+28)
	}
	for _, penalty := range p.Penalties {
		var trace float64
		for a := range penalty.Weights {
			trace += p.Gram[penalty.From+a][penalty.From+a]
		}
		add(trace/float64(len(penalty.Weights)), penalty.Weights)
	}
	if p.Levels != nil {
		var trace float64
		for l := range p.Levels {
			trace += p.Levels[l].Weight
		}
		add(trace/float64(len(p.Levels)), []float64{1})
	}
	return r
}

// clamp moves ρ within its bounds, and returns it.
func (r ranges) clamp(logWeights []float64) []float64 {
	for j, value := range logWeights {
		logWeights[j] = min(max(value, r.low[j]), r.high[j])
	}
	return logWeights
}

// longestStep is the most that one step changes a ρ.
const longestStep = 5

// newton returns Newton's step for the weights that no bound holds. Where the criterion
// bends the wrong way, the step takes the size of that curvature, and so still descends.
func (r ranges) newton(at, gradient []float64, hessian Matrix) []float64 {
	var free []int
	for j, slope := range gradient {
		held := slope < 0 && at[j] >= r.high[j] || slope > 0 && at[j] <= r.low[j]
		if flat := math.Abs(slope) < 1e-9 && math.Abs(hessian[j][j]) < 1e-9; !held && !flat {
			free = append(free, j)
		}
	}
	step := make([]float64, len(at))
	if free == nil {
		return step
	}
	curvature := mat.NewSymDense(len(free), nil)
	for a, j := range free {
		for b, k := range free[:a+1] {
			curvature.SetSym(a, b, hessian[j][k])
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(curvature, true) {
		return step
	}
	var directions mat.Dense
	eigen.VectorsTo(&directions)
	for d, bend := range eigen.Values(nil) {
		var slope float64
		for a, j := range free {
			slope += directions.At(a, d) * gradient[j]
		}
		length := -slope / max(math.Abs(bend), math.Abs(slope)/longestStep, 1e-12)
		for a, j := range free {
			step[j] += length * directions.At(a, d)
		}
	}
	return step
}

// stretched hurries the weights whose best is 0 or infinite. The criterion nears such an end as e^∓ρ does, so Newton's steps stay at 1.
func stretched(step, gradient []float64) []float64 {
	for j, length := range step {
		if math.Abs(math.Abs(length)-1) < 0.1 && math.Abs(gradient[j]) < 0.5 && length*gradient[j] < 0 {
			step[j] = math.Copysign(longestStep, length)
		}
	}
	return step
}

// descend takes a step, halved until the criterion does not rise. It returns nil if no part of it will do.
func (r ranges) descend(from *Solution, step []float64) *Solution {
	const mostHalvings = 12
	for range mostHalvings {
		next := from.Solve(r.clamp(floats.AddTo(make([]float64, len(step)), from.LogWeights, step)))
		if next.Criterion <= from.Criterion+from.rounding() {
			return next
		}
		floats.Scale(0.5, step)
	}
	return nil
}
