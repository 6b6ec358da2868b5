package design

import (
	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/formula"
)

// addOffset reads offset(x), a term whose coefficient is 1. Several are summed in one argument.
func (b *builder) addOffset(e *formula.Expr) error {
	args, err := b.binder.Arguments(e, []string{"x"}, 1, "offset(log(exposure))")
	if err != nil {
		return err
	}
	x, err := b.binder.Expression(args[0])
	if err != nil {
		return err
	}
	if b.Offset < 0 {
		b.Offset = len(b.Arguments)
		b.Arguments = append(b.Arguments, Argument{Expression: Expression{Node: x.Node, Label: e.Label()}})
		return nil
	}
	sum := &b.Arguments[b.Offset]
	sum.Node = arith.Apply(expr.Add, sum.Node, x.Node)
	sum.Label += " + " + e.Label()
	return nil
}

// OffsetLabel returns the offsets as a formula spells them, or "" if there are none.
func (d *Design) OffsetLabel() string {
	if d.Offset < 0 {
		return ""
	}
	return d.Arguments[d.Offset].Label
}

// Offsets returns those of the rows last evaluated, or nil if the design has none.
func (e *Encoder) Offsets() []float64 {
	if e.design.Offset < 0 {
		return nil
	}
	return e.Arguments[e.design.Offset]
}
