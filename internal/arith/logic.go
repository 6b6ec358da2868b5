package arith

import (
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
)

// A condition is 1 or 0, or NaN where a missing value leaves it open, as in R.

// The arguments of and and or are conditions.
const (
	and   expr.Op = "and"
	or    expr.Op = "or"
	among expr.Op = "among" // whether Args[0] is one of the ascending Values
)

func truth(holds bool) float64 {
	var bit int // which compiles to no branch, as a float would not
	if holds {
		bit = 1
	}
	return float64(bit)
}

func less(a, b float64) float64 {
	if math.IsNaN(a) || math.IsNaN(b) {
		return math.NaN()
	}
	return truth(a < b)
}

func equal(a, b float64) float64 {
	if math.IsNaN(a) || math.IsNaN(b) {
		return math.NaN()
	}
	return truth(a == b)
}

// both is false if either is, even where the other is missing.
func both(a, b float64) float64 {
	if product := a * b; !math.IsNaN(product) || a != 0 && b != 0 {
		return product
	}
	return 0
}

func either(a, b float64) float64 { return 1 - both(1-a, 1-b) }

func isConstant(n *expr.Node, value float64) bool { return n.Op == expr.Constant && n.Value == value }

// IsCondition reports whether a node can only be 1, 0 or missing.
func IsCondition(n *expr.Node) bool {
	logical := slices.Contains([]expr.Op{expr.Less, expr.Equal, expr.Missing, and, or, among}, n.Op)
	return logical || isConstant(n, 0) || isConstant(n, 1)
}

// Not returns the condition that a value is 0.
func Not(a *expr.Node) *expr.Node { return Apply(expr.Equal, a, expr.Of(0)) }

// condition returns the condition that a value is not 0.
func condition(a *expr.Node) *expr.Node {
	if IsCondition(a) {
		return a
	}
	return Not(Not(a))
}

// And returns the condition that neither value is 0.
func And(a, b *expr.Node) *expr.Node {
	switch {
	case isConstant(a, 1) || isConstant(b, 0):
		return condition(b)
	case isConstant(b, 1) || isConstant(a, 0):
		return condition(a)
	}
	return Apply(and, condition(a), condition(b))
}

// Or returns the condition that one of two values is not 0.
func Or(a, b *expr.Node) *expr.Node {
	switch {
	case isConstant(a, 0) || isConstant(b, 1):
		return condition(b)
	case isConstant(b, 0) || isConstant(a, 1):
		return condition(a)
	}
	return Apply(or, condition(a), condition(b))
}

// Among returns the condition that x is one of some values. There is at least one.
func Among(x *expr.Node, values []float64) *expr.Node {
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	if len(values) == 1 {
		return Apply(expr.Equal, x, expr.Of(values[0]))
	}
	return folded(&expr.Node{Op: among, Args: []*expr.Node{x}, Values: values})
}

// Missing returns the condition that an input has no value.
func Missing(input int) *expr.Node { return &expr.Node{Op: expr.Missing, Index: input} }

// portableAnd and portableOr look at a side that may be undefined only if the other does not decide, as in x > 0 & log(x) > 1.
func portableAnd(a, b *expr.Node) *expr.Node {
	a, b = safeFirst(a, b)
	if hasDomain(b) {
		return expr.Apply(expr.If, a, b, expr.Of(0))
	}
	return expr.Times(a, b)
}

func portableOr(a, b *expr.Node) *expr.Node {
	a, b = safeFirst(a, b)
	if hasDomain(b) {
		return expr.Apply(expr.If, a, expr.Of(1), b)
	}
	return opposite(expr.Times(opposite(a), opposite(b))) // which keeps a long chain flat, as one product
}

// opposite negates a portable condition, or undoes its negation.
func opposite(a *expr.Node) *expr.Node {
	if a.Op == expr.Equal && isConstant(a.Args[1], 0) && isProductOfConditions(a.Args[0]) {
		return a.Args[0]
	}
	return expr.Apply(expr.Equal, a, expr.Of(0))
}

func isProductOfConditions(n *expr.Node) bool {
	return IsCondition(n) || n.Op == expr.Multiply && isProductOfConditions(n.Args[0]) && isProductOfConditions(n.Args[1])
}

func safeFirst(a, b *expr.Node) (first, second *expr.Node) {
	if hasDomain(a) && !hasDomain(b) {
		return b, a
	}
	return a, b
}

// hasDomain reports whether a portable node is undefined for some numbers.
func hasDomain(n *expr.Node) bool {
	return slices.ContainsFunc(n.Nodes(), func(part *expr.Node) bool {
		return part.Op == expr.Log || part.Op == expr.Sqrt || part.Op == expr.Pow || part.Op == expr.Divide && part.Args[1].Op != expr.Constant
	})
}

func portableAmong(x *expr.Node, values []float64) *expr.Node {
	matches := make([]*expr.Node, len(values))
	for k, value := range values {
		matches[k] = expr.Apply(expr.Equal, x, expr.Of(value))
	}
	return expr.Sum(matches...)
}
