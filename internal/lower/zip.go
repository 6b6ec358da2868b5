package lower

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
)

// zipper makes one expression of those of many groups. Where they have the same
// shape, it is written once, and looks its numbers up by group. Where they do not, it branches.
type zipper struct {
	group     *expr.Node // the position of a row's group
	positions []int      // by group
	done      map[*expr.Node][]zipped
	cells     int // in the tables so far
	err       error
}

// zipped is what came of some nodes. It is kept under the first, so that what the groups share stays shared.
type zipped struct {
	parts  []part
	result *expr.Node
}

// part is one group's node.
type part struct {
	position int
	*expr.Node
}

// mostCells bounds the numbers in the tables.
const mostCells = 1 << 24

// zip returns the node that equals nodes[g] on the rows of group g.
func (z *zipper) zip(nodes []*expr.Node) *expr.Node {
	parts := make([]part, len(nodes))
	for g, n := range nodes {
		parts[g] = part{z.positions[g], n}
	}
	return z.join(parts)
}

// zipLists zips the first of each list, then the second, and so on. A list that has run out gives 1.
func (z *zipper) zipLists(lists [][]*expr.Node) (all []*expr.Node) {
	longest := slices.Max(each(lists, func(list []*expr.Node) int { return len(list) }))
	for k := range longest {
		all = append(all, z.zip(each(lists, func(list []*expr.Node) *expr.Node {
			if k < len(list) {
				return list[k]
			}
			return expr.Of(1)
		})))
	}
	return all
}

func (z *zipper) join(parts []part) *expr.Node {
	first := parts[0].Node
	if z.err != nil || !slices.ContainsFunc(parts, func(p part) bool { return p.Node != first }) {
		return first
	}
	for _, earlier := range z.done[first] {
		if slices.Equal(earlier.parts, parts) {
			return earlier.result
		}
	}
	shapes := design.NewDictionary()
	var alike [][]part
	for _, p := range parts {
		k := int(shapes.Add(shapeOf(p.Node)))
		if k == len(alike) {
			alike = append(alike, nil)
		}
		alike[k] = append(alike[k], p)
	}
	result := z.branch(alike)
	z.done[first] = append(z.done[first], zipped{parts, result})
	return result
}

// shapeOf returns a text that two nodes share if one node can stand for both, once their arguments are joined.
func shapeOf(n *expr.Node) string {
	shape := string(n.Op) + strconv.Itoa(len(n.Args))
	switch n.Op {
	case expr.Input, expr.Level, expr.Missing:
		shape += n.Column.Name
	case expr.Interval:
		shape += fmt.Sprint(n.Values)
	case expr.Lookup:
		shape += fmt.Sprintf("%q", each(n.Args, shapeOf))
	case expr.Pow:
		shape += fmt.Sprint(n.Args[1].Op, n.Args[1].Value)
	case expr.Net:
		shape += fmt.Sprintf("%p", n)
	}
	return shape
}

// branch joins the parts of each shape, and chooses among the shapes by halves.
func (z *zipper) branch(alike [][]part) *expr.Node {
	if len(alike) == 1 {
		return z.joinAlike(alike[0])
	}
	numbers := z.newTable(1)
	for k, parts := range alike {
		for _, p := range parts {
			numbers[p.position] = float64(k)
		}
	}
	shape := expr.Table(numbers, z.group)
	var choose func(from, to int) *expr.Node
	choose = func(from, to int) *expr.Node {
		if to-from == 1 {
			return z.join(alike[from])
		}
		middle := (from + to) / 2
		return expr.Apply(expr.If, expr.Apply(expr.Less, shape, expr.Of(float64(middle))), choose(from, middle), choose(middle, to))
	}
	return choose(0, len(alike))
}

func (z *zipper) joinAlike(parts []part) *expr.Node {
	joined := *parts[0].Node
	joined.Args = make([]*expr.Node, len(joined.Args))
	for k := range joined.Args {
		joined.Args[k] = z.join(each(parts, func(p part) part { return part{p.position, p.Args[k]} }))
	}
	values := func(p part) []float64 {
		if p.Op == expr.Constant {
			return []float64{p.Value}
		}
		return p.Values
	}
	first := values(parts[0])
	if !slices.ContainsFunc(parts, func(p part) bool { return !slices.Equal(values(p), first) }) {
		return &joined
	}
	table := z.newTable(len(first))
	for cell := range table { // the groups of other branches get values that do no harm
		table[cell] = first[cell%len(first)]
	}
	for _, p := range parts {
		copy(table[p.position*len(first):], values(p))
	}
	return expr.Table(table, append(joined.Args, z.group)...)
}

// newTable returns room for so many numbers in each group.
func (z *zipper) newTable(width int) []float64 {
	z.cells += width * len(z.positions)
	if z.cells > mostCells {
		z.err = fmt.Errorf("the groups would need tables of more than %s numbers; fit fewer of them, with --where", words.Whole(mostCells))
	}
	return make([]float64, width*len(z.positions))
}
