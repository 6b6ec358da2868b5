package bind

import (
	"cmp"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/basis"
	"github.com/regress/regress/internal/formula"
)

// function is one that takes more than a single number, or is made of other operations.
type function struct {
	// parameters names the arguments, of which so many are needed. Each may be given by position or by name.
	parameters []string
	needed     int
	example    string
	bind       func(b *Binder, args []*formula.Expr) (Expression, error)
}

var functions map[string]function

func init() { // the functions bind their arguments, and so refer back to the table
	x := []string{"x"}
	functions = map[string]function{
		"I":       {x, 1, "I(a / b)", (*Binder).identity},
		"atan":    {x, 1, "atan(x)", applying(func(x *expr.Node) *expr.Node { return arith.Apply(expr.Atan, x) })},
		"floor":   {x, 1, "floor(x)", applying(arith.Floor)},
		"ceiling": {x, 1, "ceiling(x)", applying(arith.Ceiling)},
		"round":   {[]string{"x", "digits"}, 1, "round(x, 1)", (*Binder).round},
		"pmin":    {nil, 2, "pmin(x, 10)", extreme(expr.Min)},
		"pmax":    {nil, 2, "pmax(x, 0)", extreme(expr.Max)},
		"ifelse":  {[]string{"test", "yes", "no"}, 3, "ifelse(a > b, a, 0)", (*Binder).ifElse},
		"is.na":   {x, 1, "is.na(x)", (*Binder).isMissing},
		"lag":     {[]string{"x", "n", "by"}, 1, "lag(x, 1, by=firm)", (*Binder).lagged},
		"center":  {x, 1, "center(x)", (*Binder).centre},
		"scale":   {[]string{"x", "center", "scale"}, 1, "scale(x)", (*Binder).scale},
		"cut":     {[]string{"x", "breaks", "labels", "include.lowest", "right"}, 2, "cut(x, c(0, 18, 65))", (*Binder).cut},
		"year":    {x, 1, "year(d)", datePart(arith.Year, nil)},
		"month":   {x, 1, "month(d)", datePart(arith.Month, months)},
		"weekday": {x, 1, "weekday(d)", datePart(arith.Weekday, weekdays)},
		"hour":    {x, 1, "hour(d)", datePart(arith.Hour, &Levels{Ordered: true})},
		"as.Date": {x, 1, `as.Date("2005-01-31")`, (*Binder).date},
	}
}

// termFunctions make whole terms, and cannot be part of arithmetic.
var termFunctions = []string{"poly", "C", "factor", "relevel", "offset", "s"}

// Reserved reports whether a basis may not have a name. It may take that of any other function, and then comes first.
func Reserved(name string) bool {
	return arith.IsFunction(name) || slices.Contains([]string{"I", "poly", "C", "factor"}, name)
}

// IsCall reports whether a node calls the function of a name, and not a basis that has taken it.
func IsCall(e *formula.Expr, name string) bool {
	return e.Op == formula.Call && e.Name == name && basis.Find(name) == nil
}

func (b *Binder) call(e *formula.Expr) (Expression, error) {
	f, found := functions[e.Name]
	switch {
	case slices.Contains(termFunctions, e.Name) || basis.Find(e.Name) != nil:
		return Expression{}, b.Formula.Errorf(e, "%s() makes a whole term, and cannot stand here", e.Name)
	case isList(e):
		return Expression{}, b.Formula.Errorf(e, "a list cannot stand here; write x %%in%% %s for any of its values, or C(x) for a category", e)
	case arith.IsFunction(e.Name) && len(e.Args) > 1:
		return Expression{}, b.Formula.Errorf(e.Args[1], "%s() takes one argument%s", e.Name, otherBases(e))
	case arith.IsFunction(e.Name):
		return applying(func(x *expr.Node) *expr.Node { return arith.Apply(expr.Op(e.Name), x) })(b, e.Args)
	case !found:
		return Expression{}, unknownFunction(b.Formula, e)
	}
	args, err := b.Arguments(e, f.parameters, f.needed, f.example)
	if err != nil {
		return Expression{}, err
	}
	return f.bind(b, args)
}

func otherBases(e *formula.Expr) string {
	if e.Name != "log" {
		return ""
	}
	return "; write log2(x), log10(x) or I(log(x) / log(3)) for another base"
}

// Arguments matches those of a call with its parameters, of which the first so many are needed.
// One that is not given is nil. With no parameters, any number will do.
func (b *Binder) Arguments(e *formula.Expr, parameters []string, needed int, example string) ([]*formula.Expr, error) {
	args := make([]*formula.Expr, max(len(parameters), needed))
	if parameters == nil {
		args = make([]*formula.Expr, max(len(e.Args), needed))
	}
	for _, arg := range e.Args {
		position, value := slices.Index(args, nil), arg
		if arg.Op == formula.Option {
			position, value = slices.Index(parameters, arg.Name), arg.Args[0]
		}
		if position < 0 || args[position] != nil {
			return nil, b.Formula.Errorf(arg, "%s() does not take %s; write it as in %s", e.Name, arg, example)
		}
		args[position] = value
	}
	if slices.Contains(args[:needed], nil) {
		return nil, b.Formula.Errorf(e, "%s() needs more arguments; write it as in %s", e.Name, example)
	}
	return args, nil
}

func applying(build func(*expr.Node) *expr.Node) func(*Binder, []*formula.Expr) (Expression, error) {
	return func(b *Binder, args []*formula.Expr) (Expression, error) {
		x, err := b.bind(args[0])
		if err != nil {
			return x, err
		}
		return Expression{Node: build(x.Node)}, nil
	}
}

// identity makes a number of an ordered code, so that I(month(d)) runs from 1 to 12.
func (b *Binder) identity(args []*formula.Expr) (Expression, error) {
	x, err := b.bind(args[0])
	if err == nil && x.Levels != nil && x.Levels.Ordered {
		x.Levels = nil
	}
	return x, err
}

func (b *Binder) round(args []*formula.Expr) (x Expression, err error) {
	digits := 0
	if args[1] != nil {
		if digits, err = b.Whole(args[1], "number of digits", -15, 15); err != nil {
			return x, err
		}
	}
	return applying(func(x *expr.Node) *expr.Node { return arith.Round(x, digits) })(b, args)
}

func extreme(op expr.Op) func(*Binder, []*formula.Expr) (Expression, error) {
	return func(b *Binder, args []*formula.Expr) (Expression, error) {
		nodes, err := b.operands(args...)
		if err != nil {
			return Expression{}, err
		}
		result := nodes[0]
		for _, node := range nodes[1:] {
			result = arith.Apply(op, result, node)
		}
		return Expression{Node: result}, nil
	}
}

func (b *Binder) ifElse(args []*formula.Expr) (Expression, error) {
	test, err := b.bind(args[0])
	if err != nil {
		return test, err
	}
	if !givesText(args[1]) && !givesText(args[2]) {
		branches, err := b.operands(args[1:]...)
		if err != nil {
			return test, err
		}
		return Expression{Node: arith.Apply(expr.If, test.Node, branches[0], branches[1])}, nil
	}
	branches := make([]*expr.Node, 2)
	for k, arg := range args[1:] {
		if branches[k], err = b.textBranch(arg); err != nil {
			return test, err
		}
	}
	return Expression{Node: arith.Apply(expr.If, test.Node, branches[0], branches[1]), Levels: &Levels{Names: slices.Clone(b.texts)}}, nil
}

func givesText(e *formula.Expr) bool {
	return e.Op == formula.Text || IsCall(e, "ifelse") && slices.ContainsFunc(e.Args[1:], givesText)
}

// textBranch binds a branch of an ifelse() that gives text, to its code.
func (b *Binder) textBranch(e *formula.Expr) (*expr.Node, error) {
	if e.Op == formula.Text {
		if !slices.Contains(b.texts, e.Name) {
			b.texts = append(b.texts, e.Name)
		}
		return expr.Of(float64(slices.Index(b.texts, e.Name))), nil
	}
	if !givesText(e) && e.String() != "NA" {
		return nil, b.Formula.Errorf(e, `ifelse() gives text here, so both results must be in quotes, as in ifelse(x > 1, "high", "low")`)
	}
	x, err := b.bind(e)
	return x.Node, err
}

func (b *Binder) isMissing(args []*formula.Expr) (Expression, error) {
	in, isColumn := b.Column(args[0])
	switch {
	case !isColumn:
		_, err := b.bind(args[0])
		return Expression{}, cmp.Or(err, b.Formula.Errorf(args[0], "is.na() takes a column, as in is.na(x)"))
	case !in.Kind.Numeric():
		return Expression{Node: arith.Missing(b.compared(args[0]))}, nil
	}
	return Expression{Node: arith.Missing(b.Input(in))}, nil
}
