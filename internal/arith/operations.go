// Package arith gives meaning to the arithmetic of formulas. It evaluates an
// [expr.Node] on blocks of rows, inverts it, and rewrites it for the exports.
//
// A formula may use more operations than package expr names, such as log1p.
// They are computed here in full precision, and [Portable] spells them with
// the few that every target of an export has.
//
// To add a function, add it to the table in this file, and its derivative to partials. If it
// has no portable spelling, give it a name in package expr, and a spelling in each target.
package arith

import (
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
)

// The operations that no export sees.
const (
	// Subtract is Args[0] − Args[1].
	Subtract expr.Op = "subtract"

	exp2      expr.Op = "exp2"
	expm1     expr.Op = "expm1"
	square    expr.Op = "square"
	signedPow expr.Op = "signed pow" // sign(x)·|x|ᵏ
)

// operation is all that is known of an expr.Op.
type operation struct {
	// callable is true of a function that a formula may call, by the name of its Op.
	callable bool
	// One of unary and binary computes it.
	unary  func(x float64) float64
	binary func(a, b float64) float64
	// inverse returns the x at which a unary operation is v. It is nil if there may be several.
	inverse func(v *expr.Node) *expr.Node
	// portable returns the operation as an export prints it. It is nil if that is the operation itself.
	portable func(args ...*expr.Node) *expr.Node
}

var operations = map[expr.Op]*operation{
	expr.Add:      {binary: func(a, b float64) float64 { return a + b }, portable: expr.Sum},
	Subtract:      {binary: func(a, b float64) float64 { return a - b }, portable: ofTwo(expr.Minus)},
	expr.Multiply: {binary: func(a, b float64) float64 { return a * b }, portable: ofTwo(expr.Times)},
	expr.Divide:   {binary: func(a, b float64) float64 { return a / b }, portable: ofTwo(expr.Over)},
	expr.Pow:      {binary: math.Pow},
	expr.Negate:   {unary: func(x float64) float64 { return -x }, inverse: applying(expr.Negate), portable: ofOne(portableNegate)},

	expr.Log:  {callable: true, unary: math.Log, inverse: applying(expr.Exp)},
	"log2":    {callable: true, unary: math.Log2, inverse: applying(exp2), portable: logOver(math.Ln2)},
	"log10":   {callable: true, unary: math.Log10, inverse: powerOfTen, portable: logOver(math.Ln10)},
	"log1p":   {callable: true, unary: math.Log1p, inverse: applying(expm1), portable: ofOne(portableLog1p)},
	expr.Exp:  {callable: true, unary: math.Exp, inverse: applying(expr.Log)},
	expr.Sqrt: {callable: true, unary: math.Sqrt, inverse: squareOfPositive},
	expr.Abs:  {callable: true, unary: math.Abs},
	expr.Sin:  {callable: true, unary: math.Sin},
	expr.Cos:  {callable: true, unary: math.Cos},
	"tan":     {callable: true, unary: math.Tan, portable: ofOne(portableTan)},
	expr.Tanh: {callable: true, unary: math.Tanh},

	expr.Atan:  {unary: math.Atan},
	expr.Floor: {unary: math.Floor},
	expr.Max:   {binary: func(a, b float64) float64 { return max(a, b) }},
	expr.Min:   {binary: func(a, b float64) float64 { return min(a, b) }},

	expr.Less:  {binary: less},
	expr.Equal: {binary: equal},
	and:        {binary: both, portable: ofTwo(portableAnd)},
	or:         {binary: either, portable: ofTwo(portableOr)},

	Year:    {unary: year, portable: ofOne(portableYear)},
	Month:   {unary: month, portable: ofOne(portableMonth)},
	Weekday: {unary: weekday, portable: ofOne(portableWeekday)},
	Hour:    {unary: hour, portable: ofOne(portableHour)},

	// These occur only in inverses.
	exp2:      {unary: math.Exp2, portable: ofOne(portableExp2)},
	expm1:     {unary: math.Expm1, portable: ofOne(portableExpm1)},
	square:    {unary: func(x float64) float64 { return x * x }, portable: ofOne(portableSquare)},
	signedPow: {binary: signedPower, portable: ofTwo(portableSignedPower)},

	chain:         {binary: chainRule, portable: ofTwo(portableChain)},
	strictProduct: {binary: multiplyStrictly, portable: ofTwo(portableStrictProduct)},
	sign:          {unary: signOf, portable: ofOne(portableSign)},
}

func signedPower(x, k float64) float64 { return math.Copysign(math.Pow(math.Abs(x), k), x) }

// IsFunction reports whether a formula may call a function of this name. The name is then its expr.Op.
func IsFunction(name string) bool {
	op := operations[expr.Op(name)]
	return op != nil && op.callable
}

// Functions returns the names that a formula may call, in order.
func Functions() (names []string) {
	for name, op := range operations {
		if op.callable {
			names = append(names, string(name))
		}
	}
	slices.Sort(names)
	return names
}

// Input returns the node that reads the input at a position.
func Input(index int) *expr.Node { return &expr.Node{Op: expr.Input, Index: index} }

// Apply returns an operation on some nodes, or its value if they are all constants.
// It simplifies nothing else, so a formula is rounded just as it is written.
func Apply(op expr.Op, args ...*expr.Node) *expr.Node {
	return folded(expr.Apply(op, args...))
}

// folded returns a node's value if its arguments are all constants, and otherwise the node.
func folded(n *expr.Node) *expr.Node {
	for _, arg := range n.Args {
		if arg.Op != expr.Constant {
			return n
		}
	}
	return expr.Of((&Block{Rows: 1}).Evaluate(n)[0])
}

// Inputs returns the positions of the inputs that a node reads, each once, from left to right.
func Inputs(n *expr.Node) (inputs []int) {
	for _, part := range n.Nodes() {
		if (part.Op == expr.Input || part.Op == expr.Missing) && !slices.Contains(inputs, part.Index) {
			inputs = append(inputs, part.Index)
		}
	}
	return inputs
}
