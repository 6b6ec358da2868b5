package smooth

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/glm"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/reml"
	"github.com/regress/regress/internal/rows"
)

// stepper is the glm.Stepper of an additive model.
type stepper struct {
	*generalised
	data  *rows.Data
	job   fit.Job
	plain *equations // under the rows' own weights

	// These are of the round in hand.
	steps      int
	logWeights []float64
	frozen     bool
	totals     fit.Totals

	// These are of the last step.
	working  *linear.Moments
	solution *solution
	// gain is the fall in the penalised deviance that it promised, over the dispersion.
	gain float64
	// drift, if set, is the step itself, which was long and yet gained nothing.
	drift []float64
}

func (g *generalised) newStepper(data *rows.Data, job fit.Job) (*stepper, error) {
	plain, err := equationsFor(data, job, g.knownVariance(data))
	return &stepper{generalised: g, data: data, job: job, plain: plain}, err
}

// advance takes the sums of a round.
func (s *stepper) advance(
	ctx context.Context, rounds glm.Rounds, it *fit.Iteration, working *linear.Moments, totals fit.Totals,
) (*fit.Iteration, *fit.Result, error) {
	s.steps, s.totals = it.Steps, totals
	s.logWeights, s.frozen = it.LogWeights, it.Frozen
	s.gain = math.Inf(1)
	next, result, err := rounds.Take(ctx, s, s.data, it, working, totals)
	if next == nil {
		return nil, result, err
	}
	// Choosing the weights anew converges only linearly, and may cycle. They stay once they move the fit by a thousandth of its error.
	const settledGain, mostChoices = 1e-6, 40
	next.LogWeights = s.logWeights
	next.Frozen = it.Frozen || it.Search != nil && (s.gain < settledGain || it.Steps >= mostChoices)
	if it.Search != nil && len(next.Search.At) > len(it.Search.At) { // θ has joined the search
		next.Frozen = s.settled
	}
	return next, nil, err
}

// Cost implements glm.Stepper.
func (s *stepper) Cost(at []float64) float64 {
	if len(s.logWeights) != s.plain.Size() {
		return 0
	}
	return math.Ldexp(s.plain.cost(at, s.logWeights), -s.data.Layout.WeightExponent)
}

// Step implements glm.Stepper. It ends a drift to infinity itself, so that the other terms are still fitted.
func (s *stepper) Step(ctx context.Context, at []float64, working *linear.Moments, _ float64) (step []float64, idle bool, err error) {
	l := s.data.Layout
	sums := working.System(l)
	sums.AddToResponse(at)
	search := reml.Search{Start: s.logWeights, Tolerance: s.search(s.job).Tolerance, Stay: s.frozen}
	solved, err := s.plain.with(sums, s.knownVariance(s.data)).choose(ctx, search, s.job.Final)
	if err != nil {
		return nil, false, fault(s.data, err)
	}
	s.working, s.solution = working, solved
	s.logWeights = solved.LogWeights
	step = solved.stable()
	floats.Sub(step, at)
	s.gain = math.Ldexp(sums.Explained(step), -l.WeightExponent) + s.Cost(step)
	if !s.family.FixedDispersion() {
		s.gain /= max(s.totals.Pearson/solved.Rows, 1e-20)
	}
	const nothing, long = 1e-7, 0.1
	s.drift = nil
	if s.frozen && s.gain < nothing && floats.Norm(step, math.Inf(1)) > long && s.family.Link.HasTails() {
		s.drift = step
	}
	if s.drift != nil || s.frozen && s.gain < 1e-12 {
		return make([]float64, len(step)), false, nil
	}
	return step, false, nil
}

// servesFold reports whether the last step has come near enough for predictions: what is left is about the square of its share.
func (s *stepper) servesFold() bool {
	awaitsTheta := s.family.Name == family.NegBin && s.from == nil
	return s.gain < 0.05 && !awaitsTheta || s.gain < 1e-4
}

// foldResult returns the fit of the last step, given the iteration that would follow, if any.
func (s *stepper) foldResult(next *fit.Iteration) *fit.Result {
	f, at := *s.family, s.solution.stable()
	if next != nil && len(next.Search.At) > len(at) {
		f.Theta = math.Exp(next.Search.At[len(at)])
	}
	result, _ := s.result(at, f)
	return result
}

// result returns what any fit gives. Its statistics are those of the response itself.
func (s *stepper) result(stable []float64, f family.Family) (*fit.Result, *model) {
	l, sums := s.data.Layout, s.plain.sums
	m := s.solution.model(fit.Linear{Layout: l, Stable: s.plain.calm(slices.Clone(stable))})
	m.family = &f
	_, total := sums.Response()
	statistics := linear.Measure(l, sums.Rows, sums.Weight.Hi, math.Ldexp(s.totals.Squares, l.WeightExponent), total, s.solution.TotalEDF())
	statistics.ResidualSD = math.NaN()
	result := s.solution.result(m, statistics)
	result.Summary.Solver.Name, result.Summary.Solver.Epochs = "irls", s.steps+1
	if !math.IsInf(f.Theta, 1) {
		stable = append(slices.Clip(stable), math.Log(f.Theta))
	}
	result.Settled = s.startingAt(stable, s.logWeights, true)
	if s.plain.expensive() || !s.data.SampleIsAll() {
		result.Nearby = s.startingAt(stable, s.logWeights, false)
	}
	return result, m
}

// Conclude implements glm.Stepper.
func (s *stepper) Conclude(ctx context.Context, end glm.End) (*fit.Result, error) {
	result, m := s.result(end.To, end.Family)
	if !s.job.Final {
		return result, nil
	}
	l := s.data.Layout
	m.Moments = s.working.Clone(l.Design)
	m.family.EstimateDispersion(end.Pearson, result.ResidualDF)
	m.Variance, m.DF = math.Ldexp(m.family.Dispersion, l.WeightExponent), max(result.ResidualDF, 0)
	if math.IsNaN(m.Variance) {
		m.Variance, m.DF = 0, 0
	}
	glm.Describe(result, l, m.family, end.Totals, s.plain.sums.Rows, math.Sqrt(-1/end.Theta.Bend))
	if err := s.solution.report(ctx, s.data, result, m, s.level); err != nil {
		return nil, err
	}
	return result, s.reportDrift(ctx, &result.Summary)
}
