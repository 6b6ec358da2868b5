package basis

import "math"

// Derivative returns the derivatives of the columns that a state was bound to. Reach is roughly the
// spread of x. The result is for one thread. A family that has no formula for them is differenced.
func (f *Family) Derivative(state []float64, values Func, columns int, reach float64) Func {
	if f.slopes != nil {
		return f.slopes(state, values)
	}
	below := make([]float64, columns)
	return func(dst []float64, x float64) {
		low, high := x-0x1p-20*reach, x+0x1p-20*reach
		values(below, low)
		values(dst, high)
		for k := range dst {
			dst[k] = (dst[k] - below[k]) / (high - low)
		}
	}
}

// Derivative returns the spline of the derivatives.
func (s *Spline) Derivative() *Spline {
	own := *s
	own.Pieces = make([][]Cubic, len(s.Pieces))
	for i, piece := range s.Pieces {
		for _, c := range piece {
			own.Pieces[i] = append(own.Pieces[i], Cubic{c[1] / s.Span, 2 * c[2] / s.Span, 3 * c[3] / s.Span})
		}
	}
	return &own
}

// localSlopes takes the derivative of a shape from u and the shape's value there.
func localSlopes(derivative func(u, value float64) float64) func([]float64, Func) Func {
	return func(state []float64, values Func) Func {
		width, centres := state[0], state[1:]
		return func(dst []float64, x float64) {
			values(dst, x)
			for k, centre := range centres {
				dst[k] = derivative((x-centre)/width, dst[k]) / width
			}
		}
	}
}

// fourierSlopes turns each sine and cosine by a quarter.
func fourierSlopes(state []float64, values Func) Func {
	return func(dst []float64, x float64) {
		values(dst, x)
		for k := range len(dst) / 2 {
			speed := 2 * math.Pi * float64(k+1) / state[0]
			dst[2*k], dst[2*k+1] = speed*dst[2*k+1], -speed*dst[2*k]
		}
	}
}
