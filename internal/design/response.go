package design

import (
	"math"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/family"
)

// Response is the left side of a formula: a transform that can be undone,
// around the quantity that users want predicted. In log(y + 1), that is y.
type Response struct {
	Quantity Expression
	Inverse  arith.Inverse
	// Family is nil unless the recipe has one. The whole left side is then the quantity, and the link is what Restore undoes.
	Family *family.Family

	fitted *expr.Node // the whole left side
	events Expression // under a family: the left side, before any trials divide it
	trials *expr.Node // nil if there are none
}

// Transformed reports whether the model is fitted on another scale than the quantity's.
func (r *Response) Transformed() bool { return len(r.Inverse) > 0 }

// Restore takes a value on the fitted scale to the units of the quantity.
func (r *Response) Restore(v float64) float64 {
	if r.Family != nil {
		return r.Family.Link.Mean(v)
	}
	return r.Inverse.At(v)
}

// Reverses reports whether the response is fitted on a scale that falls as the quantity rises, as 1/y does.
func (d *Design) Reverses() bool {
	frame := d.TargetFrame()
	middle, step := frame.Centre, 0x1p-20*max(math.Abs(frame.Centre), 0x1p-10/frame.Scale())
	if d.Offset >= 0 {
		middle += d.Arguments[d.Offset].Centre
	}
	return d.Response.Restore(middle+2*step) < d.Response.Restore(middle+step)
}

// Lower is Restore for the exports.
func (r *Response) Lower(v *expr.Node) *expr.Node {
	if r.Family != nil {
		return r.Family.Link.Lower(v)
	}
	return r.Inverse.Portable(v)
}

// RestoreInterval is Restore for a value between two ends. An end that lies
// past a pole, as 0 is for 1/y, becomes infinite.
func (r *Response) RestoreInterval(v, low, high float64) (_, _, _ float64) {
	if r.Family != nil {
		low, high = r.Family.Link.Interval(v, low, high)
		return r.Restore(v), low, high
	}
	return r.Inverse.Interval(v, low, high)
}

// SameQuantity reports whether two designs predict the same thing, as y and log(y) do.
func (d *Design) SameQuantity(other *Design) bool {
	return d.Response.Quantity.Label == other.Response.Quantity.Label
}

// numericResponse binds the left side.
func (b *builder) numericResponse() (Expression, error) {
	x, err := b.binder.Expression(b.formula.Response)
	if err == nil && x.Levels != nil && x.Levels.Names != nil {
		err = b.formula.Errorf(b.formula.Response, "the response must be a number, and this is a category; write a condition, as in I(y > 3)")
	}
	return x, err
}

func (b *builder) addResponse() error {
	if b.Family != "" {
		return b.addFamilyResponse()
	}
	target, err := b.numericResponse()
	if err != nil {
		return err
	}
	inverse, inner := arith.Invert(target.Node)
	quantity := Expression{Node: inner, Label: target.Label}
	switch {
	case quantity.IsColumn():
		quantity.Label = b.binder.Inputs[quantity.Input()].Label()
	case len(inverse) > 0:
		quantity.Label = "the quantity inside " + target.Label
	}
	if len(inverse) == 0 {
		target = quantity // so that I(y) is called y
	}
	b.Response = Response{Quantity: quantity, Inverse: inverse, fitted: target.Node}
	if b.Offset >= 0 {
		target.Node = arith.Apply(arith.Subtract, target.Node, b.Arguments[b.Offset].Node)
	}
	b.Arguments = append(b.Arguments, Argument{Expression: target, degree: 1})
	return b.checkSides()
}

// checkSides refuses a model in which the response is a term of its own.
func (b *builder) checkSides() error {
	for _, effect := range b.Effects {
		if effect.Group > 0 || effect.Degree() != 1 {
			continue
		}
		name := b.Variables[effect.Powers[0].Variable].Name
		if name == b.Response.Quantity.Label || name == b.Target().Label {
			return b.formula.Errorf(b.formula.Response, "%s is on both sides; remove it from the right", name)
		}
	}
	return nil
}
