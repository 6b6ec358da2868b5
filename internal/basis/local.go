package basis

import (
	"math"
	"math/bits"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// Local is a spline of which few columns are not 0 at any x: those of one window and, in some pieces, some
// of the last four as well. That spill comes of a cycle's wrapping round, and of R's way to straighten the ends.
type Local struct {
	spline *Spline
	// breaks holds the knots, and then infinities up to one short of a power of two.
	breaks []float64
	last   int // where the last four columns start

	// These are by piece. The spill is nil if no piece has any.
	origins       []float64
	starts        []int32
	spills        []int32 // 1 or 0
	window, spill []kernel.Cubics
}

// Local returns nil unless the spline is so.
func (s *Spline) Local() *Local {
	l := &Local{spline: s, last: len(s.Pieces[0]) - kernel.WindowWidth}
	if l.last < 0 {
		return nil
	}
	l.breaks = slices.Repeat([]float64{math.Inf(1)}, 1<<bits.Len(uint(len(s.Knots)))-1)
	copy(l.breaks, s.Knots)
	inUse := func(c Cubic) bool { return c != Cubic{} }
	l.spills = make([]int32, len(s.Pieces))
	for i, columns := range s.Pieces {
		start := min(max(slices.IndexFunc(columns, inUse), 0), l.last)
		rest := slices.Clone(columns)
		clear(rest[start:][:kernel.WindowWidth])
		if slices.ContainsFunc(rest[:l.last], inUse) {
			return nil
		}
		if slices.ContainsFunc(rest, inUse) {
			l.spills[i] = 1
		}
		l.origins, l.starts = append(l.origins, s.Origin(i)), append(l.starts, int32(start))
		l.window, l.spill = append(l.window, byPower(columns[start:])), append(l.spill, byPower(rest[l.last:]))
	}
	if !slices.Contains(l.spills, 1) {
		l.spill = nil
	}
	return l
}

// byPower returns the first four cubics as a kernel takes them.
func byPower(columns []Cubic) (window kernel.Cubics) {
	for j, c := range columns[:kernel.WindowWidth] {
		for power, coefficient := range c {
			window[power][j] = coefficient
		}
	}
	return window
}

// Windows is a Local at some values of x.
type Windows struct {
	kernel.Windows
	// Spill holds, by row, what the window lacks of the last four columns. That is 0 but for the Spilled rows.
	Spill   []float64
	Spilled []int32

	u []float64
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Eval sets dst to the columns at each x, with the same bits as the spline's own.
// It reports whether every x is near enough to the knots that no column can be vast.
func (l *Local) Eval(dst *Windows, x []float64) (near bool) {
	n := len(x)
	dst.Last, dst.Width = l.last, kernel.WindowWidth
	dst.Starts, dst.Values = resize(dst.Starts, n), resize(dst.Values, n*kernel.WindowWidth)
	dst.u = resize(dst.u, n)
	u, pieces := dst.u, dst.Starts
	if period := l.spline.Period; period > 0 {
		for r := range x {
			u[r] = phase(x[r], period)
		}
	} else {
		clear(u)
		kernel.AddScaled(u, x, 1) // which makes −0 positive
	}
	l.locate(pieces, u)
	origins, span := l.origins, l.spline.Span
	for r, piece := range pieces {
		u[r] = (u[r] - origins[piece]) / span
	}
	kernel.EvaluateCubics(dst.Values, u, pieces, l.window)
	dst.Spilled = dst.Spilled[:0]
	if l.spill != nil {
		l.evalSpill(dst, u, pieces)
	}
	for r, piece := range pieces {
		pieces[r] = l.starts[piece]
	}
	low, high, finite := kernel.Range(u)
	return finite && max(-low, high) < 1e15
}

func (l *Local) evalSpill(dst *Windows, u []float64, pieces []int32) {
	dst.Spill = resize(dst.Spill, len(dst.Values))
	kernel.EvaluateCubics(dst.Spill, u, pieces, l.spill)
	spilled, count := resize(dst.Spilled, len(u)), int32(0)
	for r, piece := range pieces {
		spilled[count] = int32(r)
		count += l.spills[piece]
	}
	dst.Spilled = spilled[:count]
}

// locate counts the knots at or below each x. It bisects for all the rows
// in step, so that none waits for another, and has no branch to mispredict.
func (l *Local) locate(pieces []int32, x []float64) {
	clear(pieces)
	x = x[:len(pieces)]
	for step := int32(len(l.breaks)+1) / 2; step > 0; step /= 2 {
		breaks := l.breaks[step-1:]
		for r, piece := range pieces {
			below := int32(int64(math.Float64bits(x[r]-breaks[piece])) >> 63)
			pieces[r] = piece + step&^below
		}
	}
}
