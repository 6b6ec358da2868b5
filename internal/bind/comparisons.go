package bind

import (
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
)

// comparison binds one of < <= > >= == and !=.
func (b *Binder) comparison(e *formula.Expr) (*expr.Node, error) {
	left, right := e.Args[0], e.Args[1]
	// Text that is ranked against a number is read as numbers, so that the error names the first cell that is not one.
	ranked := e.Op != formula.Equal && e.Op != formula.Unequal && (left.Op == formula.Number || right.Op == formula.Number)
	if !ranked && (b.isText(left, right) || b.isText(right, left)) {
		return b.textComparison(e)
	}
	args, err := b.operands(left, right)
	if err != nil {
		return nil, err
	}
	for k, arg := range args {
		if arg.Op == expr.Constant && math.IsNaN(arg.Value) {
			return nil, b.Formula.Errorf(e.Args[k], "nothing compares with NA; write is.na(%s)", e.Args[1-k])
		}
		if args[k], err = b.besideDate(e.Args[k], arg, args[1-k]); err != nil {
			return nil, err
		}
	}
	switch e.Op {
	case '<':
		return arith.Apply(expr.Less, args[0], args[1]), nil
	case '>':
		return arith.Apply(expr.Less, args[1], args[0]), nil
	case formula.AtMost:
		return arith.Not(arith.Apply(expr.Less, args[1], args[0])), nil
	case formula.AtLeast:
		return arith.Not(arith.Apply(expr.Less, args[0], args[1])), nil
	case formula.Unequal:
		return arith.Not(arith.Apply(expr.Equal, args...)), nil
	}
	return arith.Apply(expr.Equal, args...), nil
}

// isText reports whether a node is a column of text. One with no values is, if it stands beside text.
func (b *Binder) isText(e, beside *formula.Expr) bool {
	in, isColumn := b.Column(e)
	return isColumn && (in.Kind == read.Text || in.Kind == read.Empty && items(beside)[0].Op == formula.Text)
}

func (b *Binder) textComparison(e *formula.Expr) (same *expr.Node, err error) {
	column, other := e.Args[0], e.Args[1]
	if !b.isText(column, other) {
		column, other = other, column
	}
	switch {
	case e.Op != formula.Equal && e.Op != formula.Unequal:
		return nil, b.Formula.Errorf(e, `%s holds text, which has no order; compare it with == or !=, or as in %[1]s %%in%% c("a", "b")`, column)
	case b.isText(other, column):
		same, err = b.sameText(column, other)
	case isList(other):
		return nil, b.Formula.Errorf(e, "write %s %%in%% %s for any of several values", column, other)
	default:
		same, err = b.amongLevels(column, other)
	}
	if err == nil && e.Op == formula.Unequal {
		same = arith.Not(same)
	}
	return same, err
}

// sameText compares two columns of text. In a condition, a cell of text is read as its hash.
func (b *Binder) sameText(left, right *formula.Expr) (*expr.Node, error) {
	if b.Formula.Response != nil {
		return nil, b.Formula.Errorf(left, "a term cannot compare two columns of text; add a column that says whether they agree")
	}
	first, _ := b.Column(left)
	second, _ := b.Column(right)
	return arith.Apply(expr.Equal, arith.Input(b.Input(first)), arith.Input(b.Input(second))), nil
}

// among binds x %in% c(…). As in R, a missing value is in no list.
func (b *Binder) among(e *formula.Expr) (found *expr.Node, err error) {
	if b.isText(e.Args[0], e.Args[1]) {
		found, err = b.amongLevels(e.Args[0], e.Args[1])
	} else {
		found, err = b.amongValues(e.Args[0], e.Args[1])
	}
	if err != nil {
		return nil, err
	}
	return arith.And(arith.Defined(found, func(int) bool { return true }), found), nil
}

func (b *Binder) amongValues(e, list *formula.Expr) (*expr.Node, error) {
	x, err := b.Bind(e)
	if err != nil {
		return nil, err
	}
	values, err := b.Values(list, x)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(values, math.IsNaN) {
		return nil, b.Formula.Errorf(list, "nothing compares with NA; write is.na(%s)", e)
	}
	return arith.Among(x.Node, values), nil
}

// amongLevels returns the condition that a column of text holds a level, or one of a list.
func (b *Binder) amongLevels(column, list *formula.Expr) (*expr.Node, error) {
	input := b.compared(column)
	levels := b.Inputs[input].Among.Items()
	codes := make(map[string]int, len(levels))
	for code, level := range levels {
		codes[level] = code
	}
	var wanted []float64
	for _, item := range items(list) {
		level, err := b.Level(item)
		if err != nil {
			return nil, err
		}
		if level == "" || level == MissingLevel || level == OtherLevel {
			return nil, b.Formula.Errorf(item, "%s cannot be compared with %s; write is.na(%[1]s) for a missing value", column, item)
		}
		if _, listed := codes[level]; !listed {
			codes[level] = len(levels)
			levels = append(levels, level)
		}
		wanted = append(wanted, float64(codes[level]))
	}
	b.Inputs[input].Among = ListOf(levels...)
	return arith.Among(arith.Input(input), wanted), nil
}

// compared returns the position of the input that reads a column of text for its comparisons, which all share it.
func (b *Binder) compared(column *formula.Expr) int {
	in, _ := b.Column(column)
	in.Kind, in.Among = read.Text, ListOf()
	return b.Input(in)
}

// Level returns the level that a constant spells.
func (b *Binder) Level(e *formula.Expr) (string, error) {
	isNumber := e.Op == formula.Number || e.Op == formula.Negate && e.Args[0].Op == formula.Number
	switch {
	case isNumber:
		return strings.ReplaceAll(b.Formula.Text[e.From:e.To], " ", ""), nil
	case e.Op == formula.Text:
		return Normalise(strings.TrimSpace(e.Name), b.FoldCase), nil
	case e.Op == formula.Name && e.Name == "NA":
		return "", nil
	}
	return "", b.Formula.Errorf(e, "put a level in quotes, as in %s", formula.QuoteText(e.Label()))
}
