package design

import (
	"slices"
	"strconv"
	"sync"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/shapes"
)

// Curve is a right side that is an expression with parameters.
//
// The design's variables are the columns that it reads, and such parts as conditions that have no parameter.
// Each has an effect, after that of the constant, and none is centred.
type Curve struct {
	// Node has the Parameters for its first inputs, and then the variables.
	Node       *expr.Node
	Parameters []string
	// Shape is nil unless the curve is a named one.
	Shape *shapes.Shape
	Label string
	// Tape gives the curve's value, and then its derivative by each parameter. It is compiled when it is first needed.
	Tape func() *arith.Tape
}

// IsCurve reports whether a formula, with so many parameters declared, is that of a curve.
func IsCurve(f *formula.Formula, parameters int) bool {
	return parameters > 0 || shapes.Of(f.Right) != nil
}

// addCurve reads the right side as a curve.
func (b *builder) addCurve() (err error) {
	f := b.formula
	c := &Curve{Parameters: b.Parameters, Shape: shapes.Of(f.Right), Label: f.Right.String()}
	if err := bind.CheckCurve(f, c.Parameters); err != nil {
		return err
	}
	if c.Shape != nil {
		c.Parameters = c.Shape.Parameters
		c.Node, err = b.bindShape(c.Shape, f.Right.Args[0])
	} else {
		c.Node, err = b.bindExpression(c.Parameters)
	}
	if err != nil {
		return err
	}
	c.Tape = sync.OnceValue(func() *arith.Tape { return arith.CompileWithGradient(len(c.Parameters), c.Node) })
	b.Curve, b.Intercept = c, true
	b.addEffect(nil, nil, nil)
	for v := range b.Variables {
		b.addEffect(nil, []Power{{Variable: v, Degree: 1}}, []labelPart{{index: v}})
	}
	return nil
}

func (b *builder) bindShape(shape *shapes.Shape, x *formula.Expr) (*expr.Node, error) {
	if _, err := b.variable(x); err != nil {
		return nil, err
	}
	f, err := formula.ParseCondition(shape.Expression)
	if err != nil {
		return nil, err
	}
	return bind.Arithmetic(f, f.Right, append(slices.Clip(shape.Parameters), shapes.X))
}

func (b *builder) bindExpression(parameters []string) (*expr.Node, error) {
	right, err := b.withVariables(b.formula.Right)
	if err != nil {
		return nil, err
	}
	names := slices.Clone(parameters)
	for v := range b.Variables {
		names = append(names, placeholder(v))
	}
	return bind.Arithmetic(b.formula, right, names)
}

// placeholder is a name for a variable that no formula can spell.
func placeholder(variable int) string { return "\x00" + strconv.Itoa(variable) }

// withVariables returns a copy of an expression in which each column is a variable, and so is each condition or other call that
// has no parameter. A plain function stays in the curve, since a variable must be finite on every row, and log(x) need not be.
func (b *builder) withVariables(e *formula.Expr) (*formula.Expr, error) {
	isColumn := func(name *formula.Expr) bool {
		_, found := b.binder.Kinds[name.Name]
		return found
	}
	call := e.Op == formula.Call && !arith.IsFunction(e.Name)
	whole := e.Op == formula.Name || call || e.Op.IsCondition()
	if whole && !bind.Mentions(e, b.Parameters) && slices.ContainsFunc(bind.Names(e), isColumn) {
		v, err := b.variable(e)
		return &formula.Expr{Op: formula.Name, Name: placeholder(v), From: e.From, To: e.To}, err
	}
	own := *e
	own.Args = make([]*formula.Expr, len(e.Args))
	for k, arg := range e.Args {
		var err error
		if own.Args[k], err = b.withVariables(arg); err != nil {
			return nil, err
		}
	}
	return &own, nil
}

// CurveColumn sets dst to a variable of a curve on some rows, in its own units.
func (d *Design) CurveColumn(dst []float64, rows *Rows, variable int) {
	kernel.Centre(dst, rows.Hi.Column(d.Effects[1+variable].Column, rows.N), 1/d.Frame(variable).Scale(), 0)
}

// CheckCurve returns the error for the first of the rows last evaluated whose fitted value is not finite, if the design is a curve.
func (e *Encoder) CheckCurve(fitted []float64, v *Values) error {
	if e.design.Curve == nil {
		return nil
	}
	if _, bad := extentOf(fitted); bad >= 0 {
		return e.UndefinedCurve(v, bad)
	}
	return nil
}

// UndefinedCurve returns the error for one of the rows last evaluated, on which the curve has no finite value.
func (e *Encoder) UndefinedCurve(v *Values, row int) error {
	all := &expr.Node{Op: expr.Add}
	for _, x := range e.design.Regressors() {
		all.Args = append(all.Args, x.Node)
	}
	return e.undefined(e.design.Curve.Label, Expression{Node: all}, v, row)
}
