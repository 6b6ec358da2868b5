package neural

import (
	"context"
	"math"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/leastsq"
)

// iterationCost is the time of a Levenberg–Marquardt step, counted in the
// multiply-adds that the float32 kernels would do meanwhile.
func (s shape) iterationCost(rows int) float64 {
	p := s.parameters()
	return float64(rows)*(p*p+500*p) + 8*p*p*p + 1e5
}

// exactSolver minimises in float64, on all the rows at once.
type exactSolver struct {
	minimise func(w []float64, options descent.Options) (descent.Result, error)
	cost     float64 // of an iteration, in multiply-adds
	scouting int     // the iterations that each of several starts gets
}

// exactSolver returns L-BFGS if it was asked for, and otherwise Levenberg–Marquardt, which needs far fewer iterations.
func (r *run) exactSolver(ctx context.Context, objective *descent.Objective[float64], rows batches.Block[float32]) exactSolver {
	if r.Method == descent.LBFGS {
		minimise := func(w []float64, options descent.Options) (descent.Result, error) {
			options.Method = descent.LBFGS
			return descent.Minimise(ctx, objective, w, options)
		}
		return exactSolver{minimise, r.rowCost()*float64(rows.Len()) + 1e5, 240}
	}
	curvature := r.curvatureOf(rows)
	minimise := func(w []float64, options descent.Options) (descent.Result, error) {
		return descent.LevenbergMarquardt(ctx, objective, curvature, w, options)
	}
	return exactSolver{minimise, r.iterationCost(rows.Len()), marquardtScouting}
}

const marquardtScouting = 60

// trainFromSeveralStarts gives each start a short run, and finishes the lowest:
// a small net often settles in a poor minimum.
func (r *run) trainFromSeveralStarts(ctx context.Context) (fitted, error) {
	const mostStarts = 48
	rows, err := r.rows.All(ctx)
	if err != nil {
		return fitted{}, err
	}
	objective := r.exactObjective(rows)
	solver := r.exactSolver(ctx, objective, rows)
	iterations := int(r.effort / solver.cost)
	limit := solver.scouting + min(max(iterations/2, 100), 5000)
	if r.Epochs != nil {
		limit = *r.Epochs
	}
	starts := min(max(iterations/2/solver.scouting, 2), mostStarts)
	if len(r.init) > 0 || limit == 0 {
		starts = 0
	}

	best := r.start(r.Seed)
	lowest := math.Inf(1)
	var before []float64 // the sse at each epoch that led to best
	for k := range starts {
		w := r.random(r.Seed*mostStarts + uint64(k))
		if k%2 == 1 { // sharper bends lead to other minima
			kernel.Blend(w, w, 4, 0)
		}
		var path []float64
		scout := descent.Options{Epochs: new(min(solver.scouting, limit)), Trace: func(_ int, sse float64, _ []float64) error {
			path = append(path, sse)
			return nil
		}}
		if _, err := solver.minimise(w, scout); err != nil {
			return fitted{}, err
		}
		_, j, err := objective.Evaluate(ctx, nil, w)
		if err != nil {
			return fitted{}, err
		}
		if j < lowest {
			best = w
			lowest = j
			before = path[:len(path)-1]
		}
	}
	options, err := continuing(r.Options, before, limit)
	if err != nil {
		return fitted{}, err
	}
	result, err := solver.minimise(best, options)
	result.Epochs += len(before)
	return fitted{w: best, result: result}, err
}

// scout returns the best of several starts, each trained on a sample of the rows.
func (r *run) scout(ctx context.Context) ([]float64, error) {
	const rowsPerParameter, fewestRows = 16, 512
	rows, err := r.rows.Some(ctx, max(rowsPerParameter*int(r.parameters()), fewestRows), r.Seed)
	if err != nil {
		return nil, err
	}
	sample := run{
		recipe:  r.recipe,
		Options: descent.Options{Method: descent.Marquardt, Seed: r.Seed, Epochs: new(marquardtScouting)},
		rows:    batches.Copy[float32](rows),
		effort:  r.effort / 2,
	}
	sample.ridge *= float64(rows.Len()) / float64(r.rows.Rows())
	net, err := sample.trainFromSeveralStarts(ctx)
	return net.w, err
}

// continuing traces the epochs already run, and returns the options for the rest.
func continuing(options descent.Options, before []float64, limit int) (descent.Options, error) {
	options.Epochs = new(limit - len(before))
	trace := options.Trace
	if trace == nil {
		return options, nil
	}
	for epoch, sse := range before {
		if err := trace(epoch, sse, nil); err != nil {
			return options, err
		}
	}
	options.Trace = func(epoch int, sse float64, w []float64) error { return trace(len(before)+epoch, sse, w) }
	return options, nil
}

// curvatureOf builds ∇ŷ for each row from a backward pass that starts from √weight, or the root of the working weight.
func (s shape) curvatureOf(rows batches.Block[float32]) descent.Curvature {
	p, size := newPass[float64](s), int(s.parameters())
	scorer := scorer[float32]{Deviance: s.deviance}
	gram := leastsq.NewGram(size)
	slope := make([]float64, size)
	return func(dst, w []float64) {
		p.use(w)
		for from := 0; from < rows.Len(); from += passRows {
			some := rows.Slice(from, min(from+passRows, rows.Len()))
			for i := range some.Len() {
				x, _, weight := some.Row(i)
				batches.AppendAs(p.input(i)[:0], x[:s.inputs])
				p.delta[i] = math.Sqrt(float64(weight))
			}
			p.forward(some.Len())
			if scorer.Deviance != nil {
				scorer.score(some, func(i int) float64 { return p.outputs[i] })
				for i := range some.Len() {
					p.delta[i] = math.Sqrt(scorer.bend(i))
				}
			}
			p.back(some.Len())
			for i := range some.Len() {
				gram.Add(p.slopes(slope, i), 1)
			}
		}
		gram.Take(dst)
	}
}

// slopes fills dst with row i's own gradient, after a backward pass.
func (p *pass[T]) slopes(dst []T, i int) []T {
	rest := dst
	outer := func(inputs, deltas []T) {
		for _, input := range inputs {
			for j, delta := range deltas {
				rest[j] = input * delta
			}
			rest = rest[len(deltas):]
		}
	}
	for l := range p.layers {
		s := &p.layers[l]
		outer(s.forward.A.Row(i, s.forward.Depth), s.back.C.Row(i, s.back.Columns))
	}
	outer(p.delta[i:i+1], p.outputGradient.B.Row(i, p.lastUnits+1))
	return dst
}
