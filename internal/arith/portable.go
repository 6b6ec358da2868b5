package arith

import (
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
)

// Portable returns n in the operations that package expr names, with the given nodes in place of its inputs.
// It holds only where n is [Defined].
func Portable(n *expr.Node, inputs []*expr.Node) *expr.Node {
	spelt := map[*expr.Node]*expr.Node{} // so that a part that is shared stays so
	for _, part := range n.Nodes() {
		args := make([]*expr.Node, len(part.Args))
		for k, arg := range part.Args {
			args[k] = spelt[arg]
		}
		spelt[part] = tabulated(part, args)
		if spelt[part] == nil {
			spelt[part] = portableOperation(part, args, inputs)
		}
	}
	return spelt[n]
}

// tabulated returns an operation as one table, if its spelt arguments are constants and tables at one position, and otherwise nil.
// So city %in% c("a", "b") finds the row's level once.
func tabulated(n *expr.Node, args []*expr.Node) *expr.Node {
	first := slices.IndexFunc(args, func(arg *expr.Node) bool { return arg.Op == expr.Lookup })
	if first < 0 || n.Op == expr.Interval {
		return nil
	}
	positions := args[first].Args
	entries := Block{Rows: len(args[first].Values)}
	own := &expr.Node{Op: n.Op, Values: n.Values, Args: slices.Clone(args)}
	for k, arg := range args {
		switch {
		case arg.Op == expr.Lookup && slices.Equal(arg.Args, positions):
			own.Args[k] = Input(len(entries.Inputs))
			entries.Inputs = append(entries.Inputs, arg.Values)
		case arg.Op != expr.Constant:
			return nil
		}
	}
	table := &expr.Node{Op: expr.Lookup, Values: entries.Evaluate(own), Args: positions}
	if !table.Finite() {
		return nil
	}
	return table
}

// portableOperation spells a node whose arguments are already spelt.
func portableOperation(n *expr.Node, args, inputs []*expr.Node) *expr.Node {
	switch n.Op {
	case expr.Input:
		return inputs[n.Index]
	case expr.Constant:
		return expr.Of(orZero(n.Value))
	case expr.Missing:
		return portableMissing(inputs[n.Index])
	case among:
		return portableAmong(args[0], n.Values)
	case expr.Interval:
		return expr.Among(args[0], n.Values...)
	case expr.Lookup:
		values := make([]float64, len(n.Values))
		for i, value := range n.Values {
			values[i] = orZero(value)
		}
		return expr.Table(values, args...)
	}
	if op := operations[n.Op]; op != nil && op.portable != nil {
		return op.portable(args...)
	}
	return expr.Apply(n.Op, args...)
}

// orZero stands in for a missing value, which no row that has a prediction uses.
func orZero(value float64) float64 {
	if math.IsNaN(value) {
		return 0
	}
	return value
}

// portableMissing takes the node that reads a column.
func portableMissing(input *expr.Node) *expr.Node {
	for _, n := range input.Nodes() {
		if n.Column != nil && n.Column.Optional {
			return &expr.Node{Op: expr.Missing, Column: n.Column}
		}
	}
	return expr.Of(0)
}

func ofOne(build func(x *expr.Node) *expr.Node) func(...*expr.Node) *expr.Node {
	return func(args ...*expr.Node) *expr.Node { return build(args[0]) }
}

func ofTwo(build func(a, b *expr.Node) *expr.Node) func(...*expr.Node) *expr.Node {
	return func(args ...*expr.Node) *expr.Node { return build(args[0], args[1]) }
}

// logOver spells the logarithm in a base as ln(x)/ln(base).
func logOver(logOfBase float64) func(...*expr.Node) *expr.Node {
	return ofOne(func(x *expr.Node) *expr.Node { return expr.Over(expr.Apply(expr.Log, x), expr.Of(logOfBase)) })
}

func portableNegate(x *expr.Node) *expr.Node { return expr.Times(expr.Of(-1), x) }

func portableSquare(x *expr.Node) *expr.Node { return expr.Power(x, 2) }

func portableExp2(x *expr.Node) *expr.Node { return expr.Apply(expr.Pow, expr.Of(2), x) }

func portableTan(x *expr.Node) *expr.Node {
	return expr.Over(expr.Apply(expr.Sin, x), expr.Apply(expr.Cos, x))
}

// portableLog1p is log(s) − e/s, where s is 1 + x as rounded, and e is the error of that rounding.
func portableLog1p(x *expr.Node) *expr.Node {
	sum := expr.Sum(expr.Of(1), x)
	rounding := expr.Minus(expr.Minus(sum, expr.Of(1)), x)
	return expr.Minus(expr.Apply(expr.Log, sum), expr.Over(rounding, sum))
}

// portableExpm1 is tanh(x/2)·(eˣ + 1), which unlike eˣ − 1 does not cancel near 0.
func portableExpm1(x *expr.Node) *expr.Node {
	tanh := expr.Apply(expr.Tanh, expr.Times(expr.Of(0.5), x))
	return expr.Times(tanh, expr.Sum(expr.Apply(expr.Exp, x), expr.Of(1)))
}

// portableSignedPower takes a constant power.
func portableSignedPower(x, power *expr.Node) *expr.Node {
	sign := expr.Table([]float64{-1, 1}, expr.Among(x, 0))
	return expr.Times(sign, expr.Power(expr.Apply(expr.Abs, x), power.Value))
}
