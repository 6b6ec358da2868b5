package bind

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
)

// Value returns a constant that is written beside an expression. Text is a date beside a date, and a level beside codes.
func (b *Binder) Value(e *formula.Expr, beside Expression) (float64, error) {
	if e.Op != formula.Text {
		x, err := b.bind(e)
		if err != nil {
			return 0, err
		}
		if x.Node.Op != expr.Constant {
			return 0, b.Formula.Errorf(e, "%s must be a constant here", e)
		}
		constant, err := b.besideDate(e, x.Node, beside.Node)
		return constant.Value, err
	}
	text := strings.TrimSpace(e.Name)
	if beside.Levels != nil && beside.Levels.Names != nil {
		return b.code(e, beside)
	}
	if date, isTime := b.timeOf(beside.Node); isTime {
		return b.days(e, b.Spellings[date.Name])
	}
	if digits, percent := strings.CutSuffix(text, "%"); percent {
		text = digits + "e-2"
	}
	if value, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(value) {
		return value, nil
	}
	if value, err := strconv.ParseBool(strings.ToLower(text)); err == nil {
		return constants[strconv.FormatBool(value)], nil
	}
	if beside.Node == nil {
		_, err := b.bind(e)
		return 0, err
	}
	return 0, b.Formula.Errorf(e, "%s holds numbers, and %s is not one; write a number, or put backticks around a column's name",
		beside.Label, e)
}

// Values is Value for a list, such as c(0, 18, 65), or for one constant.
func (b *Binder) Values(e *formula.Expr, beside Expression) (values []float64, err error) {
	for _, item := range items(e) {
		if item.Op == ':' { // as in 2005:2010
			run, err := b.run(item)
			if err != nil {
				return nil, err
			}
			values = append(values, run...)
			continue
		}
		value, err := b.Value(item, beside)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// run returns the numbers from one to another, in steps of 1.
func (b *Binder) run(e *formula.Expr) (values []float64, err error) {
	const longest = 100_000
	first, err := b.Value(e.Args[0], Expression{})
	if err != nil {
		return nil, err
	}
	last, err := b.Value(e.Args[1], Expression{})
	if err == nil && !(first <= last && last-first < longest) {
		err = b.Formula.Errorf(e, "%s must rise, by less than %d; write a wide range as in x >= 1 & x <= 9", e, longest)
	}
	for step := 0.0; err == nil && step <= last-first; step++ {
		values = append(values, first+step)
	}
	return values, err
}

func isList(e *formula.Expr) bool { return e.Op == formula.Call && e.Name == "c" }

// items returns those of a list, or else the node alone.
func items(e *formula.Expr) []*formula.Expr {
	if isList(e) {
		return e.Args
	}
	return []*formula.Expr{e}
}

// Whole returns a constant that must be a whole number in a range.
func (b *Binder) Whole(e *formula.Expr, what string, least, most int) (int, error) {
	value, err := b.Value(e, Expression{})
	if err == nil && (value != math.Trunc(value) || value < float64(least) || value > float64(most)) {
		err = b.Formula.Errorf(e, "the %s must be a whole number from %d to %d", what, least, most)
	}
	return int(value), err
}

// flag returns an option that is TRUE or FALSE, or its usual value if it is not given.
func (b *Binder) flag(e *formula.Expr, usual bool) (bool, error) {
	if e == nil {
		return usual, nil
	}
	value, err := strconv.ParseBool(e.String())
	if err != nil {
		return false, b.Formula.Errorf(e, "write TRUE or FALSE here")
	}
	return value, nil
}

// code returns that of a level, whose name may be cut short or spelt out, as Sat and Saturday are.
func (b *Binder) code(e *formula.Expr, of Expression) (float64, error) {
	code, found := of.Levels.Find(e.Name)
	if !found {
		named := slices.DeleteFunc(slices.Clone(of.Levels.Names), func(name string) bool { return name == "" })
		return 0, b.Formula.Errorf(e, "%s has no level %s; %s", of.Label, e, read.Suggest(e.Name, named, "levels"))
	}
	return float64(code), nil
}

// Find returns the code of a name. A month or a weekday may be spelt out, in any case.
func (l *Levels) Find(name string) (code int, found bool) {
	if code := slices.Index(l.Names, name); code >= 0 && name != "" {
		return code, true
	}
	for code, full := range spelt[l] {
		if strings.EqualFold(name, full) || strings.EqualFold(name, l.Names[code]) {
			return code, name != ""
		}
	}
	return 0, false
}

// timeOf returns the column of dates that a node is, perhaps moved by some days.
func (b *Binder) timeOf(n *expr.Node) (Input, bool) {
	switch {
	case n == nil:
		return Input{}, false
	case n.Op == expr.Input:
		return b.Inputs[n.Index], b.Inputs[n.Index].Kind == read.Time
	case n.Op == expr.If:
		return b.timeOf(n.Args[1])
	case n.Op == arith.Subtract:
		_, between := b.timeOf(n.Args[1])
		in, isTime := b.timeOf(n.Args[0])
		return in, isTime && !between && !b.dates[n.Args[1]]
	case n.Op == expr.Add || n.Op == expr.Min || n.Op == expr.Max || n.Op == expr.Floor:
		return b.timeOf(n.Args[0])
	}
	return Input{}, false
}

func (b *Binder) days(e *formula.Expr, spelling read.Spelling) (float64, error) {
	days, err := spell.ParseDays(strings.TrimSpace(e.Name), spelling)
	if err != nil {
		return 0, b.Formula.Errorf(e, `%s is not a date; write one as in "2005-01-31", or compare years as in year(d) >= 2005`, e)
	}
	return days, nil
}

// besideDate returns an operand as it reads beside another. A bare number in place of a date is
// refused, since 2005-01-31 would be a subtraction, unless the column too writes its dates as numbers.
func (b *Binder) besideDate(e *formula.Expr, operand, beside *expr.Node) (*expr.Node, error) {
	date, isTime := b.timeOf(beside)
	if !isTime || operand.Op != expr.Constant || b.dates[operand] || math.IsInf(operand.Value, 0) {
		return operand, nil
	}
	if days, err := spell.ParseDays(strconv.FormatFloat(operand.Value, 'f', -1, 64), b.Spellings[date.Name]); err == nil {
		return expr.Of(days), nil
	}
	const problem = `%s holds dates; put a date in quotes, as in "2005-01-31", or compare years as in year(%[1]s) >= 2005`
	return operand, b.Formula.Errorf(e, problem, formula.QuoteName(date.Name))
}
