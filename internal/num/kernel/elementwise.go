package kernel

// Add sets dst = x + y, element by element.
func Add(dst, x, y []float64) {
	for i := inLanes(addSIMD, addAVX512, dst, x, y); i < len(x); i++ {
		dst[i] = x[i] + y[i]
	}
}

// Subtract sets dst = x − y, element by element.
func Subtract(dst, x, y []float64) {
	for i := inLanes(subtractSIMD, subtractAVX512, dst, x, y); i < len(x); i++ {
		dst[i] = x[i] - y[i]
	}
}

// Multiply sets dst = x·y, element by element. It calls its kernels by name, so that its arguments can stay on the stack.
func Multiply(dst, x, y []float64) {
	dst, y = dst[:len(x)], y[:len(x)]
	n := vectorised(len(x))
	switch {
	case n == 0:
	case active == avx512:
		multiplyAVX512(&dst[0], &x[0], &y[0], n)
	default:
		multiplySIMD(&dst[0], &x[0], &y[0], n)
	}
	for i := n; i < len(x); i++ {
		dst[i] = x[i] * y[i]
	}
}

// Divide sets dst = x/y, element by element.
func Divide(dst, x, y []float64) {
	for i := inLanes(divideSIMD, divideAVX512, dst, x, y); i < len(x); i++ {
		dst[i] = x[i] / y[i]
	}
}

// inLanes runs the processor's version of a kernel on the elements that fill whole vectors, and returns their number.
func inLanes(narrow, wide func(dst, x, y *float64, n int), dst, x, y []float64) int {
	dst, y = dst[:len(x)], y[:len(x)]
	n := vectorised(len(x))
	switch {
	case n == 0:
	case active == avx512:
		wide(&dst[0], &x[0], &y[0], n)
	default:
		narrow(&dst[0], &x[0], &y[0], n)
	}
	return n
}
