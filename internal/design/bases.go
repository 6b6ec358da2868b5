package design

import (
	"math"
	"slices"
	"strconv"

	"github.com/regress/regress/internal/basis"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/table"
)

// MaxBasis is the largest count that a basis may be asked for.
const MaxBasis = 500

// Basis is a family of functions applied to an argument.
type Basis struct {
	Name     string // of the family
	Label    string
	Argument int
	basis.Call
	Columns int
	State   []float64
	// Spline is set if the columns are cubics between knots.
	Spline *basis.Spline

	family *basis.Family
	eval   basis.Func
	local  *basis.Local // nil unless the Spline is
	// column, unless 0, is where its Band starts. It is alone if nothing else needs its columns.
	column int
	alone  bool
}

// basis reads name(x, count, option=value, …).
func (b *builder) basis(e *formula.Expr) (factor, error) {
	own := Basis{Name: e.Name, Label: e.String(), family: basis.Find(e.Name)}
	own.Call = basis.Call{Count: 1, Options: map[string]float64{}}
	var err error
	counted := own.family.Options == nil // only a user's basis may go without a count
	for k, arg := range e.Args[1:] {
		switch {
		case k == 0 && (arg.Op != formula.Option || arg.Name == "df"):
			own.Count, err = b.count(arg, "size of a basis", 0, MaxBasis)
			counted = true
		case k == 0 && arg.Name == "knots" && own.family.TakesKnots:
			err = b.knots(&own, e.Args[0], arg.Args[0])
			counted = true
		default:
			err = b.option(&own, arg)
		}
		if err != nil {
			return factor{}, err
		}
	}
	if !counted {
		return factor{}, b.formula.Errorf(e, "%s() takes a column and a size, as in %[1]s(x, 5)", e.Name)
	}
	if own.Count == 0 {
		return factor{category: -1}, nil
	}
	return b.addBasis(own, e.Args[0], own.labels())
}

// addBasis adds a basis of an expression, with a variable for each label.
func (b *builder) addBasis(own Basis, of *formula.Expr, labels []string) (f factor, err error) {
	f.category = -1
	if own.Argument, err = b.argument(of); err != nil {
		return f, err
	}
	x := b.Arguments[own.Argument]
	own.Time = x.IsColumn() && b.binder.Inputs[x.Input()].Kind == table.Time
	for k, label := range labels {
		f.products = append(f.products, []Power{{Variable: len(b.Variables), Degree: 1}})
		b.Variables = append(b.Variables, Variable{Name: own.Label + "[" + label + "]", Argument: own.Argument, Basis: len(b.Bases), Output: k})
	}
	own.Columns = len(f.products)
	b.Bases = append(b.Bases, own)
	return f, nil
}

// knots reads the inner knots of a basis of x.
func (b *builder) knots(own *Basis, x, list *formula.Expr) error {
	beside, err := b.binder.Expression(x)
	if err != nil {
		return err
	}
	knots, err := b.binder.Values(list, beside)
	if err != nil {
		return err
	}
	own.Knots = slices.Compact(slices.Sorted(slices.Values(knots)))
	own.Count = len(own.Knots) + 1
	if own.Count > MaxBasis {
		return b.formula.Errorf(list, "there must be fewer than %d knots", MaxBasis)
	}
	return nil
}

// option reads one option=value of a basis.
func (b *builder) option(own *Basis, arg *formula.Expr) error {
	builtIn := own.family.Options != nil
	if arg.Op != formula.Option || builtIn && !slices.Contains(own.family.Options, arg.Name) {
		usage := own.Name + "(x, 5"
		for _, name := range own.family.Options {
			usage += ", " + name + "=2"
		}
		return b.formula.Errorf(arg, "%s() does not take %s; write it as in %s)", own.Name, arg, usage)
	}
	value, err := b.binder.Value(arg.Args[0], Expression{})
	if err != nil {
		return err
	}
	if math.IsInf(value, 0) || builtIn && !(value > 0) {
		return b.formula.Errorf(arg.Args[0], "the %s must be a positive number", arg.Name)
	}
	own.Options[arg.Name] = value
	return nil
}

func (b *Basis) labels() []string {
	if b.family.Labels != nil {
		return b.family.Labels(b.Count)
	}
	return numbered(b.Count)
}

// numbered returns the labels from 1 to a count.
func numbered(count int) (labels []string) {
	for k := range count {
		labels = append(labels, strconv.Itoa(k+1))
	}
	return labels
}

// bind sets the state, and reports whether it makes sense.
func (b *Basis) bind(state []float64) (ok bool) {
	_, bad := extentOf(state)
	b.State = state
	b.eval, b.Spline, ok = b.family.Bound(state, b.Count)
	if b.Spline != nil {
		b.local = b.Spline.Local()
	}
	return ok && bad < 0
}

// derivative returns that of the columns, given roughly the spread of their argument.
func (b *Basis) derivative(reach float64) basis.Func {
	if b.Spline != nil {
		return b.Spline.Derivative().Eval
	}
	return b.family.Derivative(b.State, b.eval, b.Columns, reach)
}

// largestBasisValue keeps the products of basis columns, and their squares, from overflowing.
const largestBasisValue = 1e75

func (e *Encoder) evaluateBases(v *Values) error {
	if e.rows.Bands == nil {
		e.rows.Bands = e.newBands()
	}
	for k := range e.design.Bases {
		b := &e.design.Bases[k]
		out := &e.outputs[k]
		if out.Stride < max(v.N, 1) {
			*out = kernel.NewPanel(v.N, b.Columns)
		}
		if b.local != nil && e.evaluateLocal(k) {
			continue
		}
		row := e.block.Column(b.Columns)
		for r, x := range e.Arguments[b.Argument] {
			b.eval(row, x)
			for j, value := range row {
				if !(math.Abs(value) < largestBasisValue) {
					return e.undefined(b.Label, e.design.Arguments[b.Argument].Expression, v, r)
				}
				out.Data[j*out.Stride+r] = value
			}
		}
	}
	return nil
}
