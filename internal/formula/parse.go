package formula

import (
	"fmt"
	"strings"
)

// Limits on a formula.
const (
	MaxBytes = 1 << 20
	MaxDepth = 100 // of brackets and powers
)

// Formula is a parsed formula.
type Formula struct {
	Text     string
	Response *Expr
	Right    *Expr
}

// Errorf returns an error that points at a node of the formula.
func (f *Formula) Errorf(at *Expr, format string, args ...any) error {
	return &Error{f.Text, at.From, fmt.Sprintf(format, args...)}
}

// Rewrite returns the formula's text with some nodes respelt. The spelling is
// asked of each node in turn; "" leaves it, and looks at the nodes below.
func (f *Formula) Rewrite(spelling func(*Expr) string) string {
	var text strings.Builder
	done := 0
	for _, side := range []*Expr{f.Response, f.Right} {
		for e := range side.Nodes() {
			if e.From < done {
				continue
			}
			if respelt := spelling(e); respelt != "" {
				text.WriteString(f.Text[done:e.From] + respelt)
				done = e.To
			}
		}
	}
	return text.String() + f.Text[done:]
}

// Parse reads "response ~ terms".
func Parse(text string) (*Formula, error) {
	if len(text) > MaxBytes {
		return nil, &Error{text, MaxBytes, "the formula is longer than the limit of 1 MiB; write . for all other columns"}
	}
	p := parser{text: text}
	p.next()
	if p.token.Op == '~' {
		p.fail(0, "the response is missing; write it before the ~, as in y ~ x")
	}
	f := &Formula{Text: text}
	f.Response = p.expression(0)
	p.expect('~', "a ~ after the response, as in y ~ x")
	f.Right = p.expression(0)
	p.expect(end, "+, -, * or : between terms")
	if p.err != nil {
		return nil, p.err
	}
	return f, nil
}

// parser is a precedence-climbing parser. After the first error every token is the end.
type parser struct {
	text            string
	token, previous Expr
	depth           int
	err             error
}

func (p *parser) fail(offset int, format string, args ...any) {
	if p.err == nil {
		p.err = &Error{p.text, offset, fmt.Sprintf(format, args...)}
	}
	p.token = Expr{Op: end, From: len(p.text), To: len(p.text)}
}

func (p *parser) unexpected(wanted string) {
	found, hint := "the end", ""
	if p.token.Op != end {
		found = fmt.Sprintf("%q", p.text[p.token.From:p.token.To])
	}
	word := func(op Op) bool { return op == Name || op == Number }
	if word(p.previous.Op) && (word(p.token.Op) || p.token.Op == '(') {
		hint = "; put backticks around an odd name, as in `sale price`"
	}
	p.fail(p.token.From, "expected %s, but found %s%s", wanted, found, hint)
}

func (p *parser) expect(op Op, wanted string) {
	if p.token.Op != op {
		p.unexpected(wanted)
	}
	p.next()
}

// expression reads operands joined by operators that bind more tightly than least.
func (p *parser) expression(least int) *Expr {
	p.depth++
	if p.depth > MaxDepth {
		p.fail(p.token.From, "the formula nests deeper than the limit of %d", MaxDepth)
	}
	defer func() { p.depth-- }()
	left := p.operand()
	for {
		op := p.token.Op
		binds := op.precedence()
		isOperator := binds <= Op('^').precedence()
		if !isOperator || binds <= least {
			return left
		}
		p.next()
		if op == '^' {
			binds-- // a^b^c is a^(b^c)
		}
		right := p.expression(binds)
		left = &Expr{Op: op, Args: []*Expr{left, right}, From: left.From, To: right.To}
	}
}

func (p *parser) operand() *Expr {
	e := p.token
	switch e.Op {
	case Dot:
		p.next()
	case Number:
		p.next()
		if p.token.Op == Range {
			p.next()
			first := e
			last := p.token
			p.expect(Number, "a number to end the range")
			e = Expr{Op: Range, Args: []*Expr{&first, &last}, From: first.From, To: last.To}
		}
	case Name:
		p.next()
		if p.token.Op == '(' {
			e.Op, e.Args = Call, p.arguments()
			e.To = p.previous.To
		}
	case '-':
		p.next()
		e.Op, e.Args = Negate, []*Expr{p.expression(Negate.precedence())}
		e.To = e.Args[0].To
	case '+':
		p.next()
		return p.expression(Negate.precedence())
	case '(':
		p.next()
		inner := p.expression(0)
		p.expect(')', "a closing bracket")
		return inner
	default:
		p.unexpected("a column or a term")
	}
	return &e
}

func (p *parser) arguments() (args []*Expr) {
	for more := true; more; more = p.token.Op == ',' {
		p.next() // past the bracket or the comma
		arg := p.expression(0)
		if arg.Op == Name && p.token.Op == '=' {
			p.next()
			value := p.expression(0)
			arg = &Expr{Op: Option, Name: arg.Name, Args: []*Expr{value}, From: arg.From, To: value.To}
		}
		args = append(args, arg)
	}
	p.expect(')', "a comma or a closing bracket")
	return args
}
