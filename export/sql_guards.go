package export

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/export/expr"
)

// domainTests returns what must hold, in turn, for no operation to fail.
func (p *sqlPrinter) domainTests() []string {
	inputs := slices.DeleteFunc(slices.Clone(p.domain.nodes), func(n *expr.Node) bool { return n.Op != expr.Input })
	return p.branchTests(map[*expr.Node]bool{}, append(inputs, p.domain.roots...)...)
}

// branchTests returns the tests of some nodes and their arguments, but for those that are already tested.
// The tests of an If's branch apply only to the rows that take it.
func (p *sqlPrinter) branchTests(tested map[*expr.Node]bool, roots ...*expr.Node) (tests []string) {
	var own []*expr.Node
	var visit func(*expr.Node)
	visit = func(n *expr.Node) {
		if tested[n] || p.tooLong {
			return
		}
		tested[n] = true
		own = append(own, n)
		for _, arg := range n.Args {
			visit(arg)
			if n.Op == expr.If {
				break
			}
		}
		for _, test := range append(p.testsOf(n), p.choiceTests(n, tested)...) {
			if !slices.Contains(tests, test) {
				tests = append(tests, test)
			}
		}
	}
	for _, root := range roots {
		visit(root)
	}
	for _, n := range own { // a row that takes another branch has not passed these
		delete(tested, n)
	}
	return tests
}

// choiceTests returns the test of whichever branch a row takes, if the node is an If that needs one.
func (p *sqlPrinter) choiceTests(n *expr.Node, tested map[*expr.Node]bool) []string {
	if n.Op != expr.If {
		return nil
	}
	yes := p.branchTests(tested, n.Args[1])
	no := p.branchTests(tested, n.Args[2])
	if yes == nil && no == nil {
		return nil
	}
	return []string{sqlIf(p.holds(n.Args[0]), allOf(yes), allOf(no))}
}

func (p *sqlPrinter) testsOf(n *expr.Node) []string {
	own := p.domain.limits[n]
	product := own.within(representable)
	switch n.Op {
	case expr.Input:
		if n.Column.Kind == expr.Time {
			return nil
		}
		if math.IsInf(own.least, -1) {
			return []string{"ABS(" + p.print(n) + ") <= " + p.signed(own.high())}
		}
		return []string{p.print(n) + " = 0 OR " + p.sized(n, own)}
	case expr.Match:
		return []string{p.print(n.Args[0]) + " IN (" + strings.Join(each(n.Values, p.signed), ", ") + ")"}
	case expr.Log:
		return []string{p.print(n.Args[0]) + " > 0"}
	case expr.Sqrt:
		return []string{p.print(n.Args[0]) + " >= 0"}
	case expr.Exp:
		low, high := product.logarithms()
		if p.domain.undoes(n) {
			return []string{p.print(n.Args[0]) + " BETWEEN " + p.signed(low) + " AND " + p.signed(high)}
		}
		if _, most := span(n.Args[0]); most > high {
			return []string{p.print(n.Args[0]) + " <= " + p.signed(high)}
		}
	case expr.Divide:
		a, b := p.domain.growths[n.Args[0]], p.domain.growths[n.Args[1]]
		if n.Args[1].Op != expr.Constant {
			return []string{p.sized(n.Args[1], b.power(-1).share(a, product).power(-1))}
		}
	case expr.Pow:
		return p.powerTests(n.Args[0], n.Args[1], product)
	}
	return nil
}

func (p *sqlPrinter) sized(n *expr.Node, s sizes) string {
	return "ABS(" + p.print(n) + ") BETWEEN " + p.signed(s.low()) + " AND " + p.signed(s.high())
}

func (p *sqlPrinter) powerTests(base, exponent *expr.Node, limits sizes) (tests []string) {
	x, k := p.factor(base), p.factor(exponent)
	if exponent.Op != expr.Constant {
		low, high := limits.logarithms()
		if base.Value <= 0 {
			tests = append(tests, fmt.Sprintf("%[1]s >= 0 OR %[2]s = FLOOR(%[2]s)", x, k))
		}
		size := fmt.Sprintf("%s*LN(ABS(%s)) BETWEEN %s AND %s", k, x, p.signed(low), p.signed(high))
		return append(tests, fmt.Sprintf("CASE WHEN %s = 0 THEN %s >= 0 ELSE %s END", x, k, size))
	}
	if exponent.Value != math.Floor(exponent.Value) {
		tests = append(tests, x+" >= 0")
	}
	if exponent.Value < 0 {
		tests = append(tests, p.sized(base, limits.power(1/exponent.Value)))
	}
	return tests
}
