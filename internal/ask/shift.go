package ask

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/linear"
)

// shifts reports whether the mean at one level gives those at all the others, so that the rows are predicted once, and not for each.
// It does for a sum of columns, and for the exponential of one in which the category only adds a constant.
func (p *Plan) shifts() bool {
	if p.category < 0 || fit.AsLinear(p.Fitted) == nil || p.Family() != nil {
		return false
	}
	l := p.Layout
	interacts := func(e design.Effect) bool {
		categories := l.Groups[e.Group].Categories
		return slices.Contains(categories, p.category) && (e.Powers != nil || len(categories) > 1)
	}
	return !l.Response.Inverse.Curved() || l.Response.Inverse.Exponential() && !slices.ContainsFunc(l.Effects, interacts)
}

// lastID returns the level that is predicted for all. It is no baseline, so it has every column that another has.
func (p *Plan) lastID() int32 { return int32(len(p.Layout.Levels[p.category].Levels) - 1) }

// shifted returns the mean prediction at a level, given that at the last.
func (p *Plan) shifted(last quantity, id int32) quantity {
	l, stable := p.Layout, fit.AsLinear(p.Fitted).Stable
	var gradient linear.Combination
	var change dd.Float // in the mean prediction, to the first order
	var step float64    // in the framed fitted value, if the category only adds a constant
	for _, e := range last.gradient {
		from := e.Index
		e.Index = l.AtLevel(from, p.category, id)
		difference := dd.Of(-stable[from])
		if e.Index >= 0 {
			gradient = append(gradient, e)
			difference = dd.Sum(stable[e.Index], -stable[from])
		}
		change = change.Add(difference.Mul(e.Weight))
		step += difference.Hi
	}
	inverse := l.Response.Inverse
	if !inverse.Curved() {
		return quantity{last.value.Add(change), gradient}
	}
	// The prediction is floor + a·exp(rate·η).
	first, second := inverse.Derivatives()
	at := arith.Block{Rows: 1, Inputs: [][]float64{{l.Target().Centre}}}
	rate := at.Evaluate(second)[0] / at.Evaluate(first)[0]
	floor := dd.Of(inverse.At(math.Inf(-1) * rate))
	factor := dd.Of(math.Exp(rate * step / l.TargetFrame().Scale()))
	return quantity{last.value.Sub(floor).Mul(factor).Add(floor), gradient.Times(factor)}
}
