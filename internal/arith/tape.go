package arith

import (
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
)

// Tape is some nodes, compiled to be evaluated many times. Their first inputs are parameters, which
// have one value for all the rows, and the others are columns. It never changes; a [Machine] runs it.
//
// What several nodes share is computed once, and what depends only on the parameters, or only on the rows, once for those.
type Tape struct {
	steps      []instruction
	outputs    []int // positions among the steps, as are the rest
	parameters int

	scalars, fixed, varying []int // the steps that depend on no column, on no parameter, and on both
	broadcast               []int // the scalars that are needed as columns
	needed                  []int // by output: how many of the varying steps it and the earlier outputs need
}

// instruction is a step of a tape: an operation on the results of earlier steps.
type instruction struct {
	key
	*operation           // nil for a leaf, an If or a search
	byParameters, byRows bool
	affine               bool // it is a column times a scalar, or plus one
}

// key is all that tells one step from another.
type key struct {
	op    expr.Op
	args  [3]int
	value uint64     // the bits of a constant, or the position of an input
	table *expr.Node // the node, if it has a list of values
}

// Compile returns the tape of some nodes, whose first so many inputs are parameters.
func Compile(parameters int, outputs ...*expr.Node) *Tape {
	c := compiler{Tape: &Tape{parameters: parameters}, byKey: map[key]int{}, byNode: map[*expr.Node]int{}, isColumn: map[int]bool{}}
	for _, n := range outputs {
		c.outputs = append(c.outputs, c.compile(n))
		c.needed = append(c.needed, len(c.varying))
		c.needColumn(c.compile(n))
	}
	return c.Tape
}

// CompileWithGradient returns the tape of a node, and then of its derivative by each parameter.
func CompileWithGradient(parameters int, n *expr.Node) *Tape {
	return Compile(parameters, slices.Insert(Gradient(n, parameters), 0, n)...)
}

type compiler struct {
	*Tape
	byKey    map[key]int
	byNode   map[*expr.Node]int
	isColumn map[int]bool // of the scalars
}

func (c *compiler) compile(n *expr.Node) int {
	if position, done := c.byNode[n]; done {
		return position
	}
	own := key{op: n.Op}
	var args []int
	for _, arg := range n.Args {
		args = append(args, c.compile(arg))
	}
	switch {
	case n.Op == expr.Constant:
		own.value = math.Float64bits(n.Value)
	case n.Op == expr.Input:
		own.value = uint64(n.Index)
	case n.Values != nil:
		own.table = n
	case n.Op == expr.Pow && c.steps[args[0]].byRows || n.Op == expr.Pow && c.steps[args[1]].byRows:
		c.byNode[n] = c.power(n, args[0], args[1])
		return c.byNode[n]
	}
	c.byNode[n] = c.add(own, args...)
	return c.byNode[n]
}

// power multiplies out a small whole power. Any other is exp(b·log a), and shares that logarithm with its derivative.
func (c *compiler) power(n *expr.Node, base, exponent int) int {
	const highest = 8
	k := n.Args[1].Value
	if n.Args[1].Op != expr.Constant || k != math.Trunc(k) || k == 0 || math.Abs(k) > highest {
		return c.add(key{op: expr.Pow}, base, exponent, c.add(key{op: expr.Log}, base))
	}
	product := base
	for range int(math.Abs(k)) - 1 {
		product = c.add(key{op: expr.Multiply}, product, base)
	}
	if k < 0 {
		return c.add(key{op: expr.Divide}, c.compile(expr.Of(1)), product)
	}
	return product
}

// add returns the position of a step, which it appends if it is new.
func (c *compiler) add(own key, args ...int) int {
	copy(own.args[:], args)
	if position, found := c.byKey[own]; found {
		return position
	}
	s := instruction{key: own, operation: operations[own.op]}
	if own.op == expr.Input {
		s.byParameters = int(own.value) < c.parameters
		s.byRows = !s.byParameters
	}
	for _, arg := range args {
		s.byParameters = s.byParameters || c.steps[arg].byParameters
		s.byRows = s.byRows || c.steps[arg].byRows
	}
	s.affine = s.byRows && c.isAffine(&s)
	position := len(c.steps)
	c.steps = append(c.steps, s)
	c.byKey[own] = position
	switch {
	case !s.byRows:
		c.scalars = append(c.scalars, position)
		return position
	case !s.byParameters:
		c.fixed = append(c.fixed, position)
	default:
		c.varying = append(c.varying, position)
	}
	if !s.affine {
		for _, arg := range args {
			c.needColumn(arg)
		}
	}
	return position
}

// needColumn has a scalar repeated for every row.
func (c *compiler) needColumn(position int) {
	if !c.steps[position].byRows && !c.isColumn[position] {
		c.isColumn[position] = true
		c.broadcast = append(c.broadcast, position)
	}
}

func (t *Tape) isAffine(s *instruction) bool {
	switch s.op {
	case expr.Negate:
		return true
	case expr.Add, Subtract, expr.Multiply:
		return !t.steps[s.args[0]].byRows || !t.steps[s.args[1]].byRows
	}
	return false
}
