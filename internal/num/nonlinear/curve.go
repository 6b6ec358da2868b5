// Package nonlinear fits an expression to rows by least squares, with no starting values.
//
// A [Curve] is the expression with its exact derivatives. Any [Rows] can be linearised at some
// parameters, which gives a [Triangle]. A [Solver] goes from there to the nearest minimum, and
// finds the ends of profile intervals. A [Search] looks for the lowest minimum of a [Sample].
package nonlinear

import (
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
)

// MaxParameters is the most that a curve may have.
const MaxParameters = 64

// set holds some of a curve's parameters, one to a bit.
type set uint64

func (s set) has(j int) bool { return s>>j&1 == 1 }

func setOf(parameters ...int) (s set) {
	for _, j := range parameters {
		s |= 1 << j
	}
	return s
}

// Curve is an expression of parameters and columns. It never changes.
type Curve struct {
	root       *expr.Node
	parameters int
	// The curve is an affine function of the linear parameters, whatever the others are. Least squares gives them at once.
	linear, nonlinear []int

	full      *arith.Tape // the value, and its derivative by each parameter
	projected *arith.Tape // the value, and its derivative by each linear parameter

	uses   map[*expr.Node]set  // the parameters in each part of the expression
	varies map[*expr.Node]bool // whether it has a column
	terms  [][]int             // the nonlinear parameters of each term of a sum, from left to right
	angles []*expr.Node        // the arguments of sines and cosines that have a parameter
	phases set                 // the parameters that are terms of those
}

// NewCurve compiles an expression, whose first so many inputs are the parameters.
func NewCurve(root *expr.Node, parameters int) *Curve {
	c := &Curve{root: root, parameters: parameters, uses: map[*expr.Node]set{}, varies: map[*expr.Node]bool{}}
	for _, n := range root.Nodes() {
		c.describe(n)
	}
	gradient := arith.Gradient(root, parameters)
	projected := []*expr.Node{root}
	for j := range parameters {
		if c.isAffine(root, setOf(c.linear...)|setOf(j)) {
			c.linear = append(c.linear, j)
			projected = append(projected, gradient[j])
		} else {
			c.nonlinear = append(c.nonlinear, j)
		}
	}
	c.full = arith.CompileWithGradient(parameters, root)
	c.projected = arith.Compile(parameters, projected...)
	c.findTerms()
	return c
}

// describe notes what a node depends on, given its arguments.
func (c *Curve) describe(n *expr.Node) {
	if c.isParameter(n) {
		c.uses[n] = setOf(n.Index)
	} else if n.Op == expr.Input {
		c.varies[n] = true
	}
	for _, arg := range n.Args {
		c.uses[n] |= c.uses[arg]
		c.varies[n] = c.varies[n] || c.varies[arg]
	}
	if isPeriodic(n) && c.uses[n] != 0 {
		c.angles = append(c.angles, n.Args[0])
		c.findPhases(n.Args[0])
	}
}

func (c *Curve) findPhases(angle *expr.Node) {
	switch {
	case c.isParameter(angle):
		c.phases |= setOf(angle.Index)
	case isSum(angle):
		c.findPhases(angle.Args[0])
		c.findPhases(angle.Args[1])
	}
}

func (c *Curve) isParameter(n *expr.Node) bool { return n.Op == expr.Input && n.Index < c.parameters }

func isPeriodic(n *expr.Node) bool { return n.Op == expr.Sin || n.Op == expr.Cos || n.Op == "tan" }

func isSum(n *expr.Node) bool { return n.Op == expr.Add || n.Op == arith.Subtract }

// isAffine reports whether a node is an affine function of some parameters together.
func (c *Curve) isAffine(n *expr.Node, in set) bool {
	if c.uses[n]&in == 0 || n.Op == expr.Input {
		return true
	}
	first, last := n.Args[0], n.Args[len(n.Args)-1]
	switch n.Op {
	case expr.Add, arith.Subtract, expr.Negate:
		return c.isAffine(first, in) && (first == last || c.isAffine(last, in))
	case expr.Multiply:
		return c.uses[first]&in == 0 && c.isAffine(last, in) || c.uses[last]&in == 0 && c.isAffine(first, in)
	case expr.Divide:
		return c.uses[last]&in == 0 && c.isAffine(first, in)
	case expr.If:
		return c.uses[first]&in == 0 && c.isAffine(n.Args[1], in) && c.isAffine(last, in)
	}
	return false
}

// findTerms lists the largest terms of any sum that have some of the nonlinear parameters, but not all.
func (c *Curve) findTerms() {
	all := setOf(c.nonlinear...)
	var found []set
	for _, n := range slices.Backward(c.root.Nodes()) { // from the outermost
		for _, term := range n.Args {
			own := c.uses[term] & all
			isPart := func(other set) bool { return own&^other == 0 }
			if !isSum(n) || isSum(term) || own == 0 || own == all || slices.ContainsFunc(found, isPart) {
				continue
			}
			found = append(found, own)
			isOther := func(input int) bool { return input >= c.parameters || !own.has(input) }
			c.terms = append(c.terms, slices.DeleteFunc(arith.Inputs(term), isOther))
		}
	}
}
