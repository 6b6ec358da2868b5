package design

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// Category divides the rows by level. The levels are those of a column, or the values of an expression.
type Category struct {
	Name string
	// Input is the column's position in Design.Inputs, or −1 for an expression.
	Input int
	Expression
	// Parts, in place of either, holds the two categories whose pairs of levels are its own.
	Parts []int
	// Baseline, if set, is the level that comes first.
	Baseline string
	// Open adds the level bind.NewLevel, which no training row has, and which any that is unknown counts as.
	Open bool

	uses  []int // of the Parts
	coded bool  // a number finds the level of its value
}

// Uses returns the inputs that the category depends on.
func (c *Category) Uses() []int {
	if c.Input >= 0 {
		return []int{c.Input}
	}
	if c.Parts != nil {
		return c.uses
	}
	return c.Expression.Uses()
}

// names returns those of an expression's codes, or nil if each value is its own name.
func (c *Category) names() []string {
	if c.Levels == nil {
		return nil
	}
	return c.Levels.Names
}

// level returns the name of one of an expression's values.
func (c *Category) level(value float64) string {
	if names := c.names(); names != nil {
		return names[int(value)]
	}
	return string(words.AppendNumber(nil, value+0)) // +0 makes −0 positive
}

// Value returns the value of an expression that has a level.
func (c *Category) Value(level string) float64 {
	if names := c.names(); names != nil {
		return float64(slices.Index(names, level))
	}
	value, _ := strconv.ParseFloat(level, 64)
	return value
}

// order returns the levels as a model has them: the baseline, then the others in their own order, and a missing one last.
func (c *Category) order(found *Dictionary) ([]string, error) {
	levels := found.Sorted()
	if c.Levels != nil && c.Levels.Ordered {
		slices.SortFunc(levels, func(a, b string) int { return cmp.Compare(c.Value(a), c.Value(b)) })
	}
	if c.Open && !slices.Contains(levels, bind.NewLevel) {
		levels = append(levels, bind.NewLevel)
	}
	if c.Baseline == "" {
		return levels, nil
	}
	kind := table.Text
	if c.coded {
		kind = table.Code
	}
	first, known := NewDictionary(levels...).match(c.Baseline, kind)
	if !known {
		return nil, read.Errorf(read.ErrNewLevel, "%s has no level %s to measure from, in the rows that are fitted; %s",
			c.Name, read.Quote(c.Baseline), read.Suggest(c.Baseline, levels, "levels"))
	}
	return slices.Concat(levels[first:first+1], levels[:first], levels[first+1:]), nil
}

// InputLevels returns the levels of an input, by which Values number it. They are nil for a number.
func (l *Layout) InputLevels(input int) *Dictionary {
	if in := l.Inputs[input]; in.Among != "" {
		return comparedLevels(in, l.MayLack(input))
	}
	for c := range l.Categories {
		if l.Categories[c].Input == input {
			return l.Levels[c]
		}
	}
	return nil
}

// comparedLevels returns those of an input that is only compared.
func comparedLevels(in Input, mayLack bool) *Dictionary {
	levels := NewDictionary(append(in.Among.Items(), bind.OtherLevel)...)
	if mayLack {
		levels.Add(bind.MissingLevel)
	}
	return levels
}

// categoryCall reads C(x), factor(x) and relevel(x, "a"), of which one may hold another.
func (b *builder) categoryCall(e *formula.Expr) (factor, error) {
	var baseline *formula.Expr
	for bind.IsCategory(e) {
		args, err := b.binder.Arguments(e, []string{"x", "ref"}, 1, `C(g, ref="Control")`)
		if err != nil {
			return factor{}, err
		}
		e, baseline = args[0], cmp.Or(baseline, args[1])
	}
	return b.category(e, baseline)
}

// category adds that of a column or an expression, unless it is there already. The baseline may be nil.
func (b *builder) category(e, baseline *formula.Expr) (_ factor, err error) {
	own := Category{Name: e.Label(), Input: -1, coded: true}
	if in, isColumn := b.binder.Column(e); isColumn {
		own.coded = in.Kind == table.Number
		in.Kind = table.Text
		if own.coded {
			in.Kind = table.Code
		}
		own.Input = b.binder.Input(in)
	} else if own.Expression, err = b.binder.Expression(e); err != nil {
		return factor{}, err
	}
	if own.Input < 0 && e.Op != formula.Call {
		own.Name = "(" + own.Name + ")"
	}
	c := slices.IndexFunc(b.Categories, func(other Category) bool {
		return other.Input == own.Input && (own.Input >= 0 || other.Name == own.Name)
	})
	if c < 0 {
		c = len(b.Categories)
		b.Categories = append(b.Categories, own)
	}
	if baseline != nil {
		err = b.setBaseline(&b.Categories[c], baseline)
	}
	return factor{category: c, products: [][]Power{nil}}, err
}

func (b *builder) setBaseline(c *Category, e *formula.Expr) error {
	if advice := bind.Equivalent(e.Name); e.Op == formula.Name && strings.Contains(advice, "ref=") { // a contrast, such as Sum
		return b.formula.Errorf(e, "%s", advice)
	}
	level, err := b.binder.Level(e)
	if err != nil {
		return err
	}
	if names := c.names(); names != nil {
		code, err := b.binder.Value(e, c.Expression)
		if err != nil {
			return err
		}
		if whole := int(code); float64(whole) == code && whole >= 0 && whole < len(names) && names[whole] != "" {
			level = names[int(code)]
		}
	}
	if c.Baseline != "" && c.Baseline != level {
		return b.formula.Errorf(e, "%s has the baseline %s already; give it one", c.Name, read.Quote(c.Baseline))
	}
	c.Baseline = level
	return nil
}
