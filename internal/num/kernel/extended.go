package kernel

import "github.com/regress/regress/internal/num/dd"

// CentreDD sets dst = x·scale − shift. It is exact if scale is a power of two.
func CentreDD(dst dd.Vector, x []float64, scale, shift float64) {
	dst = dst.Slice(0, len(x))
	n := vectorised(len(x))
	switch {
	case n == 0:
	case active == avx512:
		centreDDAVX512(&dst.Hi[0], &dst.Lo[0], &x[0], n, scale, -shift)
	default:
		centreDDSIMD(&dst.Hi[0], &dst.Lo[0], &x[0], n, scale, -shift)
	}
	for i := n; i < len(x); i++ {
		dst.Set(i, dd.Sum(float64(x[i]*scale), -shift))
	}
}

// MultiplyDD sets dst = x·y, element by element.
func MultiplyDD(dst, x, y dd.Vector) {
	dst = dst.Slice(0, x.Len())
	x = x.Slice(0, x.Len())
	y = y.Slice(0, x.Len())
	n := vectorised(x.Len())
	switch {
	case n == 0:
	case active == avx512:
		multiplyDDAVX512(&dst.Hi[0], &dst.Lo[0], &x.Hi[0], &x.Lo[0], &y.Hi[0], &y.Lo[0], n)
	default:
		multiplyDDSIMD(&dst.Hi[0], &dst.Lo[0], &x.Hi[0], &x.Lo[0], &y.Hi[0], &y.Lo[0], n)
	}
	for i := n; i < x.Len(); i++ {
		dst.Set(i, x.At(i).Mul(y.At(i)))
	}
}

// AddScaledDD adds a·x to dst.
func AddScaledDD(dst, x dd.Vector, a dd.Float) {
	// Short calls are common, and a Vector is too large for the compiler to keep in registers.
	xHi := x.Hi
	hi := dst.Hi[:len(xHi)]
	lo := dst.Lo[:len(xHi)]
	xLo := x.Lo[:len(xHi)]
	n := vectorised(len(xHi))
	switch {
	case n == 0:
	case active == avx512:
		addScaledDDAVX512(&hi[0], &lo[0], &xHi[0], &xLo[0], n, a.Hi, a.Lo)
	default:
		addScaledDDSIMD(&hi[0], &lo[0], &xHi[0], &xLo[0], n, a.Hi, a.Lo)
	}
	for i := n; i < len(xHi); i++ {
		sum := dd.Float{Hi: hi[i], Lo: lo[i]}.Add(dd.Float{Hi: xHi[i], Lo: xLo[i]}.Mul(a))
		hi[i], lo[i] = sum.Hi, sum.Lo
	}
}
