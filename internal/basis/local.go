package basis

import (
	"math"
	"math/bits"
	"slices"
)

// Window is four neighbouring columns at one x.
type Window = [4]float64

// Local is a spline of which few columns are not 0 at any x: those of one window and, in some pieces,
// some of the last four as well. That spill comes of a cycle's wrapping round, and of R's way to straighten the ends.
type Local struct {
	spline *Spline
	// breaks holds the knots, and then infinities up to one short of a power of two.
	breaks []float64
	pieces []localPiece
	// Spills is true if any piece does.
	Spills bool
}

type localPiece struct {
	origin        float64
	start         int32 // the window's first column
	spills        bool
	window, spill [4]Cubic
}

// Local returns nil unless the spline is so.
func (s *Spline) Local() *Local {
	last := len(s.Pieces[0]) - len(Window{}) // where the last four start
	if last < 0 {
		return nil
	}
	l := &Local{spline: s, breaks: slices.Repeat([]float64{math.Inf(1)}, 1<<bits.Len(uint(len(s.Knots)))-1)}
	copy(l.breaks, s.Knots)
	inUse := func(c Cubic) bool { return c != Cubic{} }
	for i, columns := range s.Pieces {
		start := min(max(slices.IndexFunc(columns, inUse), 0), last)
		p := localPiece{origin: s.Origin(i), start: int32(start), window: [4]Cubic(columns[start:])}
		rest := slices.Clone(columns)
		clear(rest[start:][:4])
		if slices.ContainsFunc(rest[:last], inUse) {
			return nil
		}
		p.spill, p.spills = [4]Cubic(rest[last:]), slices.ContainsFunc(rest[last:], inUse)
		l.Spills = l.Spills || p.spills
		l.pieces = append(l.pieces, p)
	}
	return l
}

// Windows is a Local at some values of x.
type Windows struct {
	// Starts and Values are by row.
	Starts []int32
	Values []Window
	// Spill holds what the window lacks of the last four columns, for the Spilled rows, and zeros for the others.
	Spill   []Window
	Spilled []int32
	// Farthest is the greatest distance of an x from the origin of its piece, in spans.
	Farthest float64
}

// Eval sets dst to the columns at each x. They have the same bits as the spline's own.
func (l *Local) Eval(dst *Windows, x []float64) {
	n := len(x)
	dst.Starts, dst.Values = slices.Grow(dst.Starts[:0], n)[:n], slices.Grow(dst.Values[:0], n)[:n]
	dst.Spilled = dst.Spilled[:0]
	if l.Spills {
		dst.Spill = append(dst.Spill[:0], make([]Window, n)...)
	}
	if period := l.spline.Period; period > 0 {
		for r := range x {
			dst.Values[r][0] = phase(x[r], period)
		}
	} else {
		for r := range x {
			dst.Values[r][0] = x[r] + 0 // which makes −0 positive
		}
	}
	starts, values := dst.Starts, dst.Values
	l.locate(starts, values)
	span, farthest := l.spline.Span, 0.0
	for r, piece := range starts {
		p, v := &l.pieces[piece], &values[r]
		u := (v[0] - p.origin) / span
		starts[r] = p.start
		v[0], v[1] = p.window[0].at(u), p.window[1].at(u)
		v[2], v[3] = p.window[2].at(u), p.window[3].at(u)
		if p.spills {
			dst.Spill[r] = Window{p.spill[0].at(u), p.spill[1].at(u), p.spill[2].at(u), p.spill[3].at(u)}
			dst.Spilled = append(dst.Spilled, int32(r))
		}
		if size := math.Abs(u); !(size <= farthest) {
			farthest = max(farthest, size)
		}
	}
	dst.Farthest = farthest
}

// locate counts the knots at or below the first value of each window. It bisects for
// all the rows in step, so that none waits for another, and has no branch to mispredict.
func (l *Local) locate(pieces []int32, at []Window) {
	clear(pieces)
	at = at[:len(pieces)]
	for step := int32(len(l.breaks)+1) / 2; step > 0; step /= 2 {
		breaks := l.breaks[step-1:]
		for r, piece := range pieces {
			below := int32(int64(math.Float64bits(at[r][0]-breaks[piece])) >> 63)
			pieces[r] = piece + step&^below
		}
	}
}
