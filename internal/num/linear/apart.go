package linear

import (
	"slices"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// apartSums adds products with a part's windows apart for each of their starts, and only then joins them.
// Sums that overlapped in part would each wait for the last to reach the cache.
type apartSums struct {
	part     bandPart
	extended bool
	places   []int32 // by row: where its start's sums are
	sums     dd.Vector
	starts   []int32   // 0, 1, 2, …
	ones     []float64 // as many
}

// reset readies it for a part of a block.
func (a *apartSums) reset(part bandPart, extended bool) {
	a.part, a.extended = part, extended
	a.places = slices.Grow(a.places[:0], len(part.Starts))[:len(part.Starts)]
	for _, r := range part.rows {
		a.places[r] = part.Starts[r] * kernel.WindowWidth
	}
	if len(a.starts) > part.Last {
		return
	}
	for len(a.starts) <= part.Last {
		a.starts, a.ones = append(a.starts, int32(len(a.starts))), append(a.ones, 1)
	}
	size := len(a.starts) * kernel.WindowWidth * kernel.WindowWidth
	a.sums = dd.Vector{Hi: kernel.Aligned[float64](size), Lo: kernel.Aligned[float64](size)}
}

// add is addWindows with the part on the right. On the left are values that start where it does or, with a stride of 0, one column.
func (a *apartSums) add(dst dd.Vector, stride int, left kernel.Windows, lo []float64) {
	starts := a.starts[:a.part.Last+1]
	length := len(starts) * kernel.WindowWidth
	sums := a.sums.Slice(0, left.Width*length)
	sums.Clear()
	left.Starts, left.Last = atStart, 0
	right := kernel.Windows{Starts: a.places, Last: length - kernel.WindowWidth, Values: a.part.Values, Width: kernel.WindowWidth}
	addWindows(sums, length, left, lo, right, a.part.rows, a.extended)
	ones := kernel.Windows{Starts: starts, Last: a.part.Last, Values: a.ones, Width: 1}
	for i := range left.Width {
		to := dst.Slice(i*stride, dst.Len())
		own := kernel.Windows{Starts: starts, Last: a.part.Last, Values: sums.Hi[i*length:], Width: kernel.WindowWidth}
		kernel.AddWindowProductsDD(to, stride, ones, own, starts)
		own.Values = sums.Lo[i*length:]
		kernel.AddWindowProducts(to.Lo, stride, ones, own, starts)
	}
}
