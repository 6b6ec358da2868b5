package kernel

import "math"

// Range returns the least and the greatest of x, and whether all of x is
// finite. If it is not, the two ends mean nothing.
func Range(x []float64) (low, high float64, finite bool) {
	low, high = math.Inf(1), math.Inf(-1)
	var poison float64 // Σ 0·x, which NaN or infinity turns to NaN
	n := vectorised(len(x))
	switch {
	case n == 0:
	case active == avx512:
		low, high, poison = rangeAVX512(&x[0], n)
	default:
		low, high, poison = rangeSIMD(&x[0], n)
	}
	for _, v := range x[n:] {
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
		poison += 0 * v
	}
	return low, high, poison == 0
}

// Centre sets dst = x·scale − shift.
func Centre(dst, x []float64, scale, shift float64) {
	dst = dst[:len(x)]
	n := vectorised(len(x))
	switch {
	case n == 0:
	case active == avx512:
		centreAVX512(&dst[0], &x[0], n, scale, shift)
	default:
		centreSIMD(&dst[0], &x[0], n, scale, shift)
	}
	for i := n; i < len(x); i++ {
		dst[i] = float64(x[i]*scale) - shift
	}
}

// AddScaled adds a·x to dst. The product is rounded before it is added, so an
// element's result depends on neither its position nor the processor.
func AddScaled(dst, x []float64, a float64) {
	dst = dst[:len(x)]
	n := vectorised(len(x))
	switch {
	case n == 0:
	case active == avx512:
		addScaledAVX512(&dst[0], &x[0], n, a)
	default:
		addScaledSIMD(&dst[0], &x[0], n, a)
	}
	for i := n; i < len(x); i++ {
		dst[i] += float64(a * x[i])
	}
}

// Dot returns Σ x·y.
func Dot(x, y []float64) (sum float64) {
	y = y[:len(x)]
	n := vectorised(len(x))
	switch {
	case n == 0:
	case active == avx512:
		sum = dotAVX512(&x[0], &y[0], n)
	default:
		sum = dotSIMD(&x[0], &y[0], n)
	}
	for i := n; i < len(x); i++ {
		sum += x[i] * y[i]
	}
	return sum
}

// CentredDot returns Σ (x − centre)·y.
func CentredDot(x, centre, y []float64) (sum float64) {
	centre, y = centre[:len(x)], y[:len(x)]
	n := vectorised(len(x))
	switch {
	case n == 0:
	case active == avx512:
		sum = centredDotAVX512(&x[0], &centre[0], &y[0], n)
	default:
		sum = centredDotSIMD(&x[0], &centre[0], &y[0], n)
	}
	for i := n; i < len(x); i++ {
		sum += (x[i] - centre[i]) * y[i]
	}
	return sum
}

// Combine sets dst to the sum of a panel's first columns, each times its weight. It rounds as AddScaled does.
func Combine(dst []float64, b Panel, weights []float64) {
	const run = 32 // the rows that assembly keeps in registers
	n := 0
	if len(weights) > 0 {
		_ = b.Column(len(weights)-1, len(dst))
		n = vectorised(len(dst)) &^ (run - 1)
	}
	switch {
	case n == 0:
	case active == avx512:
		combineAVX512(&dst[0], n, &b.Data[0], b.Stride, &weights[0], len(weights))
	default:
		combineSIMD(&dst[0], n, &b.Data[0], b.Stride, &weights[0], len(weights))
	}
	clear(dst[n:])
	for j := 0; j < len(weights) && n < len(dst); j++ {
		AddScaled(dst[n:], b.Column(j, len(dst))[n:], weights[j])
	}
}
