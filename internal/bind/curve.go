package bind

import (
	"slices"
	"strings"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/shapes"
)

// Arithmetic binds an expression of some numbers, which are its inputs in that order. Errors point into the formula.
func Arithmetic(f *formula.Formula, e *formula.Expr, names []string) (*expr.Node, error) {
	b := New(f, Table{Kinds: map[string]read.Kind{}})
	for _, name := range names {
		b.Kinds[name] = read.Number
		b.Input(Input{Name: name, Kind: read.Number})
	}
	for part := range e.Nodes() {
		if part.Op == formula.Call && slices.Contains(ofColumns, part.Name) {
			return nil, f.Errorf(part, "%s() is of a column, and cannot take a parameter", part.Name)
		}
	}
	x, err := b.Bind(e)
	if err == nil && x.Levels != nil {
		err = f.Errorf(e, "this must be a number, and is a category")
	}
	return x.Node, err
}

// ofColumns are the functions that mean nothing for a parameter.
var ofColumns = []string{"lag", "is.na", "center", "scale", "cut", "year", "month", "weekday", "hour", "as.Date"}

// Mentions reports whether an expression has any of some names.
func Mentions(e *formula.Expr, names []string) bool {
	return slices.ContainsFunc(Names(e), func(name *formula.Expr) bool { return slices.Contains(names, name.Name) })
}

// CheckCurve returns the error for a formula that does not suit its parameters, or that misplaces a named curve. It needs no table.
func CheckCurve(f *formula.Formula, parameters []string) error {
	for e := range f.Nodes() {
		switch shape := shapes.Of(e); {
		case len(parameters) > 0 && IsCall(e, "offset"):
			return f.Errorf(e, "offset() is for a formula of terms; a curve is arithmetic, so add the column as it is")
		case shape == nil:
		case e != f.Right:
			return f.Errorf(e, "%s() must be the whole right side; to add to it, write it out as %s, with --params %s",
				e.Name, shape.Expression, strings.Join(shape.Parameters, ","))
		case len(e.Args) != 1 || e.Args[0].Op == formula.Option:
			return f.Errorf(e, "%s() takes one column, as in %s(x); give a start with --params, or fix a parameter with --bounds", e.Name, e.Name)
		default:
			parameters = nil
		}
	}
	for _, name := range parameters {
		switch {
		case Mentions(f.Response, []string{name}):
			return f.Errorf(f.Response, "the parameter %s is in the response; move it to the right side", read.Quote(name))
		case !Mentions(f.Right, []string{name}):
			return f.Errorf(f.Right, "--params names %s, but the formula has no such name; correct one or the other", read.Quote(name))
		}
	}
	return nil
}
