package linear

import (
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
)

// counter adds unweighted rows to the crossing of two small categories. A table
// of k categories has k²/2 such crossings, and their sums are mere counts.
type counter struct {
	sizes  []int // by category: more than any level in the block
	counts []int32
	levels [][]int32 // by category, of the pairs that occur
	cells  []int32
}

// reset readies the counter for a block.
func (k *counter) reset(rows *design.Rows) {
	k.sizes = k.sizes[:0]
	for _, levels := range rows.Levels {
		k.sizes = append(k.sizes, int(slices.Max(levels[:rows.N]))+1)
	}
	k.levels = slices.Grow(k.levels[:0], len(k.sizes))[:len(k.sizes)]
}

// count adds the block to the crossing, if it is of that kind.
func (k *counter) count(c *crossing, rows *design.Rows) (done bool) {
	if !c.ofOnes || len(c.categories) != 2 {
		return false
	}
	a, b := c.categories[0], c.categories[1]
	width := k.sizes[b]
	if k.sizes[a]*width > rows.N/2 { // with so many pairs, counting saves nothing
		return false
	}
	k.counts = append(k.counts[:0], make([]int32, k.sizes[a]*width)...)
	counts := k.counts
	second := rows.Levels[b][:rows.N]
	for r, first := range rows.Levels[a][:len(second)] {
		counts[int(first)*width+int(second[r])]++
	}
	// Keep only the pairs that occur. The counts are compacted in place.
	k.counts = counts[:0]
	k.levels[a] = k.levels[a][:0]
	k.levels[b] = k.levels[b][:0]
	for first := range k.sizes[a] {
		for second, count := range counts[first*width:][:width] {
			if count > 0 {
				k.counts = append(k.counts, count)
				k.levels[a] = append(k.levels[a], int32(first))
				k.levels[b] = append(k.levels[b], int32(second))
			}
		}
	}
	k.cells = c.locate(k.levels, len(k.counts), k.cells)
	for i, cell := range k.cells {
		c.sums.Add(int(cell)*c.stride, dd.Of(float64(k.counts[i])))
	}
	return true
}
