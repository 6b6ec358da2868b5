package design

import (
	"cmp"
	"slices"
	"strings"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/formula"
)

// This file reads the parts of a formula that follow a bar: y ~ x | firm + year | price ~ z.

// MaxAbsorbedLevels is the most levels of an absorbed effect.
const MaxAbsorbedLevels = 100_000_000

// Absorbed is an effect with a value for each cell of some categories, and no columns.
type Absorbed struct {
	Name       string
	Categories []int // positions in Design.Categories
}

// Crossed reports whether it has several categories, as firm:year does.
func (a Absorbed) Crossed() bool { return len(a.Categories) > 1 }

// Widest returns the Whole design, or the design itself if it has no instruments.
func (d *Design) Widest() *Design { return cmp.Or(d.Whole, d) }

// CategoryInput returns the input of a category, or the zero one for an expression.
func (d *Design) CategoryInput(c int) Input {
	if input := d.Categories[c].Input; input >= 0 {
		return d.Inputs[input]
	}
	return Input{}
}

// IsAbsorbed reports whether a category is part of an absorbed effect.
func (d *Design) IsAbsorbed(category int) bool {
	return slices.ContainsFunc(d.Absorbed, func(a Absorbed) bool { return slices.Contains(a.Categories, category) })
}

// addRight adds the terms, the endogenous ones and the absorbed effects. The instruments, if they are wanted, come last.
func (b *builder) addRight(instruments bool) error {
	f := b.formula
	if IsCurve(f, len(b.Parameters)) {
		return b.addCurve()
	}
	terms, err := f.Expand(b.Dot)
	if err != nil {
		return err
	}
	absorbed, err := f.ExpandPart(f.Absorbed)
	if err != nil {
		return err
	}
	b.Intercept = terms.Intercept || len(absorbed.Products) > 0 // the effects span the constant
	if b.Intercept {
		b.addEffect(nil, nil, nil)
	}
	if err := b.setSmoothsAside(terms); err != nil {
		return err
	}
	if err := b.addTerms(terms); err != nil {
		return err
	}
	b.Exogenous = len(b.Effects)
	if err := b.addPart(f.Endogenous, "a term that is instrumented must not be before the | as well; remove it there"); err != nil {
		return err
	}
	if len(b.Effects) == 0 && b.smooths == nil {
		return f.Errorf(f.Right, "the model has no terms and no intercept")
	}
	if err := b.addAbsorbed(absorbed); err != nil || !instruments {
		return err
	}
	return b.addPart(f.Instruments, "an instrument must be a column that the model does not have already; name another")
}

// addPart adds the endogenous terms or the instruments, if there are any. It is the given problem if they add nothing.
func (b *builder) addPart(part *formula.Expr, problem string) error {
	if part == nil {
		return nil
	}
	terms, err := b.formula.ExpandPart(part)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(terms.Factors, func(e *formula.Expr) bool { return bind.IsCall(e, "offset") }); i >= 0 {
		return b.formula.Errorf(terms.Factors[i], "write an offset before the first |")
	}
	before := len(b.Terms)
	if err := b.addTerms(terms); err != nil {
		return err
	}
	idle := func(t Term) bool { return t.Effects == nil }
	added := b.Terms[before:]
	// Instruments may repeat the other terms, as some packages ask, but one of them must be new.
	if !slices.ContainsFunc(added, func(t Term) bool { return !idle(t) }) || part == b.formula.Endogenous && slices.ContainsFunc(added, idle) {
		return b.formula.Errorf(part, "%s", problem)
	}
	return nil
}

// addAbsorbed adds an effect for each product. Every factor is a category, whatever it holds.
func (b *builder) addAbsorbed(terms *formula.Terms) error {
	for _, product := range terms.Products {
		var effect Absorbed
		var names []string
		for _, i := range product {
			f, err := b.categoryCall(terms.Factors[i])
			if err != nil {
				return err
			}
			if !slices.Contains(effect.Categories, f.category) {
				effect.Categories = append(effect.Categories, f.category)
				names = append(names, b.Categories[f.category].Name)
			}
		}
		effect.Name = strings.Join(names, ":")
		if !slices.ContainsFunc(b.Absorbed, func(other Absorbed) bool { return other.Name == effect.Name }) {
			b.Absorbed = append(b.Absorbed, effect)
		}
	}
	return nil
}

// Absorbing returns the formula with a category moved behind the bar, and with … for its other terms if they are long.
func (d *Design) Absorbing(category int) string {
	f, err := formula.Parse(d.Formula)
	if err != nil {
		return d.Formula
	}
	name := d.Categories[category].Name
	var kept []string
	terms, _ := f.Expand(d.Dot) // as it did before
	for _, product := range terms.Products {
		var factors []string
		for _, i := range product {
			factors = append(factors, terms.Factors[i].String())
		}
		inner := terms.Factors[product[0]]
		for bind.IsCategory(inner) {
			inner = inner.Args[0]
		}
		if len(product) > 1 || inner.Label() != name {
			kept = append(kept, strings.Join(factors, ":"))
		}
	}
	right := cmp.Or(strings.Join(kept, " + "), "1")
	if len(right) > 60 {
		right = "…"
	}
	if d.Categories[category].Input >= 0 {
		name = formula.QuoteName(name)
	}
	if f.Absorbed != nil {
		name = f.Absorbed.String() + " + " + name
	}
	text := f.Response.String() + " ~ " + right + " | " + name
	if f.Instruments != nil {
		text += " | " + f.Endogenous.String() + " ~ " + f.Instruments.String()
	}
	return text
}
