package design

import "math"

// Frame moves an argument x to (x − Centre)·2^Exponent, near 0 and of a size
// near 1. The scaling is exact, and keeps squares clear of overflow.
type Frame struct {
	Centre   float64 `json:"centre"`
	Exponent int     `json:"exponent"`
}

// Scale returns 2^Exponent, from its bits, which is quicker than math.Ldexp.
func (f Frame) Scale() float64 { return math.Float64frombits(uint64(1023+f.Exponent) << 52) }

// Shift returns the centre, scaled.
func (f Frame) Shift() float64 { return f.Centre * f.Scale() }

// Restore is the inverse of the frame.
func (f Frame) Restore(z float64) float64 { return z/f.Scale() + f.Centre }

// frameOf centres on a rough median of a sample. That is one of the values,
// so whole numbers stay whole and a constant becomes exactly 0.
func frameOf(sample []float64, extent Extent) Frame {
	lower, centre, upper := quartiles(sample)
	if quarterIQR := upper/4 - lower/4; math.Abs(centre) < quarterIQR {
		centre = 0 // it is as central, and subtracting it rounds nothing
	}
	// Halving first keeps the differences from overflowing.
	reach := max(extent.High/2-centre/2, centre/2-extent.Low/2)
	if reach == 0 {
		reach = math.Abs(centre)
	}
	return Frame{centre, exponentOf(reach)}
}

// exponentOf returns the power of two that brings a size near 1.
func exponentOf(size float64) int {
	_, exponent := math.Frexp(size)
	return min(max(-exponent, -MaxExponent), MaxExponent)
}

// BadlyScaled returns the label of an argument whose extent is so unlike its frame
// that its moments may have overflowed or underflowed, or "" if there is none.
func (d *Design) BadlyScaled(extents Extents) string {
	const room = 300 // powers of two, in any column
	for a, extent := range extents {
		x := &d.Arguments[a]
		low, high := extent.Low*x.Scale()-x.Shift(), extent.High*x.Scale()-x.Shift()
		reach := max(math.Abs(low), math.Abs(high))
		if extent.Low < extent.High && math.Abs(math.Log2(reach))*float64(x.degree) > room {
			return x.Label
		}
	}
	return ""
}

// Remote returns the label of an argument whose values all lie so far to one side
// of its centre that ten digits would not survive, or "" if there is none.
func (d *Design) Remote(extents Extents) string {
	// Each power costs some bits. The moments lose twice as many, of 104, and
	// predictions lose those of every power but the first, of 53.
	const forMoments, forPredictions = 35, 20
	for a, extent := range extents {
		x := &d.Arguments[a]
		reach := max(extent.High-x.Centre, x.Centre-extent.Low)
		ratio := reach / (extent.High/2 - extent.Low/2)
		bits := math.Log2((1 + math.Sqrt2) * ratio) // lost to each power
		degree := float64(x.degree)
		if extent.Low < extent.High && ratio > 3 && (degree*bits > forMoments || (degree-1)*bits > forPredictions) {
			return x.Label
		}
	}
	return ""
}

// OffCentre is Remote with less room, for frames that came from other rows: it allows the loss of three digits.
func (d *Design) OffCentre(extents Extents) string {
	for a, extent := range extents {
		x := &d.Arguments[a]
		apart := max(extent.Low-x.Centre, x.Centre-extent.High) / (extent.High - extent.Low)
		if math.Pow(max(apart, 0), float64(x.degree)) > 1000 {
			return x.Label
		}
	}
	return ""
}
