package design

import (
	"slices"
	"strings"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/read"
)

// This file makes one category of two, for (1 | a:b). Its levels are only the pairs that occur: 5,000 classes in 500 schools stay 5,000.

// pair returns the category of two others, which it adds if it is new.
func (b *builder) pair(first, second int) int {
	parts := []int{first, second}
	if c := slices.IndexFunc(b.Categories, func(other Category) bool { return slices.Equal(other.Parts, parts) }); c >= 0 {
		return c
	}
	x, y := &b.Categories[first], &b.Categories[second]
	uses := slices.Compact(slices.Sorted(slices.Values(slices.Concat(x.Uses(), y.Uses()))))
	b.Categories = append(b.Categories, Category{Name: x.Name + ":" + y.Name, Input: -1, Parts: parts, uses: uses})
	return len(b.Categories) - 1
}

// The second part of a pair's level has its colons escaped, so that the last colon divides the two.
var (
	escapeColons  = strings.NewReplacer("%", "%25", ":", "%3A")
	restoreColons = strings.NewReplacer("%25", "%", "%3A", ":")
)

// SplitPair returns the two parts of a pair's level.
func SplitPair(level string) (first, second string) {
	at := strings.LastIndexByte(level, ':')
	return level[:max(at, 0)], restoreColons.Replace(level[at+1:])
}

// codePair sets the levels of a pair on the rows that are loaded. Its parts have theirs.
func (e *Encoder) codePair(c int, v *Values) error {
	category, own := &e.design.Categories[c], &e.coders[c]
	name := func(part int, row int) string {
		levels := e.coders[part].levels
		if levels == nil {
			levels = v.Dictionaries[e.source[e.design.Categories[part].Input]]
		}
		return levels.Levels[e.rows.Levels[part][row]]
	}
	first, second := category.Parts[0], category.Parts[1]
	own.numbers = slices.Grow(own.numbers[:0], v.N)[:v.N]
	for r := range own.numbers {
		key := float64(int64(e.rows.Levels[first][r])<<26 | int64(e.rows.Levels[second][r]))
		id, found := own.ids[key]
		if !found {
			if len(own.ids) == MaxLevels && !own.settled {
				return read.Fault(v.Place(r), category.Name, errTooManyLevels(MaxLevels))
			}
			id = own.addPair(name(first, r) + ":" + escapeColons.Replace(name(second, r)))
			own.ids[key] = id
		}
		own.numbers[r] = id
	}
	e.rows.Levels[c] = own.numbers
	return nil
}

func (c *coder) addPair(level string) int32 {
	if !c.settled {
		return c.levels.Add(level)
	}
	id, found := c.levels.Find(level)
	if !found {
		id, _ = c.levels.Find(bind.NewLevel)
	}
	return id
}
