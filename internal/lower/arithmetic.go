package lower

import (
	"math"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/formula"
)

// expression lowers a formula's arithmetic.
func (l *Columns) expression(x *design.Expression) *expr.Node {
	switch x.Op {
	case formula.Name:
		return l.inputs[x.Input]
	case formula.Number:
		return expr.Of(x.Value)
	case formula.Negate:
		return expr.Times(expr.Of(-1), l.expression(x.Args[0]))
	case formula.Call:
		return call(x.Function, l.expression(x.Args[0]))
	}
	return operate(x.Op, l.expression(x.Args[0]), l.expression(x.Args[1]))
}

func operate(op formula.Op, a, b *expr.Node) *expr.Node {
	switch op {
	case '+':
		return expr.Sum(a, b)
	case '-':
		return expr.Minus(a, b)
	case '*':
		return expr.Times(a, b)
	case '/':
		return expr.Over(a, b)
	}
	return expr.Apply(expr.Pow, a, b)
}

// call writes a formula's function with those that every target has.
func call(function string, x *expr.Node) *expr.Node {
	switch function {
	case "log2":
		return expr.Over(expr.Apply(expr.Log, x), expr.Of(math.Ln2))
	case "log10":
		return expr.Over(expr.Apply(expr.Log, x), expr.Of(math.Ln10))
	case "log1p": // log(1 + x), less what rounding the sum added
		sum := expr.Sum(expr.Of(1), x)
		return expr.Minus(expr.Apply(expr.Log, sum), expr.Over(expr.Minus(expr.Minus(sum, expr.Of(1)), x), sum))
	case "tan":
		return expr.Over(expr.Apply(expr.Sin, x), expr.Apply(expr.Cos, x))
	}
	return expr.Apply(expr.Op(function), x)
}

// undo inverts one step of the response's transform, as [design.Response.Restore] does.
func undo(step *design.Expression, v *expr.Node) *expr.Node {
	switch {
	case step.Op == formula.Negate:
		return expr.Times(expr.Of(-1), v)
	case step.Op == formula.Call:
		return undoCall(step.Function, v)
	case step.Args[1].Op == formula.Number:
		return undoRight(step.Op, v, step.Args[1].Value)
	}
	switch c := step.Args[0].Value; step.Op {
	case '-', '/':
		return operate(step.Op, expr.Of(c), v)
	case '^':
		return expr.Over(expr.Apply(expr.Log, v), expr.Of(math.Log(c)))
	default:
		return undoRight(step.Op, v, c)
	}
}

func undoCall(function string, v *expr.Node) *expr.Node {
	switch function {
	case "log":
		return expr.Apply(expr.Exp, v)
	case "log2":
		return expr.Apply(expr.Pow, expr.Of(2), v)
	case "log10":
		return expr.Apply(expr.Pow, expr.Of(10), v)
	case "log1p": // eᵛ − 1, with no cancellation near 0
		return expr.Times(expr.Apply(expr.Tanh, expr.Times(expr.Of(0.5), v)), expr.Sum(expr.Apply(expr.Exp, v), expr.Of(1)))
	case "exp":
		return expr.Apply(expr.Log, v)
	}
	return undoRight('^', v, 0.5)
}

// undoRight solves y op c = v for y.
func undoRight(op formula.Op, v *expr.Node, c float64) *expr.Node {
	switch {
	case op != '^':
		return operate(map[formula.Op]formula.Op{'+': '-', '-': '+', '*': '/', '/': '*'}[op], v, expr.Of(c))
	case math.Abs(math.Mod(c, 2)) == 1: // an odd power keeps the sign
		return expr.Times(expr.Table([]float64{-1, 1}, expr.Among(v, 0)), expr.Power(expr.Apply(expr.Abs, v), 1/c))
	}
	return expr.Power(expr.Apply(expr.Max, v, expr.Of(0)), 1/c)
}
