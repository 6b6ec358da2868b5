package bind

import (
	"slices"

	"github.com/regress/regress/internal/formula"
)

// Names returns the nodes below e that name a column, or a constant such as pi.
func Names(e *formula.Expr) (names []*formula.Expr) {
	if e.Op == formula.Name {
		return []*formula.Expr{e}
	}
	for k, arg := range e.Args {
		setsBaseline := k > 0 && IsCategory(e)
		isSetting := arg.Op == formula.Option && !slices.Contains([]string{"x", "by", "test", "yes", "no"}, arg.Name)
		if !setsBaseline && !isSetting { // as raw=T is
			names = append(names, Names(arg)...)
		}
	}
	return names
}

// NamesOf is Names for every part of a formula.
func NamesOf(f *formula.Formula) (names []*formula.Expr) {
	for _, part := range f.Parts() {
		names = append(names, Names(part)...)
	}
	return names
}

// IsCategory reports whether a node calls a function that makes a category of its argument.
func IsCategory(e *formula.Expr) bool {
	return IsCall(e, "C") || IsCall(e, "factor") || IsCall(e, "relevel")
}
