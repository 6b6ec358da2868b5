package design

import (
	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
)

// This file says which missing values cost a row its place. A row is usable if every
// expression has a value on it, and one such as ifelse(is.na(x), 0, x) can do without an input.

// expressions returns those that a prediction needs and, for fitting, the response.
func (d *Design) expressions(fitting bool) (nodes []*expr.Node) {
	for _, x := range d.Regressors() {
		nodes = append(nodes, x.Node)
	}
	for _, c := range d.Categories {
		if c.Node != nil {
			nodes = append(nodes, c.Node)
		}
	}
	if fitting {
		nodes = append(nodes, d.Response.fitted)
	}
	return nodes
}

// gaps is how a design treats missing values, for predicting or for fitting.
type gaps struct {
	needed []bool     // by input: no row can do without it
	guard  *expr.Node // is 0 on a row that is unusable for all that; nil if none can be
	vacant *expr.Node // is 0 on a row that has nothing to tell a fit; nil if none can be
}

func (d *Design) findGaps(fitting bool) gaps {
	g := gaps{needed: make([]bool, len(d.Inputs))}
	need := func(inputs ...int) {
		for _, i := range inputs {
			g.needed[i] = true
		}
	}
	for _, c := range d.Categories {
		if c.Input >= 0 {
			need(c.Input)
		}
	}
	for _, n := range d.expressions(false) {
		need(arith.Needed(n)...)
	}
	if d.Fill {
		clear(g.needed)
	}
	if fitting {
		need(arith.Needed(d.Response.fitted)...)
		g.vacant = d.vacancyGuard()
	}
	mayLack := func(i int) bool { return !g.needed[i] && !d.fills(i) }
	guard := expr.Of(1)
	for _, n := range d.expressions(fitting) {
		if n.Op != expr.Input { // which is needed, or else filled
			guard = arith.And(guard, arith.Defined(n, mayLack))
		}
	}
	if guard.Op != expr.Constant {
		g.guard = guard
	}
	return g
}

// fills reports whether an input's missing values are filled.
func (d *Design) fills(input int) bool { return d.Fill && input < d.Predictors }

// MayLack reports whether a row that lacks a predictor may still have a prediction.
func (d *Design) MayLack(input int) bool { return input < d.Predictors && !d.predicting.needed[input] }

// Guard returns the condition that a row has a prediction, given the predictors that it must not lack. It is nil if all have.
func (d *Design) Guard() *expr.Node { return d.predicting.guard }

// Passes reports whether the one row of some Values meets the design's Guard.
func (e *Encoder) Passes(v *Values) bool {
	guard := e.design.Guard()
	return guard == nil || e.ValuesOf(Expression{Node: guard}, v)[0] != 0
}
