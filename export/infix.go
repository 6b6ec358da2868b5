package export

import (
	"strconv"
	"strings"

	"github.com/regress/regress/export/expr"
)

// infix prints the arithmetic that every textual target spells alike. Its
// brackets keep the order of the operations, on which the rounding depends.
type infix struct {
	number func(float64) string // of one that is not negative
	// other prints whatever is neither a constant nor one of + − × ÷, so that it needs no brackets.
	other func(*expr.Node) string
	// names holds the nodes that are printed as a variable.
	names map[*expr.Node]string
	space string
	// divide, if set, is a function to call in place of dividing by what may be 0.
	divide string
	// limit, unless 0, is the length past which printing is given up: without
	// variables, the text can grow exponentially with the depth.
	limit   int
	tooLong bool

	printed map[*expr.Node]string
}

func (p *infix) print(n *expr.Node) string {
	if name, named := p.names[n]; named {
		return name
	}
	text, done := p.printed[n]
	if !done && !p.tooLong {
		if p.printed == nil {
			p.printed = map[*expr.Node]string{}
		}
		text = p.define(n)
		p.printed[n] = text
		if p.limit > 0 && len(text) > p.limit {
			p.tooLong = true
		}
	}
	if p.tooLong {
		return "0"
	}
	return text
}

func (p *infix) define(n *expr.Node) string {
	switch n.Op {
	case expr.Constant:
		return p.signed(n.Value)
	case expr.Add:
		return p.sum(n, p.space)
	case expr.Multiply, expr.Divide:
		if n.Op == expr.Divide && n.Args[1].Op != expr.Constant && p.divide != "" {
			return p.call(p.divide, n.Args...)
		}
		return p.operand(n.Args[0], expr.Add) + string(n.Op) + p.factor(n.Args[1])
	case expr.Negate:
		return "-" + p.factor(n.Args[0])
	}
	return p.other(n)
}

// sum prints a sum, with some space after each sign.
func (p *infix) sum(n *expr.Node, after string) string {
	var text strings.Builder
	text.WriteString(p.print(n.Args[0]))
	for _, term := range n.Args[1:] {
		sign := "+"
		size, negative := strings.CutPrefix(p.operand(term, expr.Add), "-")
		if negative {
			sign = "-"
		}
		text.WriteString(p.space + sign + after + size)
	}
	return text.String()
}

// operand prints a node, in brackets if it is one of some operations.
func (p *infix) operand(n *expr.Node, looser ...expr.Op) string {
	for _, op := range looser {
		if n.Op == op && p.names[n] == "" {
			return "(" + p.print(n) + ")"
		}
	}
	return p.print(n)
}

// factor prints what follows an operator. Two minus signs in a row would start a comment in SQL.
func (p *infix) factor(n *expr.Node) string {
	text := p.operand(n, expr.Add, expr.Multiply, expr.Divide)
	if strings.HasPrefix(text, "-") {
		return "(" + text + ")"
	}
	return text
}

func (p *infix) signed(x float64) string {
	if x < 0 {
		return "-" + p.number(-x)
	}
	return p.number(x + 0) // −0 + 0 is 0
}

func (p *infix) call(function string, args ...*expr.Node) string {
	return function + "(" + strings.Join(each(args, p.print), ","+p.space) + ")"
}

// comparison prints the test that a node is not 0, given how to print that a column lacks its value.
func (p *infix) comparison(n *expr.Node, lacks func(*expr.Column) string) string {
	between := func(n *expr.Node, sign string) string {
		return p.print(n.Args[0]) + p.space + sign + p.space + p.print(n.Args[1])
	}
	negates := n.Op == expr.Equal && n.Args[1].Op == expr.Constant && n.Args[1].Value == 0
	switch {
	case negates && n.Args[0].Op == expr.Less:
		return between(n.Args[0], ">=")
	case negates && n.Args[0].Op == expr.Equal:
		return between(n.Args[0], "<>")
	case negates && n.Args[0].Op == expr.Missing:
		return "NOT(" + lacks(n.Args[0].Column) + ")"
	case n.Op == expr.Less:
		return between(n, "<")
	case n.Op == expr.Equal:
		return between(n, "=")
	case n.Op == expr.Missing:
		return lacks(n.Column)
	}
	return between(expr.Apply(expr.Equal, n, expr.Of(0)), "<>")
}

// position prints the place in its table of a Lookup, given how to print each of its positions from 0.
func (p *infix) position(lookup *expr.Node, from0 func(*expr.Node) string) string {
	text := from0(lookup.Args[0])
	stride := 1
	for k, arg := range lookup.Args[1:] {
		stride *= lookup.Args[k].Size()
		text += p.space + "+" + p.space + strconv.Itoa(stride) + "*" + from0(arg)
	}
	return text
}
