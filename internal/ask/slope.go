package ask

import (
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// addSlopes adds the slopes of the rows that were just predicted. If the prediction is g(η), where η is
// the fitted value, its slope is g′(η)·η′, and the gradient of that is g′(η)·∇η′ + g″(η)·η′·∇η.
func (a *averager) addSlopes(v *design.Values) error {
	if err := a.tangent.Follow(v); err != nil {
		return err
	}
	a.block.Reset()
	outer := a.times(a.weights, a.first)
	slopes, part := a.block.Column(v.N), a.block.Column(v.N)
	a.fittedSlopes(slopes, outer)
	kernel.Centre(slopes, slopes, 1/a.Layout.TargetFrame().Scale(), 0)
	for r, slope := range a.tangent.Offsets {
		slopes[r] += slope
	}
	if a.second != nil {
		kernel.Multiply(part, a.weights, slopes)
		a.addGradients(a.evaluator.Rows(), a.times(part, a.second))
	}
	a.slope = a.slope.plus(a.finish(kernel.Dot(outer, slopes)), dd.Of(1))
	return nil
}

// fittedSlopes sets dst to each row's η′, framed, and adds their gradients under some weights.
func (a *averager) fittedSlopes(dst, weights []float64) {
	if exact, ok := a.Fitted.(fit.Sloped); ok {
		exact.Slopes(dst, &a.gradient, a.evaluator.Rows(), &a.tangent.Rows)
		a.addGradient(weights)
		return
	}
	part := a.block.Column(len(dst))
	clear(dst)
	for rows, shares := range a.stencil {
		a.Fitted.Predict(part, rows)
		kernel.Multiply(part, part, shares)
		kernel.Add(dst, dst, part)
		kernel.Multiply(part, weights, shares)
		a.addGradients(rows, part)
	}
}

// stencil yields rows, and a share for each, such that the sum of the shares of their fitted values is η′.
// For a sum of columns that is exact. Any other model is differenced along the exact tangent of
// its columns, which are of a size near 1 and have no edge, whatever the scale or the domain of the input.
func (a *averager) stencil(yield func(*design.Rows, []float64) bool) {
	t := a.tangent
	shares := filled(a.block.Column(t.N), 1, t.N)
	if fit.AsLinear(a.Fitted) != nil {
		yield(&t.Rows, shares)
		return
	}
	size := 0x1p-13
	if a.parameters == nil { // as for a net, which may compute in float32
		size = 0x1p-8
	}
	steps := a.block.Column(t.N)
	t.Steps(steps, size)
	for _, point := range [][2]float64{{1, 8}, {-1, -8}, {2, -1}, {-2, 1}} { // the central difference of the fourth order
		t.Move(&a.moved, steps, point[0])
		for r, step := range steps {
			shares[r] = point[1] / (12 * step)
		}
		if !yield(&a.moved, shares) {
			return
		}
	}
}
