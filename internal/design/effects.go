package design

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/formula"
)

// addTerms adds the effects of every term. A factor that several terms share is read once.
func (b *builder) addTerms(terms *formula.Terms) error {
	factors := make([]*factor, len(terms.Factors))
	for _, product := range terms.Products {
		if first := terms.Factors[product[0]]; len(product) == 1 && bind.IsCall(first, "offset") {
			if err := b.addOffset(first); err != nil {
				return err
			}
			continue
		}
		var parts []*factor
		size := 1
		for _, i := range product {
			if factors[i] == nil {
				f, err := b.factor(terms.Factors[i])
				if err != nil {
					return err
				}
				f.label = terms.Factors[i].Label()
				if f.category >= 0 {
					f.label = b.Categories[f.category].Name
				}
				factors[i] = &f
			}
			parts = append(parts, factors[i])
			size *= len(factors[i].products)
			if len(b.Effects)+size > MaxColumns {
				return b.tooWide(terms.Factors[i])
			}
		}
		first := len(b.Effects)
		if err := b.addTerm(parts, terms.Factors[product[0]]); err != nil {
			return err
		}
		b.recordTerm(parts, first)
	}
	return nil
}

// recordTerm notes that the effects from the first on are those of a product of factors.
func (b *builder) recordTerm(factors []*factor, first int) {
	var term Term
	for _, f := range factors {
		term.Factors = append(term.Factors, f.label)
	}
	term.Label = strings.Join(term.Factors, ":")
	for e := first; e < len(b.Effects); e++ {
		term.Effects = append(term.Effects, e)
	}
	b.Terms = append(b.Terms, term)
}

// partial is the product of the first few factors of a term.
type partial struct {
	powers []Power
	label  []labelPart
}

// times returns p times one of a factor's products.
func (p partial) times(f *factor, product []Power) partial {
	label := slices.Clone(p.label)
	if f.category >= 0 {
		label = append(label, labelPart{category: true, index: f.category})
	}
	for _, power := range product {
		if part := (labelPart{index: power.Variable}); !slices.Contains(label, part) {
			label = append(label, part)
		}
	}
	return partial{multiply(p.powers, product), label}
}

// addTerm adds an effect for each way to take one product from every factor.
func (b *builder) addTerm(factors []*factor, at *formula.Expr) error {
	var categories []int
	partials := []partial{{}}
	for _, f := range factors {
		if slices.Contains(categories, f.category) { // as in g:C(g)
			continue
		}
		if f.category >= 0 {
			categories = append(categories, f.category)
		}
		var longer []partial
		for _, product := range f.products {
			for _, p := range partials {
				longer = append(longer, p.times(f, product))
			}
		}
		partials = longer
	}
	slices.Sort(categories)
	for _, p := range partials {
		b.addEffect(categories, p.powers, p.label)
		switch {
		case b.lowered > maxLowered:
			return b.formula.Errorf(at, "the model's products are of too high a degree for their number; "+
				"lower the degree, or ask for fewer interactions")
		case len(b.Groups) > MaxGroups:
			return b.formula.Errorf(at, "the model has more than the limit of %d categories and combinations of them; use fewer", MaxGroups)
		}
	}
	return nil
}

func (b *builder) addEffect(categories []int, powers []Power, label []labelPart) {
	group := b.group(categories)
	key := plainKey(powers)
	samePowers := b.effects[key]
	if slices.ContainsFunc(samePowers, func(e int) bool { return b.Effects[e].Group == group }) {
		return // as in x + poly(x, 2)
	}
	effect := Effect{Powers: powers, Group: group, Contrast: b.contrasts(categories, samePowers), label: label}
	b.centrePowers(&effect)
	b.effects[key] = append(samePowers, len(b.Effects))
	b.Groups[group].Effects = append(b.Groups[group].Effects, len(b.Effects))
	b.Effects = append(b.Effects, effect)
}

// group returns the position of the group with these categories, which it adds if it is new.
func (b *builder) group(categories []int) int {
	if g := slices.IndexFunc(b.Groups, func(g Group) bool { return slices.Equal(g.Categories, categories) }); g >= 0 {
		return g
	}
	b.Groups = append(b.Groups, Group{Categories: categories})
	return len(b.Groups) - 1
}

// contrasts says which categories of a new effect have a baseline. As in R, one
// does if an earlier effect of the same powers has all the other categories. Absorbed effects
// may span it unseen, as in C(year, ref=2005):treated | firm, so beside those a baseline that is named always holds.
func (b *builder) contrasts(categories, earlier []int) (contrast []bool) {
	for k := range categories {
		others := slices.Concat(categories[:k], categories[k+1:])
		spans := func(e int) bool { return isSubset(others, b.Groups[b.Effects[e].Group].Categories) }
		named := b.formula.Absorbed != nil && b.Categories[categories[k]].Baseline != ""
		contrast = append(contrast, named || slices.ContainsFunc(earlier, spans))
	}
	return contrast
}

// centrePowers centres each power of a new effect that it can without changing
// the model: where the model has every lower effect that centring multiplies out to.
func (b *builder) centrePowers(effect *Effect) {
	for i := range effect.Powers {
		power := &effect.Powers[i]
		variable := b.Variables[power.Variable]
		if variable.Basis >= 0 || b.Curve != nil {
			continue
		}
		power.Centred = true
		if lower, complete := b.lowerEffects(effect); complete {
			effect.lower = lower
		} else {
			power.Centred = false
		}
		argument := &b.Arguments[variable.Argument]
		argument.degree = max(argument.degree, effect.Degree())
	}
}

// lowerEffects returns the effects that the centred powers multiply out to, if the model has them all.
func (b *builder) lowerEffects(effect *Effect) (lower []int, complete bool) {
	for powers := range lowerPowers(effect.Powers) {
		b.lowered++
		candidates := b.effects[plainKey(powers)]
		i := slices.IndexFunc(candidates, func(e int) bool {
			return b.Effects[e].Group == effect.Group && slices.Equal(b.Effects[e].Contrast, effect.Contrast)
		})
		if i < 0 {
			return nil, false
		}
		lower = append(lower, candidates[i])
	}
	return lower, true
}

// lowerPowers yields each product got by lowering some centred powers, perhaps to 0.
// It counts down like an odometer, with the first power turning fastest.
func lowerPowers(powers []Power) iter.Seq[[]Power] {
	return func(yield func([]Power) bool) {
		lower := slices.Clone(powers)
		for i := 0; i < len(lower); {
			if !lower[i].Centred || lower[i].Degree == 0 {
				lower[i].Degree = powers[i].Degree
				i++
				continue
			}
			lower[i].Degree--
			if !yield(lower) {
				return
			}
			i = 0
		}
	}
}

// plainKey identifies a product of powers, however they are centred.
func plainKey(powers []Power) string {
	var key []byte
	for _, p := range powers {
		if p.Degree > 0 {
			key = append(strconv.AppendInt(key, int64(p.Variable), 36), '^')
			key = append(strconv.AppendInt(key, int64(p.Degree), 36), ' ')
		}
	}
	return string(key)
}
