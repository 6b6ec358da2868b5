package linear

import (
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// crossing holds the moments of one group's products with another's, for each
// cell, or combination of levels, that has occurred. So a category costs a few
// sums a row, however many levels it has.
type crossing struct {
	left, right    int   // groups
	categories     []int // of either
	ofOnes         bool  // both groups are only a column of ones, so a sum is a count
	height, stride int   // of a cell's sums: left products by right ones, padded

	cells  int
	levels [][]int32   // by category of the design, then by cell
	trie   [][][]int32 // by depth, node and level: the next node plus 1. The last nodes are the cells.
	sums   dd.Vector
	used   []bool     // by cell: false only if its sums are 0
	table  *cellTable // of any sums that are held back
}

func newCrossing(d *design.Design, left, right int) *crossing {
	categories := slices.Concat(d.Groups[left].Categories, d.Groups[right].Categories)
	slices.Sort(categories)
	c := &crossing{
		left:       left,
		right:      right,
		categories: slices.Compact(categories),
		ofOnes:     onlyOnes(d, left) && onlyOnes(d, right),
		height:     d.Groups[left].Width,
		stride:     kernel.RoundUp(d.Groups[right].Width, kernel.TileWidth),
		levels:     make([][]int32, len(d.Categories)),
	}
	c.trie = make([][][]int32, len(c.categories)+1)
	c.trie[0] = [][]int32{nil}
	return c
}

// onlyOnes reports whether a group is nothing but the indicators of some levels.
func onlyOnes(d *design.Design, group int) bool {
	g := d.Groups[group]
	return group > 0 && g.Width == 1 && d.Effects[g.Effects[0]].Powers == nil
}

// implied reports whether the crossing needs no sums of its own. Indicators are their own squares,
// so their products with themselves are those with the constant, which is the first group's first column.
func (c *crossing) implied() bool { return c.ofOnes && c.left == c.right }

// row returns the sums of one left product in a cell.
func (c *crossing) row(cell, i int) dd.Vector {
	at := (cell*c.height + i) * c.stride
	return c.sums.Slice(at, at+c.stride)
}

// cell returns all the sums of a cell.
func (c *crossing) cell(cell int) dd.Vector {
	return c.sums.Slice(cell*c.height*c.stride, (cell+1)*c.height*c.stride)
}

// prefetch asks for the sums of some cells, if all of them are too many to stay in the cache.
// These waits overlap, where those of the long additions in double-double would not.
func (c *crossing) prefetch(cells []int32) {
	const mostCached, mostEach = 1 << 15, 64
	if size := c.height * c.stride; c.sums.Len() > mostCached && size <= mostEach {
		kernel.PrefetchRows(c.sums.Hi, size, cells)
		kernel.PrefetchRows(c.sums.Lo, size, cells)
	}
}

// locate returns the cell of each of n rows, whose levels are by category. It adds any new cells.
func (c *crossing) locate(levels [][]int32, n int, reuse []int32) []int32 {
	nodes := slices.Grow(reuse[:0], n)[:n]
	if len(c.categories) == 1 && c.locateKnown(nodes, levels[c.categories[0]]) {
		return nodes
	}
	clear(nodes)
	for depth, category := range c.categories {
		branches := c.trie[depth]
		for r, level := range levels[category][:n] {
			next := branches[nodes[r]]
			if int(level) >= len(next) {
				next = append(next, make([]int32, int(level)+1-len(next))...)
				branches[nodes[r]] = next
			}
			if next[level] == 0 {
				c.trie[depth+1] = append(c.trie[depth+1], nil)
				next[level] = int32(len(c.trie[depth+1]))
				if depth == len(c.categories)-1 {
					c.addCell(levels, r)
				}
			}
			nodes[r] = next[level] - 1
		}
	}
	for _, cell := range nodes {
		c.used[cell] = true
	}
	return nodes
}

// locateKnown is locate for one category. It gives up at a level that has no cell yet.
func (c *crossing) locateKnown(cells, levels []int32) (known bool) {
	next, used := c.trie[0][0], c.used
	for r, level := range levels[:len(cells)] {
		if int(level) >= len(next) || next[level] == 0 {
			return false
		}
		cell := next[level] - 1
		cells[r], used[cell] = cell, true
	}
	return true
}

func (c *crossing) addCell(levels [][]int32, row int) {
	for _, category := range c.categories {
		c.levels[category] = append(c.levels[category], levels[category][row])
	}
	c.cells++
	c.used = append(c.used, true)
	c.sums = c.sums.Grow(c.height * c.stride)
}

// renumber returns the levels of the cells, from first on, under new numbers, given by category and old number.
func (c *crossing) renumber(first int, number func(category int, old int32) int32) [][]int32 {
	levels := make([][]int32, len(c.levels))
	for _, category := range c.categories {
		levels[category] = make([]int32, c.cells-first)
		for cell, old := range c.levels[category][first:] {
			levels[category][cell] = number(category, old)
		}
	}
	return levels
}

// levelsIn returns the cells' levels in the numbering of other dictionaries, which must know them all.
func (c *crossing) levelsIn(own, others []*design.Dictionary) [][]int32 {
	return c.renumber(0, func(category int, old int32) int32 {
		id, _ := others[category].Find(own[category].Levels[old])
		return id
	})
}

// add adds the sums of another crossing's cell to those of one of its own.
func (c *crossing) add(cell int, other *crossing, from int) {
	size := c.height * c.stride
	c.used[cell] = true
	if size > 2*kernel.Lanes {
		kernel.AddScaledDD(c.cell(cell), other.cell(from), dd.Of(1))
		return
	}
	// A call would cost more than these few sums, and keep their cache misses from overlapping.
	hi := c.sums.Hi[cell*size:][:size]
	lo := c.sums.Lo[cell*size:][:size]
	otherLo := other.sums.Lo[from*size:][:size]
	for i, otherHi := range other.sums.Hi[from*size:][:size] {
		sum := dd.Float{Hi: hi[i], Lo: lo[i]}.Add(dd.Float{Hi: otherHi, Lo: otherLo[i]})
		hi[i], lo[i] = sum.Hi, sum.Lo
	}
}
