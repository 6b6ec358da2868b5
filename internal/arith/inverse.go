package arith

import (
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
)

// Inverse undoes the outer operations of an expression, outermost first. It is empty if none can be undone.
type Inverse []step

// step undoes one operation.
type step struct {
	node *expr.Node // of input 0, which is the operation's value
	at   func(float64) float64
}

// Invert splits a node into the operations that can be undone, and what is inside them: in log(y + 1), y.
func Invert(n *expr.Node) (inverse Inverse, inner *expr.Node) {
	for {
		operand, solution := solve(n, Input(0))
		if operand == nil {
			return inverse, n
		}
		inverse = append(inverse, step{solution, scalar(solution)})
		n = operand
	}
}

// At returns the inner value at which the whole expression is v.
func (inverse Inverse) At(v float64) float64 {
	for _, step := range inverse {
		v = step.at(v)
	}
	return v
}

// Curved reports whether the inverse is more than a change of units, and so takes a mean to something else.
func (inverse Inverse) Curved() bool { return slices.ContainsFunc(inverse, step.curved) }

func (s step) curved() bool {
	switch s.node.Op {
	case expr.Add, Subtract, expr.Multiply, expr.Negate:
		return false
	case expr.Divide:
		return s.hasPole()
	}
	return true
}

// HasPole reports whether some value cannot be undone, as 0 cannot for 1/y or exp(y).
func (inverse Inverse) HasPole() bool { return slices.ContainsFunc(inverse, step.hasPole) }

func (s step) hasPole() bool { return math.IsInf(s.at(0), 0) }

// Interval is At for a value between two ends. An end that lies past a pole, as 0 is for 1/y, becomes infinite.
func (inverse Inverse) Interval(v, low, high float64) (_, _, _ float64) {
	for _, step := range inverse {
		justAbove := step.at(v + (high-v)*1e-3)
		v = step.at(v)
		low, high = step.at(low), step.at(high)
		if rising := justAbove >= v; !rising {
			low, high = high, low
		}
		if low > v {
			low = math.Inf(-1)
		}
		if high < v {
			high = math.Inf(1)
		}
	}
	return v, low, high
}

// Portable is At for an export.
func (inverse Inverse) Portable(v *expr.Node) *expr.Node {
	if v.Op == expr.Constant {
		return expr.Of(inverse.At(v.Value))
	}
	for _, step := range inverse {
		v = Portable(step.node, []*expr.Node{v})
	}
	return v
}

// solve solves n = v for the one operand of n that is not a constant. The operand is nil if it cannot be recovered.
func solve(n, v *expr.Node) (operand, solution *expr.Node) {
	switch {
	case operations[n.Op] == nil:
	case len(n.Args) == 1 && operations[n.Op].inverse != nil:
		return n.Args[0], operations[n.Op].inverse(v)
	case len(n.Args) == 2 && n.Args[1].Op == expr.Constant:
		operand, solution = n.Args[0], solveLeft(n.Op, n.Args[1], v)
	case len(n.Args) == 2 && n.Args[0].Op == expr.Constant:
		operand, solution = n.Args[1], solveRight(n.Op, n.Args[0], v)
	}
	if solution == nil {
		return nil, nil
	}
	return operand, solution
}

// solveLeft solves y op c = v for y, or returns nil.
func solveLeft(op expr.Op, c, v *expr.Node) *expr.Node {
	switch op {
	case expr.Add:
		return Apply(Subtract, v, c)
	case Subtract:
		return Apply(expr.Add, v, c)
	case expr.Multiply:
		return Apply(expr.Divide, v, c)
	case expr.Divide:
		return Apply(expr.Multiply, v, c)
	case expr.Pow:
		return root(v, c.Value)
	}
	return nil
}

// solveRight solves c op y = v for y, or returns nil.
func solveRight(op expr.Op, c, v *expr.Node) *expr.Node {
	switch op {
	case expr.Add, expr.Multiply:
		return solveLeft(op, c, v)
	case Subtract, expr.Divide:
		return Apply(op, c, v)
	case expr.Pow:
		return Apply(expr.Divide, Apply(expr.Log, v), Apply(expr.Log, c))
	}
	return nil
}

// root solves yᵏ = v for y, or returns nil.
func root(v *expr.Node, k float64) *expr.Node {
	switch math.Abs(math.Mod(k, 2)) {
	case 0: // an even power loses the sign
		return nil
	case 1: // an odd power keeps it
		return Apply(signedPow, v, expr.Of(1/k))
	}
	return Apply(expr.Pow, positivePart(v), expr.Of(1/k))
}

// positivePart takes a fitted value below 0, which no root can be, for 0.
func positivePart(v *expr.Node) *expr.Node { return expr.Apply(expr.Max, v, expr.Of(0)) }

func squareOfPositive(v *expr.Node) *expr.Node { return expr.Apply(square, positivePart(v)) }

func powerOfTen(v *expr.Node) *expr.Node { return expr.Apply(expr.Pow, expr.Of(10), v) }

// applying returns the inverse that is one other operation.
func applying(op expr.Op) func(*expr.Node) *expr.Node {
	return func(v *expr.Node) *expr.Node { return expr.Apply(op, v) }
}
