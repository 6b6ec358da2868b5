package within

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
)

// numbering gives rows their levels in each absorbed effect. An effect of one category has that one's
// levels. An effect of several, such as firm:year, has a level for each cell that some row is in.
type numbering struct {
	layout *design.Layout
	// cells holds, for an effect of several categories, the keys of its cells, in order.
	cells [][]int64
	ids   []map[int64]int32
}

func newNumbering(l *design.Layout, cells [][]int64) *numbering {
	n := &numbering{layout: l, cells: cells, ids: make([]map[int64]int32, len(cells))}
	for k, keys := range cells {
		n.ids[k] = make(map[int64]int32, len(keys))
		for id, key := range keys {
			n.ids[k][key] = int32(id)
		}
	}
	return n
}

// findCells makes a pass for the cells that some folds have, if any effect needs that.
func findCells(ctx context.Context, data *rows.Data, train fold.Set) (*numbering, error) {
	l := data.Layout
	found := map[int]map[int64]bool{} // by effect
	for k, effect := range l.Absorbed {
		if possibleCells(l, effect) > 1<<53 {
			return nil, data.PastLimit("the levels of %s make too many combinations; join its columns into one", effect.Name)
		}
		if effect.Crossed() {
			found[k] = map[int64]bool{}
		}
	}
	cells := make([][]int64, len(l.Absorbed))
	if len(found) == 0 {
		return newNumbering(l, cells), nil
	}
	err := eachInOrder(ctx, data, train, func(b rows.Block) error {
		for k, keys := range found {
			for r := range b.N {
				keys[key(l, l.Absorbed[k], b.Levels, r)] = true
			}
			if len(keys) > design.MaxAbsorbedLevels {
				return data.PastLimit("%s has more than the limit of %d levels; leave it out", l.Absorbed[k].Name, design.MaxAbsorbedLevels)
			}
		}
		return nil
	})
	for k, keys := range found {
		cells[k] = slices.Sorted(maps.Keys(keys))
	}
	return newNumbering(l, cells), err
}

// eachInOrder makes a pass on one thread.
func eachInOrder(ctx context.Context, data *rows.Data, train fold.Set, take func(rows.Block) error) error {
	return data.EachBlock(ctx, rows.Pass{Folds: train, Serial: true}, design.Fitting, func() rows.BlockWorker {
		return rows.BlockWorker{Take: take}
	})
}

func possibleCells(l *design.Layout, effect design.Absorbed) float64 {
	count := 1.0
	for _, c := range effect.Categories {
		count = min(count*float64(len(l.Levels[c].Levels)), math.MaxInt64)
	}
	return count
}

// key numbers a row's cell among all that are possible. The last category varies fastest.
func key(l *design.Layout, effect design.Absorbed, levels [][]int32, row int) (key int64) {
	for _, c := range effect.Categories {
		key = key*int64(len(l.Levels[c].Levels)) + int64(levels[c][row])
	}
	return key
}

// size returns the number of an effect's levels.
func (n *numbering) size(k int) int {
	if effect := n.layout.Absorbed[k]; !effect.Crossed() {
		return len(n.layout.Levels[effect.Categories[0]].Levels)
	}
	return len(n.cells[k])
}

// level returns a row's level in an effect, or −1 for a cell that is not known. The levels are by category.
func (n *numbering) level(k int, levels [][]int32, row int) int32 {
	effect := n.layout.Absorbed[k]
	if !effect.Crossed() {
		return levels[effect.Categories[0]][row]
	}
	if id, found := n.ids[k][key(n.layout, effect, levels, row)]; found {
		return id
	}
	return -1
}

// fill sets the levels of a block's rows, by effect. It reuses the memory that it gave before.
func (n *numbering) fill(dst [][]int32, block *design.Rows) {
	for k, effect := range n.layout.Absorbed {
		if !effect.Crossed() {
			dst[k] = block.Levels[effect.Categories[0]][:block.N]
			continue
		}
		dst[k] = dst[k][:0]
		for r := range block.N {
			dst[k] = append(dst[k], n.level(k, block.Levels, r))
		}
	}
}

// keyOf returns the key of an effect's level.
func (n *numbering) keyOf(k, level int) int64 {
	if n.layout.Absorbed[k].Crossed() {
		return n.cells[k][level]
	}
	return int64(level)
}

// name returns the levels that a key stands for, as in "acme:2020".
func (n *numbering) name(k int, key int64) string {
	categories := n.layout.Absorbed[k].Categories
	parts := make([]string, len(categories))
	for i, c := range slices.Backward(categories) {
		levels := n.layout.Levels[c].Levels
		parts[i] = levels[key%int64(len(levels))]
		key /= int64(len(levels))
	}
	return strings.Join(parts, ":")
}
