package design

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/basis"
	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/table"
)

// This file reads the terms whose columns are penalised: s(x) and (1 | g). Their effects follow all the others.

// The sizes of a smooth that names none: of a curve, and of a surface.
const (
	CurveSize   = 30
	SurfaceSize = 81
)

// Smooth is such a term.
type Smooth struct {
	Label string
	// Bases are those of its one or two numbers, of which the first varies fastest among its effects. A random intercept has none.
	Bases []int
	// From and To bound its effects.
	From, To int
	// Scaled is true if a number multiplies it.
	Scaled bool
}

// Random reports whether it is a random intercept.
func (s *Smooth) Random() bool { return s.Bases == nil }

// IsSmooth reports whether a factor is a smooth or a random intercept.
func IsSmooth(e *formula.Expr) bool { return e.IsRandom() || bind.IsCall(e, "s") }

// HasSmooths reports whether a formula has any.
func HasSmooths(f *formula.Formula) bool {
	terms, err := f.Expand(nil)
	if err != nil {
		return false
	}
	return slices.ContainsFunc(terms.Products, func(product []int) bool {
		return slices.ContainsFunc(product, func(i int) bool { return IsSmooth(terms.Factors[i]) })
	})
}

// Parametric returns the layout of the columns that come before those of any smooths. It encodes nothing.
func (l *Layout) Parametric() *Layout {
	if l.Smooths == nil {
		return l
	}
	d := *l.Design
	d.Effects = d.Effects[:d.Smooths[0].From]
	d.Terms = d.Terms[:len(d.Terms)-len(d.Smooths)]
	d.Smooths = nil
	return &Layout{Design: &d, Levels: l.Levels, Starts: l.Starts[:len(d.Effects)+1]}
}

// setSmoothsAside reads them, and takes them out of some terms until the others have been added.
func (b *builder) setSmoothsAside(terms *formula.Terms) error {
	var others [][]int
	for _, product := range terms.Products {
		i := slices.IndexFunc(product, func(i int) bool { return IsSmooth(terms.Factors[i]) })
		switch {
		case i < 0:
			others = append(others, product)
		case len(product) > 1:
			return b.formula.Errorf(terms.Factors[product[i]], "a smooth or a random intercept cannot be part of an interaction; "+
				"write s(x, by=g) for a curve in each level, s(a, b) for a surface, or (1 | a:b)")
		default:
			if err := b.setAside(terms.Factors[product[0]]); err != nil {
				return err
			}
		}
	}
	terms.Products = others
	return nil
}

// smoothTerm is a Smooth before it has effects.
type smoothTerm struct {
	Smooth
	at      *formula.Expr
	factors []*factor
	by      *factor // nil unless it is a category
}

func (b *builder) setAside(e *formula.Expr) error {
	b.smooths = append(b.smooths, smoothTerm{at: e})
	t := &b.smooths[len(b.smooths)-1]
	if e.IsRandom() {
		return b.readRandom(t, e)
	}
	return b.readSmooth(t, e)
}

// addSmooths adds those that were set aside.
func (b *builder) addSmooths() error {
	for _, t := range b.smooths {
		if err := b.addHeights(t.by, t.at); err != nil {
			return err
		}
	}
	for _, t := range b.smooths {
		t.From = len(b.Effects)
		if err := b.addTerm(t.factors, t.at); err != nil {
			return err
		}
		t.To = len(b.Effects)
		if t.From == t.To {
			return b.formula.Errorf(t.at, "the model has a column for each of these levels already; keep that term or %s", t.Label)
		}
		clear(b.Effects[t.From].Contrast) // every level has a random intercept
		b.recordTerm([]*factor{{label: t.Label}}, t.From)
		b.Smooths = append(b.Smooths, t.Smooth)
	}
	b.openCategories()
	return nil
}

// addHeights adds the category that a smooth is by, if no term gives its levels their own heights. The curves themselves are centred.
func (b *builder) addHeights(by *factor, at *formula.Expr) error {
	isRandom := func(t smoothTerm) bool {
		return t.Random() && t.factors[0].category == by.category
	}
	if by == nil || slices.ContainsFunc(b.smooths, isRandom) {
		return nil
	}
	by.label = b.Categories[by.category].Name
	first := len(b.Effects)
	err := b.addTerm([]*factor{by}, at)
	if len(b.Effects) > first {
		b.recordTerm([]*factor{by}, first)
	}
	return err
}

// openCategories lets new levels into each column that only random intercepts use, and into every pair.
func (b *builder) openCategories() {
	closed := make([]bool, len(b.Categories))
	for e, effect := range b.Effects {
		random := slices.ContainsFunc(b.Smooths, func(s Smooth) bool { return s.Random() && s.From == e })
		for _, c := range b.Groups[effect.Group].Categories {
			closed[c] = closed[c] || !random
		}
	}
	for c := range b.Categories {
		category := &b.Categories[c]
		compared := func(in Input) bool { return in.Among != "" && in.Name == b.binder.Inputs[category.Input].Name }
		isColumn := category.Input >= 0 && !slices.ContainsFunc(b.binder.Inputs, compared)
		category.Open = category.Parts != nil || isColumn && !closed[c] && !b.IsAbsorbed(c)
	}
}

// readRandom reads (1 | g) or (1 | a:b). Every factor is a category, whatever it holds.
func (b *builder) readRandom(t *smoothTerm, e *formula.Expr) error {
	t.Label = "(" + e.String() + ")"
	for _, part := range e.Args[1].Crossed() {
		f, err := b.categoryCall(part)
		if err != nil {
			return err
		}
		if t.factors != nil {
			f.category = b.pair(t.factors[0].category, f.category)
		}
		t.factors = []*factor{&f}
	}
	return nil
}

// readSmooth reads s(x) or s(a, b), with any of k=, period= and by=.
func (b *builder) readSmooth(t *smoothTerm, e *formula.Expr) error {
	const example = "s(x), s(a, b), s(x, by=g), s(x, k=10) or s(hour, period=24)"
	args, err := b.binder.Arguments(e, []string{"x", "y", "k", "period", "by"}, 1, example)
	if err != nil {
		return err
	}
	numbers := slices.DeleteFunc(slices.Clone(e.Args), func(arg *formula.Expr) bool { return arg.Op == formula.Option })
	if len(numbers) == 0 || len(numbers) > 2 || args[1] != nil && (len(numbers) == 1 || args[1].Op == formula.Number) {
		return b.formula.Errorf(e, "s() takes one or two columns, and its options by name; write it as in %s", example)
	}
	t.Label = e.String()
	count, err := b.smoothSize(args[2], len(numbers))
	if err != nil {
		return err
	}
	for k, number := range numbers {
		if in, isColumn := b.binder.Column(number); isColumn && in.Kind == table.Text || bind.IsCategory(number) {
			return b.formula.Errorf(number, "%s is a category, and a smooth needs a number; write (1 | %[1]s), or s(x, by=%[1]s)", number)
		}
		own := Basis{Name: e.Name, Label: t.Label, Call: basis.Call{Count: count}, family: &basis.Levelled}
		columns := count
		switch {
		case k == 0 && args[3] != nil:
			err = b.setPeriod(&own, args[3])
		case len(numbers) == 1:
			own.family, columns = &basis.Tailed, count+2
		}
		if err != nil {
			return err
		}
		if len(numbers) > 1 {
			own.Label += "[" + number.Label() + "]"
		}
		t.Bases = append(t.Bases, len(b.Bases))
		f, err := b.addBasis(own, number, numbered(columns))
		if err != nil {
			return err
		}
		t.factors = append(t.factors, &f)
	}
	return b.readBy(t, args[4])
}

// smoothSize returns the count of each basis of a smooth of so many numbers, given its k or nil.
func (b *builder) smoothSize(k *formula.Expr, numbers int) (count int, err error) {
	count, least := CurveSize, 3
	if numbers == 2 {
		count, least = SurfaceSize, 9
	}
	if k != nil {
		count, err = b.count(k, "size k of this smooth", least, MaxBasis)
	}
	if numbers == 2 {
		count = int(math.Sqrt(float64(count)))
	}
	return count, err
}

func (b *builder) setPeriod(own *Basis, e *formula.Expr) error {
	period, err := b.binder.Value(e, Expression{})
	if err == nil && !(period > 0 && period <= math.MaxFloat64) {
		err = b.formula.Errorf(e, "the period must be a positive number")
	}
	own.family, own.Options = &basis.Cyclic, map[string]float64{"period": period}
	return err
}

// readBy reads what a smooth is by, if anything: a category, or a number that multiplies it.
func (b *builder) readBy(t *smoothTerm, e *formula.Expr) error {
	if e == nil {
		return nil
	}
	by, err := b.factor(e)
	switch {
	case err != nil:
		return err
	case len(by.products) != 1:
		return b.formula.Errorf(e, "by= takes one category or one number, as in s(x, by=g)")
	case by.category >= 0:
		t.by = &by
	default:
		t.Scaled = true
	}
	t.factors = append(t.factors, &by)
	return nil
}
