package kernel

import "math"

// Curve is a function that Activate applies.
type Curve int

// The curves.
const (
	Identity Curve = iota
	ReLU           // max(0, x)
	Sigmoid        // 1/(1 + e⁻ˣ)
	Tanh
	SiLU // x/(1 + e⁻ˣ)
	Exp
)

// Activate replaces each element of x by the curve's value there, and stores
// the curve's derivative in slopes, which is laid out as x.
func Activate[T Float](curve Curve, x Grid[T], slopes []T, rows, columns int) {
	x.check(rows, columns)
	Grid[T]{slopes, x.Stride}.check(rows, columns)
	if curve != Identity && inVectors[T](columns) {
		apply := curveKernels[curve].simd
		if active == avx512 {
			apply = curveKernels[curve].avx512
		}
		apply(single(x.Data), single(slopes), rows, columns, x.Stride)
		return
	}
	for i := range rows {
		row := x.Row(i, columns)
		for j, v := range row {
			value, slope := curve.at(float64(v))
			row[j], slopes[i*x.Stride+j] = T(value), T(slope)
		}
	}
}

var curveKernels = [...]struct {
	simd, avx512 func(x, slopes *float32, rows, n, stride int)
}{
	ReLU:    {reluSIMD, reluAVX512},
	Sigmoid: {sigmoidSIMD, sigmoidAVX512},
	Tanh:    {tanhSIMD, tanhAVX512},
	SiLU:    {siluSIMD, siluAVX512},
	Exp:     {expSIMD, expAVX512},
}

func (c Curve) at(x float64) (value, slope float64) {
	switch c {
	case ReLU:
		if x <= 0 {
			return 0, 0
		}
	case Sigmoid:
		s := 1 / (1 + math.Exp(-x))
		return s, s * (1 - s)
	case Tanh:
		t := math.Tanh(x)
		return t, 1 - t*t
	case SiLU:
		s, ds := Sigmoid.at(x)
		return x * s, s + x*ds
	case Exp:
		e := math.Exp(x)
		return e, e
	}
	return x, 1
}
