package lower

import (
	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/design"
)

// pair returns the category of two others. Its first position is for a new pair.
//
// A table of every pair would be mostly empty. Instead, each level of one part lists its partners in
// the other, and the row's partner is compared with each. Where groups are nested, there is only one.
func (l *Columns) pair(c int) category {
	parts, seen := l.Categories[c].Parts, l.Levels[c].Seen()
	own := category{levels: []int32{int32(len(seen))}}
	var members [2][]int32 // by pair: its level in each part
	for id, level := range seen {
		own.levels = append(own.levels, int32(id))
		first, second := design.SplitPair(level)
		for k, name := range []string{first, second} {
			member, _ := l.Levels[parts[k]].Find(name)
			members[k] = append(members[k], member)
		}
	}
	inner := 1
	partners, most := partnersOf(members[1])
	if others, fewer := partnersOf(members[0]); fewer < most {
		inner = 0
		partners, most = others, fewer
	}
	listing, outer := l.categories[parts[inner]], l.categories[parts[1-inner]]
	var ids []float64
	for _, id := range outer.levels {
		ids = append(ids, float64(id))
	}
	found := expr.Table(ids, outer.position)
	var terms []*expr.Node
	for rank := range most {
		wanted, positions := make([]float64, len(listing.levels)), make([]float64, len(listing.levels))
		for at, level := range listing.levels {
			if pairs := partners[level]; rank < len(pairs) {
				wanted[at], positions[at] = float64(members[1-inner][pairs[rank]]), float64(pairs[rank]+1)
			}
		}
		matches := expr.Apply(expr.Equal, expr.Table(wanted, listing.position), found)
		terms = append(terms, expr.Times(expr.Table(positions, listing.position), matches))
	}
	own.position = expr.Apply(expr.Match, expr.Sum(terms...))
	for position := range own.levels {
		own.position.Values = append(own.position.Values, float64(position))
	}
	return own
}

// partnersOf lists the pairs that each level is a member of, and returns the length of the longest list.
func partnersOf(members []int32) (pairs map[int32][]int, most int) {
	pairs = map[int32][]int{}
	for pair, level := range members {
		pairs[level] = append(pairs[level], pair)
		most = max(most, len(pairs[level]))
	}
	return pairs, most
}
