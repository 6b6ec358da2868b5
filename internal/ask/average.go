package ask

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
)

// quantity is a function of a model's parameters: its value at the estimates, and its gradient, for the delta method.
type quantity struct {
	value    dd.Float
	gradient linear.Combination
}

// plus returns q + factor·other.
func (q quantity) plus(other quantity, factor dd.Float) quantity {
	return quantity{q.value.Add(other.value.Mul(factor)), q.gradient.Plus(other.gradient, factor)}
}

// sums is what a pass adds up, each row by its weight.
type sums struct {
	rows   int64
	weight dd.Float
	levels []quantity // the predictions at each
	slope  quantity
	// fractional is true if a number that ranges from 0 to 1 is anything else on some row. noSlope is the first row's that has none.
	fractional bool
	noSlope    error
}

// take moves the other's sums into s.
func (s *sums) take(other *sums) {
	s.rows += other.rows
	s.weight = s.weight.Add(other.weight)
	for k := range s.levels {
		s.levels[k] = s.levels[k].plus(other.levels[k], dd.Of(1))
	}
	s.slope = s.slope.plus(other.slope, dd.Of(1))
	s.fractional = s.fractional || other.fractional
	s.noSlope = cmp.Or(s.noSlope, other.noSlope)
	clear(other.levels)
	*other = sums{levels: other.levels}
}

// averager adds up rows, for one thread.
type averager struct {
	*Plan
	sums
	evaluator *model.Evaluator
	tangent   *design.Tangent
	// first and second are the derivatives of the prediction by the fitted value.
	first, second derivative
	// differentiate is nil if no gradient is needed.
	differentiate func(*linear.Gradient, *design.Rows)

	block    arith.Block
	weights  []float64
	own      design.Values // the columns that are set to a level
	sameIDs  []int32
	moved    design.Rows
	gradient linear.Gradient
	dense    dd.Vector // the gradient of the quantity in hand
}

func (p *Plan) newAverager(inputs []design.Input, levels int) *averager {
	a := &averager{Plan: p, evaluator: p.NewEvaluator(inputs, model.Interval{}), own: design.NewValues(len(inputs))}
	a.sums.levels = make([]quantity, levels)
	a.tangent = a.evaluator.NewTangent(p.derivatives)
	a.first, a.second = a.outerDerivatives()
	switch {
	case p.parameters != nil:
		a.differentiate, a.dense = p.Gradient, dd.NewVector(len(p.parameters.Values))
	case p.shifts():
		a.differentiate, a.dense = fit.AsLinear(p.Fitted).Gradient, dd.NewVector(p.Layout.Width())
	}
	return a
}

// derivative is a function of the fitted values. Its result is in the memory of the averager's block.
type derivative func(fitted []float64) []float64

// outerDerivatives returns those of what undoes the link, or the response's transform. The second is nil if that is straight.
func (a *averager) outerDerivatives() (first, second derivative) {
	if f := a.Family(); f != nil {
		return a.each(f.Link.Slope), a.each(f.Link.Bend)
	}
	slope, bend := a.Layout.Response.Inverse.Derivatives()
	return a.evaluating(slope), a.evaluating(bend)
}

func (a *averager) each(function func(float64) float64) derivative {
	return func(fitted []float64) []float64 {
		values := a.block.Column(len(fitted))
		for r, eta := range fitted {
			values[r] = function(eta)
		}
		return values
	}
}

func (a *averager) evaluating(n *expr.Node) derivative {
	if n == nil {
		return nil
	}
	return func(fitted []float64) []float64 {
		a.block.Rows, a.block.Inputs = len(fitted), append(a.block.Inputs[:0], fitted)
		return a.block.Evaluate(n)
	}
}

func (a *averager) add(v *design.Values) error {
	v, err := a.evaluator.Determined(v, a.SkipUnknown)
	if err != nil || v.N == 0 {
		return err
	}
	a.rows += int64(v.N)
	a.weights = filled(a.weights, 1, v.N)
	copy(a.weights, v.Weights)
	a.weight = a.weight.Add(dd.Of(floats.Sum(a.weights)))
	if err := a.evaluator.Predict(v); err != nil {
		return err
	}
	if a.derivatives != nil && a.noSlope == nil {
		a.noSlope = a.addSlopes(v)
	}
	if a.binary {
		a.fractional = a.fractional || slices.ContainsFunc(v.Numbers[a.inputs[0]], func(x float64) bool { return math.Abs(x*(1-x)) > 0 })
	} else if a.noSlope != nil {
		return a.noSlope
	}
	for k := range a.sums.levels {
		if err := a.predictAt(k, v); err != nil {
			return fmt.Errorf("with %s set to %s in every row: %w", a.Of, a.Plan.levels[k], err)
		}
		a.block.Reset()
		a.addGradients(a.evaluator.Rows(), a.times(a.weights, a.first))
		a.sums.levels[k] = a.sums.levels[k].plus(a.finish(kernel.Dot(a.weights, a.evaluator.Value)), dd.Of(1))
	}
	return nil
}

// predictAt predicts the rows with the column set to one of its levels.
func (a *averager) predictAt(level int, v *design.Values) error {
	if a.category >= 0 {
		id := a.ids[level]
		if a.shifts() {
			id = a.lastID()
		}
		a.sameIDs = filled(a.sameIDs, id, v.N)
		a.evaluator.Rows().Levels[a.category] = a.sameIDs
		a.evaluator.PredictAgain()
		return nil
	}
	a.own.N = v.N
	set(&a.own, a.cells[level])
	varied := *v
	varied.Numbers, varied.Levels = slices.Clone(v.Numbers), slices.Clone(v.Levels)
	for _, i := range a.inputs {
		varied.Numbers[i], varied.Levels[i] = a.own.Numbers[i], a.own.Levels[i]
	}
	return a.evaluator.Predict(&varied)
}

// times returns a column times a function of the fitted values, in the memory of the block.
func (a *averager) times(column []float64, function derivative) []float64 {
	product := a.block.Column(len(column))
	kernel.Multiply(product, column, function(a.evaluator.Fitted))
	return product
}

// addGradients adds those of some rows' fitted values, each times a weight, to the quantity in hand.
func (a *averager) addGradients(rows *design.Rows, weights []float64) {
	if a.differentiate != nil {
		a.differentiate(&a.gradient, rows)
		a.addGradient(weights)
	}
}

// addGradient is addGradients for the gradient that was last computed.
func (a *averager) addGradient(weights []float64) {
	if a.differentiate == nil {
		return
	}
	unframed := a.block.Column(len(weights))
	kernel.Centre(unframed, weights, 1/a.Layout.TargetFrame().Scale(), 0)
	a.gradient.AddTo(a.dense, unframed)
}

// finish returns the quantity in hand, and starts another.
func (a *averager) finish(value float64) quantity {
	q := quantity{dd.Of(value), linear.Sparse(a.dense)}
	a.dense.Clear()
	return q
}
