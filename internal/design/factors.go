package design

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/basis"
	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/table"
)

// builder holds what New needs only while it works.
type builder struct {
	*Design
	formula   *formula.Formula
	binder    *bind.Binder
	arguments map[string]int // by label, as are the variables
	variables map[string]int
	effects   map[string][]int // by the key of their powers
	smooths   []smoothTerm     // that are yet to be added
	lowered   int              // how many lower effects have been looked for
}

func newBuilder(recipe Recipe, f *formula.Formula) *builder {
	known := bind.Table{Kinds: map[string]table.Kind{}, Spellings: recipe.Spellings, FoldCase: recipe.FoldCase}
	known.Learned = recipe.Learned
	for _, column := range recipe.Columns {
		known.Kinds[column.Name] = column.Kind
	}
	return &builder{
		Design: &Design{Recipe: recipe, Groups: []Group{{}}, Offset: -1}, formula: f, binder: bind.New(f, known),
		arguments: map[string]int{}, variables: map[string]int{}, effects: map[string][]int{},
	}
}

// intern returns the position in a list of the item with a key, appending it if it is new.
func intern[K comparable, T any](index map[K]int, list *[]T, key K, item T) int {
	i, found := index[key]
	if !found {
		i = len(*list)
		index[key] = i
		*list = append(*list, item)
	}
	return i
}

func (b *builder) argument(e *formula.Expr) (int, error) {
	x, err := b.binder.Expression(e)
	if err != nil {
		return 0, err
	}
	return intern(b.arguments, &b.Arguments, e.String(), Argument{Expression: x}), nil
}

func (b *builder) variable(e *formula.Expr) (int, error) {
	argument, err := b.argument(e)
	if err != nil {
		return 0, err
	}
	return intern(b.variables, &b.Variables, e.String(), Variable{Name: e.Label(), Argument: argument, Basis: -1}), nil
}

// factor is one part of a term: a category, or else one or more products of powers.
type factor struct {
	label    string
	category int // −1 for none
	products [][]Power
}

func (b *builder) factor(e *formula.Expr) (factor, error) {
	column, isColumn := b.binder.Column(e)
	switch {
	case isColumn && column.Kind == table.Text:
		return b.category(e, nil)
	case bind.IsCategory(e):
		return b.categoryCall(e)
	case bind.IsCall(e, "poly"):
		return b.polynomial(e)
	case e.Op == formula.Call && basis.Find(e.Name) != nil:
		return b.basis(e)
	case !isColumn:
		x, err := b.binder.Expression(e)
		if err != nil {
			return factor{}, err
		}
		if x.Levels != nil { // as month(d) has
			return b.category(e, nil)
		}
	}
	powers, err := b.monomial(e)
	return factor{category: -1, products: [][]Power{powers}}, err
}

// monomial reads x^3 and I(x^3) as the third power of x, so that they are as
// exact as poly. Any other expression is a variable of its own.
func (b *builder) monomial(e *formula.Expr) ([]Power, error) {
	inner := e
	if e.Op == formula.Call && e.Name == "I" && len(e.Args) == 1 {
		inner = e.Args[0]
	}
	base, degree := e, 1
	if inner.Op == '^' && (inner.Args[0].Op == formula.Name || inner.Args[0].Op == formula.Call) {
		if k, whole := wholeNumber(inner.Args[1]); whole && k >= 1 && k <= MaxDegree {
			base, degree = inner.Args[0], k
		}
	}
	v, err := b.variable(base)
	return []Power{{Variable: v, Degree: degree}}, err
}

func wholeNumber(e *formula.Expr) (int, bool) {
	whole := e.Op == formula.Number && e.Value == math.Trunc(e.Value)
	return int(min(e.Value, math.MaxInt32)), whole
}

// count reads the argument that says how many columns, or what degree, a term has.
func (b *builder) count(e *formula.Expr, what string, least, most int) (int, error) {
	if e.Op == formula.Option {
		e = e.Args[0]
	}
	n, whole := wholeNumber(e)
	switch {
	case e.Op == formula.Range:
		return 0, b.binder.StrayRange(e)
	case !whole || n < least || n > most:
		return 0, b.formula.Errorf(e, "the %s must be a whole number from %d to %d", what, least, most)
	}
	return n, nil
}

// polynomial returns every product of the variables up to the degree, lowest first.
func (b *builder) polynomial(e *formula.Expr) (factor, error) {
	// R needs raw=TRUE for the plain powers that are always reported here.
	isRaw := func(arg *formula.Expr) bool { return arg.Op == formula.Option && arg.Name == "raw" }
	args := slices.DeleteFunc(slices.Clone(e.Args), isRaw)
	if len(args) < 2 {
		return factor{}, b.formula.Errorf(e, "poly() takes one or more columns and a degree, as in poly(x, 3)")
	}
	degree, err := b.count(args[len(args)-1], "degree", 0, MaxDegree)
	if err != nil {
		return factor{}, err
	}
	var variables []int
	for _, arg := range args[:len(args)-1] {
		v, err := b.variable(arg)
		if err != nil {
			return factor{}, err
		}
		variables = append(variables, v)
	}
	slices.Sort(variables)
	variables = slices.Compact(variables)

	// Each degree multiplies the products of the one below by a variable. Taking the variables in order avoids repeats.
	f := factor{category: -1}
	lower := [][]Power{nil}
	for range degree {
		from := len(f.products)
		for _, product := range lower {
			for _, v := range variables {
				if len(product) == 0 || v >= product[len(product)-1].Variable {
					f.products = append(f.products, multiply(product, []Power{{Variable: v, Degree: 1}}))
				}
			}
			if len(f.products) > MaxColumns {
				return f, b.tooWide(e)
			}
		}
		lower = f.products[from:]
	}
	return f, nil
}

func (b *builder) tooWide(at *formula.Expr) error {
	return b.formula.Errorf(at, "the model has more than the limit of %d columns; lower the degree, or ask for fewer interactions", MaxColumns)
}

// multiply returns the product of two products of powers.
func multiply(a, b []Power) []Power {
	product := slices.Clone(a)
	for _, p := range b {
		i, found := slices.BinarySearchFunc(product, p, func(x, y Power) int { return x.Variable - y.Variable })
		if found {
			product[i].Degree += p.Degree
		} else {
			product = slices.Insert(product, i, p)
		}
	}
	return product
}
