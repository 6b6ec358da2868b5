package absorb

import "slices"

// Sets divides the levels of two categories into the sets that rows connect. Each set's effects are known
// only up to a constant that one category gains and the other loses, so levels from two sets have no known sum.
type Sets struct {
	Categories [2]int `json:"categories"`
	Count      int    `json:"count"`
	// Of holds the set of each level, for both categories. It is −1 for a level with no rows.
	Of [2][]int32 `json:"of"`
}

// Joins reports whether a row's two levels are in one set.
func (s *Sets) Joins(levels [][]int32, row int) bool {
	return s.Of[0][levels[s.Categories[0]][row]] == s.Of[1][levels[s.Categories[1]][row]]
}

// Disconnected returns the sets of each pair of categories that has more than one.
func (p *Pattern) Disconnected() (all []Sets, err error) {
	for a := range p.sizes {
		for b := a + 1; b < len(p.sizes); b++ {
			larger, smaller := a, b
			if p.sizes[a] < p.sizes[b] {
				larger, smaller = b, a
			}
			sets, err := p.connect(larger, smaller)
			if err != nil {
				return nil, err
			}
			if sets.Count > 1 {
				all = append(all, sets)
			}
		}
	}
	return all, nil
}

// connect joins the levels of the smaller category that share one of the larger. It stops as soon as all are one set.
func (p *Pattern) connect(larger, smaller int) (Sets, error) {
	sets := Sets{Categories: [2]int{larger, smaller}}
	counts := byCategory(p, p.counts)[smaller]
	parents := make(forest, len(counts))
	for level, count := range counts {
		parents[level] = int32(level)
		if count > 0 {
			sets.Count++
		}
	}
	partners := slices.Repeat([]int32{-1}, p.sizes[larger]) // the first level that each was seen with
	err := p.eachRow(func(places []int32) bool {
		level := places[smaller] - int32(p.starts[smaller])
		partner := &partners[int(places[larger])-p.starts[larger]]
		if *partner < 0 {
			*partner = level
		} else if parents.join(*partner, level) {
			sets.Count--
		}
		return sets.Count > 1
	})
	if err != nil || sets.Count <= 1 {
		return sets, err
	}
	own := slices.Repeat([]int32{-1}, len(counts))
	for level, count := range counts {
		if count > 0 {
			own[level] = parents.root(int32(level))
		}
	}
	for level, partner := range partners {
		if partner >= 0 {
			partners[level] = own[partner]
		}
	}
	sets.Of = [2][]int32{partners, own}
	return sets, nil
}

// forest is disjoint sets, as each member's parent.
type forest []int32

func (f forest) root(member int32) int32 {
	for f[member] != member {
		f[member] = f[f[member]]
		member = f[member]
	}
	return member
}

// join reports whether two members were in different sets until now.
func (f forest) join(a, b int32) bool {
	a, b = f.root(a), f.root(b)
	f[max(a, b)] = min(a, b)
	return a != b
}
