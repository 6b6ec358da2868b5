package formula

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Limits on a formula.
const (
	MaxBytes = 1 << 20
	MaxDepth = 100 // of brackets and powers
)

// Formula is a parsed formula: Response ~ Right | Absorbed | Endogenous ~ Instruments. The last three may be nil.
// A condition on rows has only a Right.
type Formula struct {
	Text     string
	Response *Expr
	Right    *Expr

	Absorbed, Endogenous, Instruments *Expr
}

// Parts returns those that it has, from left to right.
func (f *Formula) Parts() []*Expr {
	parts := []*Expr{f.Response, f.Right, f.Absorbed, f.Endogenous, f.Instruments}
	return slices.DeleteFunc(parts, func(part *Expr) bool { return part == nil })
}

// Nodes yields every node, from left to right.
func (f *Formula) Nodes() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) {
		for _, part := range f.Parts() {
			if !part.walk(yield) {
				return
			}
		}
	}
}

// Errorf returns an error that points at a node of the formula.
func (f *Formula) Errorf(at *Expr, format string, args ...any) error {
	return &Error{Formula: f.Text, Offset: at.From, Problem: fmt.Sprintf(format, args...), condition: f.Response == nil}
}

// Rewrite returns the formula's text with some nodes respelt. The spelling is
// asked of each node in turn; "" leaves it, and looks at the nodes below.
func (f *Formula) Rewrite(spelling func(*Expr) string) string {
	var text strings.Builder
	done := 0
	for e := range f.Nodes() {
		if e.From < done {
			continue
		}
		if respelt := spelling(e); respelt != "" {
			text.WriteString(f.Text[done:e.From] + respelt)
			done = e.To
		}
	}
	return text.String() + f.Text[done:]
}

// Parse reads "response ~ terms", and any parts after a bar.
func Parse(text string) (*Formula, error) {
	p := newParser(text, false)
	if p.token.Op == '~' {
		p.fail(0, "the response is missing; write it before the ~, as in y ~ x")
	}
	f := &Formula{Text: text}
	f.Response = p.expression(0)
	p.expect('~', "a ~ after the response, as in y ~ x")
	f.Right = p.part()
	for p.token.Op == '|' && f.Instruments == nil {
		p.next()
		part := p.part()
		switch {
		case p.token.Op == '~':
			p.next()
			f.Endogenous, f.Instruments = part, p.part()
		case f.Absorbed == nil:
			f.Absorbed = part
		default:
			p.fail(part.From, "join absorbed effects with +, as in y ~ x | firm + year, and write instruments as in | price ~ z")
		}
	}
	p.expect(end, "+, -, * or : between terms")
	if p.err != nil {
		return nil, p.err
	}
	return f, nil
}

// ParseCondition reads a condition on rows, such as year >= 2005 & city == "Seoul".
func ParseCondition(text string) (*Formula, error) {
	p := newParser(text, true)
	f := &Formula{Text: text, Right: p.expression(0)}
	p.expect(end, "a comparison, & or |")
	if p.err != nil {
		return nil, p.err
	}
	return f, nil
}

// newParser returns a parser at the first token.
func newParser(text string, condition bool) *parser {
	p := &parser{text: text, condition: condition}
	if len(text) > MaxBytes {
		p.fail(MaxBytes, "it is longer than the limit of 1 MiB; write . for all other columns")
	}
	p.next()
	return p
}

// part reads up to a bar that is outside all brackets.
func (p *parser) part() *Expr { return p.expression(Op('|').precedence()) }

// parser is a precedence-climbing parser. After the first error every token is the end.
type parser struct {
	text            string
	condition       bool
	token, previous Expr
	depth           int
	err             error
}

func (p *parser) fail(offset int, format string, args ...any) {
	if p.err == nil {
		p.err = &Error{Formula: p.text, Offset: offset, Problem: fmt.Sprintf(format, args...), condition: p.condition}
	}
	p.token = Expr{Op: end, From: len(p.text), To: len(p.text)}
}

func (p *parser) unexpected(wanted string) {
	found := "the end"
	if p.token.Op != end {
		found = fmt.Sprintf("%q", p.text[p.token.From:p.token.To])
	}
	p.fail(p.token.From, "expected %s, but found %s%s", wanted, found, p.hint())
}

// wordHints says what to write for the operators that Python and SQL spell as words.
var wordHints = map[string]string{
	"and": "a & b", "or": "a | b", "not": "!a", "in": `x %in% c("a", "b")`,
	"is": "is.na(x) or !is.na(x)", "between": "x >= 1 & x <= 9",
}

// hint guesses what was meant by an unexpected token.
func (p *parser) hint() string {
	isWord := func(op Op) bool { return op == Name || op == Number }
	own := cmp.Or(wordHints[strings.ToLower(p.token.Name)], wordHints[strings.ToLower(p.previous.Name)])
	inCondition := p.condition || p.depth > 0
	switch {
	case own != "" && inCondition:
		return "; write it as in " + own
	case p.token.Op == '=' && inCondition:
		return "; write == to compare"
	case p.token.Op == '>' && p.previous.Op == '<':
		return "; write != for unequal"
	case p.token.Op == ',' && p.depth > 0:
		return `; write a list as in c("a", "b")`
	case isWord(p.previous.Op) && (isWord(p.token.Op) || p.token.Op == '('):
		return "; put backticks around an odd name, as in `sale price`"
	}
	return ""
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
		isOperator := op != '!' && binds <= Op('^').precedence()
		if !isOperator || binds <= least {
			return left
		}
		if op.IsComparison() && left.Op.IsComparison() && !left.bracketed {
			p.fail(p.token.From, "comparisons do not chain; write them as in 1 < x & x < 9")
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
	case Dot, Text:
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
	case '!':
		p.next()
		e.Args = []*Expr{p.expression(e.Op.precedence())}
		e.To = e.Args[0].To
	case '+':
		p.next()
		return p.expression(Negate.precedence())
	case '(':
		p.next()
		inner := p.expression(0)
		p.expect(')', "a closing bracket")
		inner.bracketed = true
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
