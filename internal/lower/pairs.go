package lower

import (
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/design"
)

// member is one of the categories of a:b:c, with its level in each combination.
type member struct {
	category
	ids []int32
}

// members returns those of a category, given the names of some of its levels.
func (l *Columns) members(c int, names []string) []member {
	parts := l.Categories[c].Parts
	if parts == nil {
		return []member{{l.categories[c], l.Levels[c].FindAll(nil, names)}}
	}
	firsts, seconds := make([]string, len(names)), make([]string, len(names))
	for i, name := range names {
		firsts[i], seconds[i] = design.SplitPair(name)
	}
	return append(l.members(parts[0], firsts), l.members(parts[1], seconds)...)
}

// combinations lists those that each of the member's levels is in, and returns the length of the longest list.
func (m member) combinations() (lists map[int32][]int, most int) {
	lists = map[int32][]int{}
	for combination, id := range m.ids {
		lists[id] = append(lists[id], combination)
		most = max(most, len(lists[id]))
	}
	return lists, most
}

// byPair returns the weight of a row's level of a category that is a:b, or 0 for a new one.
//
// A table of every combination would be mostly empty. Instead, each level of one member lists its partners
// in the others, and the row is compared with each. Where groups are nested, the innermost has only one.
func (l *Columns) byPair(c int, weights []float64) *expr.Node {
	members := l.members(c, l.Levels[c].Seen())
	slices.SortStableFunc(members, func(a, b member) int {
		_, own := a.combinations()
		_, other := b.combinations()
		return own - other
	})
	lists, most := members[0].combinations()
	var terms []*expr.Node
	for rank := range most {
		listed := func(value func(combination int) float64) *expr.Node {
			return members[0].table(func(id int32) float64 {
				if rank < len(lists[id]) {
					return value(lists[id][rank])
				}
				return 0
			})
		}
		term := listed(func(combination int) float64 { return weights[combination] })
		for _, other := range members[1:] {
			wanted := listed(func(combination int) float64 { return float64(other.ids[combination]) })
			term = expr.Times(term, expr.Apply(expr.Equal, wanted, other.table(func(id int32) float64 { return float64(id) })))
		}
		terms = append(terms, term)
	}
	return expr.Sum(terms...)
}

// table returns a function of the row's level.
func (c category) table(of func(id int32) float64) *expr.Node {
	values := make([]float64, len(c.levels))
	for position, id := range c.levels {
		values[position] = of(id)
	}
	return expr.Table(values, c.position)
}
