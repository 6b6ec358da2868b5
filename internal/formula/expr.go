// Package formula reads R's model notation, and expands it into terms. It
// knows syntax only: package design gives the terms their meaning.
package formula

import (
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Op is the kind of a node. That of an operator of one character is that character.
type Op byte

// The other nodes.
const (
	Name   Op = 'n'
	Number Op = '0'
	Dot    Op = '.' // all other columns
	Negate Op = '_'
	Call   Op = '(' // of the function Name
	Option Op = '=' // an argument given by Name
	Range  Op = 'r' // of whole numbers, as in 0..12
	Text   Op = '"' // in quotes, and held in Name

	AtMost  Op = 'l'
	AtLeast Op = 'g'
	Equal   Op = 'e'
	Unequal Op = 'u'
	In      Op = 'i'
	Modulo  Op = 'm'
)

// longOperators are those of several characters. The first spelling of each is the standard one.
var longOperators = []struct {
	spelling string
	op       Op
}{
	{"<=", AtMost}, {">=", AtLeast}, {"==", Equal}, {"!=", Unequal}, {"%in%", In}, {"%%", Modulo},
	{"≤", AtMost}, {"≥", AtLeast}, {"≠", Unequal}, {"**", '^'}, {"&&", '&'}, {"||", '|'},
}

func (op Op) spelling() string {
	for _, long := range longOperators {
		if long.op == op && unicode.IsLetter(rune(op)) {
			return long.spelling
		}
	}
	return string(op)
}

// IsComparison reports whether the operator is one of < <= > >= == and !=.
func (op Op) IsComparison() bool { return op.precedence() == Equal.precedence() }

// IsCondition reports whether the operator gives true or false.
func (op Op) IsCondition() bool { return op == In || op.precedence() <= Equal.precedence() }

// Expr is a node of a formula's syntax tree.
type Expr struct {
	Op       Op
	Name     string
	Value    float64
	Args     []*Expr
	From, To int // its bytes in the formula

	bracketed bool
}

// Error is a fault at a place in a formula.
type Error struct {
	Formula string
	Offset  int // in bytes
	Problem string

	condition bool // the text is a condition on rows, and no formula
}

// ErrFormula is what errors.Is finds in any [Error].
var ErrFormula = errors.New("a fault in the formula")

// Is reports whether the target is [ErrFormula].
func (e *Error) Is(target error) bool { return target == ErrFormula }

func (e *Error) Error() string {
	const longestShown = 120
	shown := " " + strconv.Quote(e.Formula)
	if len(e.Formula) > longestShown {
		shown = ""
	}
	character := utf8.RuneCountInString(e.Formula[:e.Offset]) + 1
	noun := "formula"
	if e.condition {
		noun = "condition"
	}
	return fmt.Sprintf("%s%s, character %d: %s", noun, shown, character, e.Problem)
}

// Nodes yields e and everything below it.
func (e *Expr) Nodes() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { e.walk(yield) }
}

func (e *Expr) walk(yield func(*Expr) bool) bool {
	if !yield(e) {
		return false
	}
	for _, arg := range e.Args {
		if !arg.walk(yield) {
			return false
		}
	}
	return true
}

// precedence is how tightly a node binds, as in R.
func (op Op) precedence() int {
	switch op {
	case '|':
		return 1
	case '&':
		return 2
	case '!':
		return 3
	case '<', '>', AtMost, AtLeast, Equal, Unequal:
		return 4
	case '+', '-':
		return 5
	case '*', '/':
		return 6
	case In, Modulo:
		return 7
	case ':':
		return 8
	case Negate:
		return 9
	case '^':
		return 10
	}
	return 11
}

// String returns the expression in one standard spelling.
func (e *Expr) String() string { return string(e.appendTo(nil, 0)) }

// appendTo puts brackets around a node that binds less tightly than least.
func (e *Expr) appendTo(text []byte, least int) []byte {
	own := e.Op.precedence()
	if own < least {
		text = e.appendTo(append(text, '('), 0)
		return append(text, ')')
	}
	switch e.Op {
	case Name:
		return append(text, QuoteName(e.Name)...)
	case Number:
		return strconv.AppendFloat(text, e.Value, 'g', -1, 64)
	case Text:
		return append(text, QuoteText(e.Name)...)
	case Dot:
		return append(text, '.')
	case '!':
		return e.Args[0].appendTo(append(text, '!'), Negate.precedence())
	case Negate:
		return e.Args[0].appendTo(append(text, '-'), own)
	case Option:
		return e.Args[0].appendTo(append(text, e.Name+"="...), 0)
	case Call:
		text = append(text, e.Name+"("...)
		for k, arg := range e.Args {
			if k > 0 {
				text = append(text, ", "...)
			}
			text = arg.appendTo(text, 0)
		}
		return append(text, ')')
	case Range:
		return e.appendInfix(text, "..", 0, 0)
	case '^':
		return e.appendInfix(text, "^", own+1, Negate.precedence())
	case ':':
		return e.appendInfix(text, ":", own, own+1)
	}
	if e.Op.IsComparison() {
		return e.appendInfix(text, " "+e.Op.spelling()+" ", own+1, own+1)
	}
	return e.appendInfix(text, " "+e.Op.spelling()+" ", own, own+1)
}

// appendInfix writes two operands and their operator, given how tightly each must bind to go without brackets.
func (e *Expr) appendInfix(text []byte, operator string, leastLeft, leastRight int) []byte {
	text = e.Args[0].appendTo(text, leastLeft)
	text = append(text, operator...)
	return e.Args[1].appendTo(text, leastRight)
}

// Label is String, without backticks around a lone name.
func (e *Expr) Label() string {
	if e.Op == Name {
		return e.Name
	}
	return e.String()
}

// QuoteName returns a column's name as a formula spells it.
func QuoteName(name string) string {
	if name != "" && nameLength(name) == len(name) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

// QuoteText returns text as a formula spells it.
func QuoteText(text string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`) + `"`
}
