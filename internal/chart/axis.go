package chart

import (
	"math"
	"slices"
)

// Scale says how an axis is spaced and marked.
type Scale int

// The scales.
const (
	Linear Scale = iota
	Whole        // with ticks at whole numbers only
	Log          // on which a 0 along x stands apart, and any other value that is not positive has no place
	Time         // in days since 1970-01-01 UTC
)

// Axis describes one direction of a panel.
type Axis struct {
	Label string
	Scale Scale
	// Names, if set, stand at 0, 1, 2 and so on: from the left, or from the top.
	Names []string
	// Cover holds values that the axis reaches, besides those of its marks. Panels with the same cover line up.
	Cover []float64
	// Fixed has the axis reach its cover and no further.
	Fixed    bool
	Reversed bool
}

// span is an axis with its ends settled. They are logarithms on a log scale.
type span struct {
	Axis
	low, high float64
	// apart says that 0 has a place before a break in a log axis.
	apart bool
}

// The places of 0, of the break, and of the start of the scale, as shares of an axis on which 0 stands apart.
const zeroShare, breakShare, scaleShare = 0.04, 0.1, 0.12

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func (a *Axis) transform(x float64) float64 {
	if a.Scale == Log {
		return math.Log10(max(x, 0))
	}
	return x
}

// share returns how far along the axis a value lies, from 0 to 1.
func (s *span) share(x float64) float64 {
	// Halving first keeps the differences from overflowing.
	share := (s.transform(x)/2 - s.low/2) / (s.high/2 - s.low/2)
	if s.apart && x == 0 {
		share = zeroShare
	} else if s.apart {
		share = scaleShare + (1-scaleShare)*share
	}
	if s.Reversed {
		return 1 - share
	}
	return share
}

// ZeroStandsApart reports whether the x axis is logarithmic, and has a place for 0 before a break.
func (p *Panel) ZeroStandsApart() bool {
	hasZero := func(m Mark) bool {
		return m.Shape != Rule && m.Shape != Spans && !m.Straight && slices.Contains(m.X, 0)
	}
	return p.X.Scale == Log && p.Field == nil && (slices.Contains(p.X.Cover, 0) || slices.ContainsFunc(p.Marks, hasZero))
}

// spans settles a panel's axes.
func (p *Panel) spans() (x, y span) {
	var xs, ys, loose []float64
	for _, m := range p.Marks {
		xs = append(xs, m.X...)
		switch {
		case m.Shape == Spans:
			xs = append(xs, m.To...)
			ys = append(ys, m.Y...)
		case m.Loose:
			loose = append(loose, m.Y...)
			loose = append(loose, m.To...)
		default:
			ys = append(ys, m.Y...)
			ys = append(ys, m.To...)
		}
	}
	x = p.X.settle(xs, nil)
	x.apart = p.ZeroStandsApart()
	y = p.Y.settle(ys, loose)
	if y.Names != nil {
		y.Reversed = true
	}
	if f := p.Field; f != nil {
		x.low = x.transform(f.X[0])
		x.high = x.transform(f.X[len(f.X)-1])
		y.low = y.transform(f.Y[0])
		y.high = y.transform(f.Y[len(f.Y)-1])
	}
	return x, y
}

// settle chooses the ends of an axis. It covers the firm values, and stretches only so far towards the loose ones.
func (a Axis) settle(firm, loose []float64) span {
	if a.Names != nil {
		return span{Axis: a, low: -0.6, high: float64(len(a.Names)) - 0.4}
	}
	if a.Fixed {
		firm, loose = nil, nil
	}
	firm = a.sorted(slices.Concat(firm, a.Cover))
	loose = a.sorted(loose)
	stretch := 0.4
	if len(firm) == 0 || firm[0] == firm[len(firm)-1] {
		// With no points to go by, the middle three quarters of the curves set the scale.
		n := len(loose)
		firm = append(firm, loose[n/8:n-n/8]...)
		stretch = 2
	}
	if len(firm) == 0 {
		return span{Axis: a, high: 1}
	}
	low, high := slices.Min(firm), slices.Max(firm)
	if len(loose) > 0 {
		room := stretch * (high - low)
		low = min(low, max(loose[0], low-room))
		high = max(high, min(loose[len(loose)-1], high+room))
	}
	margin := 0.04*high - 0.04*low
	if size := max(math.Abs(low), math.Abs(high)); size == 0 {
		margin = 1
	} else if margin <= 1e-14*size { // a constant, up to rounding
		margin = size / 10
	}
	return span{Axis: a, low: max(low-margin, -math.MaxFloat64), high: min(high+margin, math.MaxFloat64)}
}

// sorted returns the values that have a place on the axis, transformed. It consumes them.
func (a *Axis) sorted(values []float64) []float64 {
	for i, x := range values {
		values[i] = a.transform(x)
	}
	values = slices.DeleteFunc(values, func(x float64) bool { return !finite(x) })
	slices.Sort(values)
	return values
}
