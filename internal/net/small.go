package net

import (
	"cmp"
	"context"
	"math"

	"github.com/regress/regress/internal/batches"
	"github.com/regress/regress/internal/descent"
	"github.com/regress/regress/internal/kernel"
	"github.com/regress/regress/internal/leastsq"
)

// iterationCost is the time of a Levenberg–Marquardt step, counted in the
// multiply-adds that the float32 kernels would do meanwhile.
func (s shape) iterationCost(rows int) float64 {
	p := s.parameters()
	return float64(rows)*(p*p+500*p) + 8*p*p*p + 1e5
}

// trainFromSeveralStarts gives each start a short run, and finishes the lowest:
// a small net often settles in a poor minimum.
func (r *run) trainFromSeveralStarts(ctx context.Context) (fitted, error) {
	const scouting, mostStarts = 60, 48
	rows, err := r.rows.All(ctx)
	if err != nil {
		return fitted{}, err
	}
	objective := r.exactObjective(rows)
	curvature := curvatureOf(newPass[float64](r.shape), rows, int(r.parameters()))
	iterations := int(r.effort / r.iterationCost(rows.Len()))
	limit := *cmp.Or(r.Epochs, new(scouting+min(max(iterations/2, 100), 5000)))

	best, lowest := r.start(r.Seed), math.Inf(1)
	var before []float64 // the sse at each epoch that led to best
	for k := 0; k < min(max(iterations/2/scouting, 2), mostStarts) && len(r.init) == 0 && limit > 0; k++ {
		w := r.random(r.Seed*mostStarts + uint64(k))
		if k%2 == 1 { // sharper bends lead to other minima
			kernel.Blend(w, w, 4, 0)
		}
		var path []float64
		scout := descent.Options{Epochs: new(min(scouting, limit)), Trace: func(_ int, sse float64, _ []float64) error {
			path = append(path, sse)
			return nil
		}}
		if _, err := descent.LevenbergMarquardt(ctx, objective, curvature, w, scout); err != nil {
			return fitted{}, err
		}
		_, j, err := objective.Evaluate(ctx, nil, w)
		if err != nil {
			return fitted{}, err
		}
		if j < lowest {
			best, lowest, before = w, j, path[:len(path)-1]
		}
	}
	options, err := continuing(r.Options, before, limit)
	if err != nil {
		return fitted{}, err
	}
	result, err := descent.LevenbergMarquardt(ctx, objective, curvature, best, options)
	result.Epochs += len(before)
	return fitted{w: best, result: result}, err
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

// curvatureOf builds ∇ŷ for each row from a backward pass that starts from 1.
func curvatureOf(p *pass[float64], rows batches.Block[float32], size int) descent.Curvature {
	gram, slope := leastsq.NewGram(size), make([]float64, 0, size)
	return func(dst, w []float64) {
		p.use(w)
		p.delta[0] = 1
		for i := range rows.Len() {
			x, _, weight := rows.Row(i)
			batches.AppendAs(p.input(0)[:0], x)
			p.forward(1)
			p.back(1)
			slope = slope[:0]
			for l := range p.layers {
				s := &p.layers[l]
				for _, input := range s.forward.A.Row(0, s.forward.Depth) {
					for _, delta := range s.back.C.Row(0, s.back.Columns) {
						slope = append(slope, input*delta)
					}
				}
			}
			gram.Add(append(slope, p.outputGradient.B.Row(0, p.lastUnits+1)...), math.Sqrt(float64(weight)))
		}
		gram.Take(dst)
	}
}
