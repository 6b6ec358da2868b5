package penalty

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Step is a penalty that was tried.
type Step struct {
	Penalty
	// RMSE is the cross-validated error, on the fitted scale.
	RMSE float64
}

// geometric returns n values that fall from top to top·depth.
func geometric(top, depth float64, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = top * math.Pow(depth, float64(i)/float64(n-1))
	}
	return values
}

// paths returns the penalties to try. Along each path they fall, so that each fit can start from the last.
func (s Search) paths(p *problem, rows int64, depth float64) (paths [][]Step) {
	ridges, lassos := []float64{s.Ridge}, []float64{s.Lasso}
	if s.AutoLasso {
		lassos = geometric(max(newDescent(p).ceiling, 0x1p-500), depth, 100)
	}
	if s.AutoRidge {
		// From far above the greatest eigenvalue to far below any that matters.
		greatest, least := p.weight, p.weight
		if len(p.diagonal) > 0 {
			greatest = slices.Max(p.diagonal)
			least = slices.Min(p.diagonal)
		}
		top := 1e3 * greatest * max(1, float64(len(p.live))/float64(rows))
		bottom := max(1e-10*least, 1e-14*greatest)
		ridges = geometric(top, bottom/top, 80)
		if s.AutoLasso { // each ridge then has a whole path of lassos, so there are few
			ridges = geometric(least, 1e-4, 5)
		}
	}
	for _, ridge := range ridges {
		if s.AutoLasso || paths == nil {
			paths = append(paths, nil)
		}
		for _, lasso := range lassos {
			paths[len(paths)-1] = append(paths[len(paths)-1], Step{Penalty: Penalty{ridge, lasso}})
		}
	}
	return paths
}

// follow visits the solution at each step of a path, and its effective number of slopes.
// The lasso penalty is multiplied by a share.
func (p *problem) follow(ctx context.Context, path []Step, share float64, visit func(w []float64, slopes float64)) {
	if path[0].Lasso == 0 && p.bounded == nil {
		solve := p.ridge()
		w := make([]float64, len(p.live))
		for _, step := range path {
			visit(w, solve(w, step.Ridge))
		}
		return
	}
	if p.bounded != nil && p.bounded.BoundsIntercept() {
		p.followExactly(ctx, path, share, visit)
		return
	}
	d := newDescent(p)
	for _, step := range path {
		d.solve(ctx, Penalty{step.Ridge, share * step.Lasso}, pathTolerance)
		visit(d.w, float64(len(d.support())))
	}
}

// Trace returns the columns whose standardised coefficients grow largest along
// a path on all the rows, no more than most of them, and their coefficients at each step.
func Trace(ctx context.Context, data Data, path []Step, most int) (columns []int, traces [][]float64) {
	l := data.layout()
	p := data.problem(nil)
	path = slices.Clone(path)
	for i := range path {
		path[i].Penalty = path[i].framed(l)
	}
	var steps [][]float64
	p.follow(ctx, path, 1, func(w []float64, _ float64) { steps = append(steps, slices.Clone(w)) })
	columns, traces = Largest(steps, most)
	for k, i := range columns {
		columns[k] = p.live[i]
		floats.Scale(math.Ldexp(1, -l.TargetFrame().Exponent), traces[k])
	}
	return columns, traces
}

// Largest picks from the coefficients at each step of a path those that grow largest, no more than most, and returns their traces.
func Largest(steps [][]float64, most int) (positions []int, traces [][]float64) {
	sizes, order := make([]float64, len(steps[0])), make([]int, len(steps[0]))
	for _, w := range steps {
		for i := range w {
			sizes[i] += math.Abs(w[i])
			order[i] = i
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	positions = order[:min(len(order), most)]
	for _, i := range positions {
		trace := make([]float64, len(steps))
		for k, w := range steps {
			trace[k] = w[i]
		}
		traces = append(traces, trace)
	}
	return positions, traces
}
