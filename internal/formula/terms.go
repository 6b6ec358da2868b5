package formula

import (
	"math"
	"slices"
	"strconv"
)

// MaxTerms is the most terms that a formula may expand to.
const MaxTerms = 100_000

// Terms is the right side of a formula, multiplied out.
type Terms struct {
	Intercept bool
	// Factors are the distinct columns and calls, in order of first appearance.
	Factors []*Expr
	// Products are the terms: main effects first, then interactions of two, and
	// so on. Each lists its factors in ascending order.
	Products [][]int
}

// Expand multiplies out the right side, with . standing for the given columns.
func (f *Formula) Expand(dot []string) (*Terms, error) {
	x := expander{Formula: f, dot: dot, known: map[string]int{}, terms: &Terms{Intercept: true}}
	products, err := x.expand(f.Right, true)
	if err != nil {
		return nil, err
	}
	x.terms.Products = slices.DeleteFunc(products.list, func(p []int) bool { return len(p) == 0 })
	slices.SortStableFunc(x.terms.Products, func(a, b []int) int { return len(a) - len(b) })
	return x.terms, nil
}

type expander struct {
	*Formula
	dot   []string
	known map[string]int // a factor's position, by its spelling
	terms *Terms
	work  int // how many products have been multiplied
}

// productSet is products in order, without repeats. A removed one leaves nil.
type productSet struct {
	list [][]int
	at   map[string]int // by key, a position in the list from 1, or 0 for none
}

func keyOf(product []int) string {
	var key []byte
	for _, factor := range product {
		key = append(strconv.AppendInt(key, int64(factor), 36), ':')
	}
	return string(key)
}

func (s *productSet) add(products ...[]int) {
	if s.at == nil {
		s.at = make(map[string]int, len(products))
	}
	for _, product := range products {
		if key := keyOf(product); product != nil && s.at[key] == 0 {
			s.list = append(s.list, product)
			s.at[key] = len(s.list)
		}
	}
}

func (s *productSet) remove(products ...[]int) {
	for _, product := range products {
		if key := keyOf(product); s.at[key] > 0 {
			s.list[s.at[key]-1] = nil
			delete(s.at, key)
		}
	}
}

func (x *expander) factor(e *Expr) []int {
	key := e.String()
	if _, found := x.known[key]; !found {
		x.known[key] = len(x.terms.Factors)
		x.terms.Factors = append(x.terms.Factors, e)
	}
	return []int{x.known[key]}
}

// expand returns the products that a node stands for. Adding is false where they are being removed.
func (x *expander) expand(e *Expr, adding bool) (s productSet, err error) {
	switch e.Op {
	case Name, Call:
		s.add(x.factor(e))
	case Dot:
		for _, name := range x.dot {
			s.add(x.factor(&Expr{Op: Name, Name: name, From: e.From, To: e.To}))
		}
	case Number:
		if e.Value != 0 && e.Value != 1 {
			return s, x.Errorf(e, "a number is not a term; write arithmetic inside I(), as in I(2 * x), and backticks around a name such as `2024`")
		}
		x.terms.Intercept = adding == (e.Value == 1) // + 1 and - 0 both ask for one
	case Negate:
		if e.Args[0].Op != Number {
			return s, x.Errorf(e, "there is nothing to remove this from; write . - x for all columns but x, or I(-x) to negate it")
		}
		return x.expand(e.Args[0], !adding)
	case '^':
		return x.power(e, adding)
	case '+', '-', '*', ':':
		return x.combine(e, adding)
	case Text:
		return s, x.Errorf(e, "text in quotes is not a term; write a column's name as in %s", QuoteName(e.Name))
	case '/':
		return s, x.Errorf(e, "write I(a / b) for a ratio, or a + a:b for b nested in a")
	default:
		return x.condition(e)
	}
	return s, nil
}

// condition takes one in brackets for a term, as R does, and says what to write for anything else.
func (x *expander) condition(e *Expr) (s productSet, err error) {
	switch {
	case e.IsRandom():
		return x.random(e)
	case e.Op == '|' && e.Args[0].Op != Call && !e.Args[0].Op.IsCondition():
		return s, x.Errorf(e, "only an intercept can be random, as in (1 | g); write x:C(g) for a slope in each level, "+
			"or I(a | b) for a condition")
	case e.Op == In && e.Args[1].Op == Name:
		return s, x.Errorf(e, "write %s:%s for the one nested in the other", e.Args[1], e.Args[0])
	case e.Op.IsCondition() && e.bracketed:
		s.add(x.factor(&Expr{Op: Call, Name: "I", Args: []*Expr{e}, From: e.From, To: e.To}))
		return s, nil
	case e.Op.IsCondition():
		return s, x.Errorf(e, "a condition goes inside I(), as in I(age > 40), which is 0 or 1; to take only some rows, use --where")
	case e.Op == Modulo:
		return s, x.Errorf(e, "write arithmetic inside I(), as in I(%s)", e)
	}
	return s, x.Errorf(e, "%s is not a term", e)
}

func (x *expander) combine(e *Expr, adding bool) (left productSet, err error) {
	if left, err = x.expand(e.Args[0], adding); err != nil {
		return left, err
	}
	if e.Op == '-' {
		adding = !adding
	}
	right, err := x.expand(e.Args[1], adding)
	if err != nil {
		return left, err
	}
	switch e.Op {
	case '+':
		left.add(right.list...)
		return left, nil
	case '-':
		left.remove(right.list...)
		return left, nil
	}
	for _, arg := range e.Args {
		if arg.Op == Number || arg.Op == Negate {
			return left, x.Errorf(arg, "a number cannot be part of an interaction; write arithmetic inside I(), as in I(2 * x)")
		}
	}
	var all productSet
	if e.Op == '*' {
		all.add(left.list...)
		all.add(right.list...)
	}
	return all, x.cross(e, &all, left.list, right.list)
}

// cross adds the product of each left with each right.
func (x *expander) cross(at *Expr, into *productSet, left, right [][]int) error {
	for _, a := range left {
		for _, b := range right {
			if a == nil || b == nil {
				continue
			}
			product := slices.Concat(a, b)
			slices.Sort(product)
			into.add(slices.Compact(product))
			x.work++
			if len(into.list) > MaxTerms || x.work > 20*MaxTerms {
				return x.Errorf(at, "this multiplies out to more than the limit of %d terms; ask for fewer interactions", MaxTerms)
			}
		}
	}
	return nil
}

// power expands (a + b)^2 into interactions, and keeps x^2 as the power that it looks like.
func (x *expander) power(e *Expr, adding bool) (all productSet, err error) {
	base, order := e.Args[0], e.Args[1]
	if base.Op == Name || base.Op == Call {
		all.add(x.factor(e))
		return all, nil
	}
	if order.Op != Number || order.Value < 1 || order.Value != math.Trunc(order.Value) {
		return all, x.Errorf(order, "the order of interactions is a whole number, as in (a + b + c)^2; write arithmetic inside I()")
	}
	terms, err := x.expand(base, adding)
	if err != nil {
		return all, err
	}
	all.add(terms.list...)
	// Each round crosses the terms with what the last round added, until one adds nothing.
	done := 0
	for k := 1.0; k < order.Value && done < len(all.list); k++ {
		newest := all.list[done:]
		done = len(all.list)
		if err := x.cross(e, &all, newest, terms.list); err != nil {
			return all, err
		}
	}
	return all, nil
}

// ExpandPart multiplies out a part that follows a bar. A nil one has no terms.
func (f *Formula) ExpandPart(part *Expr) (*Terms, error) {
	if part == nil {
		return &Terms{}, nil
	}
	for e := range part.Nodes() {
		switch {
		case e.Op == Dot:
			return nil, f.Errorf(e, ". stands for columns only before the first |; name these")
		case e.Op == '^' && part == f.Absorbed && e.Args[1].Op == Name:
			return nil, f.Errorf(e, "write an effect for each pair of levels as %s:%s", e.Args[0], e.Args[1])
		}
	}
	own := *f
	own.Right = part
	return own.Expand(nil)
}
