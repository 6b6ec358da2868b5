package kernel

import "math"

// ExpEach sets dst = eˣ, element by element.
func ExpEach(dst, x []float64) {
	for i, v := range x {
		dst[i] = math.Exp(v)
	}
}

// LogEach sets dst = log x, element by element.
func LogEach(dst, x []float64) {
	for i, v := range x {
		dst[i] = math.Log(v)
	}
}
