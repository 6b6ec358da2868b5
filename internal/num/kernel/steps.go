package kernel

import (
	"math"
	"unsafe"
)

// singlesVectorised is vectorised for kernels that are generic in precision.
func singlesVectorised[T Float](n int) int {
	if !isSingle[T]() || active == plainGo {
		return 0
	}
	return n &^ (singleLanes - 1)
}

// AdamFactors are the scalars of one Adam step.
type AdamFactors[T Float] struct{ Keep1, Gain1, Keep2, Gain2, Rate, Epsilon T }

// Adam takes a step in one pass:
//
//	mean = Keep1·mean + Gain1·g
//	square = Keep2·square + Gain2·g²
//	w −= Rate·mean/(√square + Epsilon)
func Adam[T Float](w, mean, square, g []T, f *AdamFactors[T]) {
	mean = mean[:len(w)]
	square = square[:len(w)]
	g = g[:len(w)]
	n := singlesVectorised[T](len(w))
	if n > 0 {
		step := adamSIMD
		if active == avx512 {
			step = adamAVX512
		}
		step(single(w), single(mean), single(square), single(g), n,
			float32(f.Keep1), float32(f.Gain1), float32(f.Keep2), float32(f.Gain2), float32(f.Rate), float32(f.Epsilon))
	}
	for i := n; i < len(w); i++ {
		mean[i] = f.Keep1*mean[i] + f.Gain1*g[i]
		square[i] = f.Keep2*square[i] + f.Gain2*g[i]*g[i]
		w[i] -= f.Rate * mean[i] / (T(math.Sqrt(float64(square[i]))) + f.Epsilon)
	}
}

// Blend sets dst = keep·dst + gain·x.
func Blend[T Float](dst, x []T, keep, gain T) {
	dst = dst[:len(x)]
	n := singlesVectorised[T](len(x))
	switch {
	case n == 0:
	case active == avx512:
		blendAVX512(single(dst), single(x), n, float32(keep), float32(gain))
	default:
		blendSIMD(single(dst), single(x), n, float32(keep), float32(gain))
	}
	for i := n; i < len(x); i++ {
		dst[i] = keep*dst[i] + gain*x[i]
	}
}

// AddWeighted adds a·weight·x to dst, element by element.
func AddWeighted[T Float](dst, x, weight []T, a T) {
	dst, weight = dst[:len(x)], weight[:len(x)]
	n := singlesVectorised[T](len(x))
	switch {
	case n == 0:
	case active == avx512:
		addWeightedAVX512(single(dst), single(x), single(weight), n, float32(a))
	default:
		addWeightedSIMD(single(dst), single(x), single(weight), n, float32(a))
	}
	for i := n; i < len(x); i++ {
		dst[i] += a * weight[i] * x[i]
	}
}

// Publish copies src for another core to read. It writes around the caches: an
// ordinary store would first have to win each line back from its last reader,
// which takes five times as long if the two cores share no cache. The copy is
// visible after the next atomic write, which also orders such stores.
func Publish[T Float](dst, src []T) {
	dst = dst[:len(src)]
	n := singlesVectorised[T](len(src))
	if n == 0 || uintptr(unsafe.Pointer(&dst[0]))%cacheLine != 0 {
		n = 0
	} else {
		publishSIMD(single(dst), single(src), n)
	}
	copy(dst[n:], src[n:])
}

// tailMasks, read from Lanes − k, selects the first k lanes.
var tailMasks = [2 * Lanes]int64{-1, -1, -1, -1, -1, -1, -1, -1}

// RowSteps takes one step of gradient descent for each row, in order:
//
//	residual = y − intercept − w·x
//	w += rate·weight·residual·x
//	intercept += interceptRate·weight·residual
//
// It returns Σ weight·residual². w needs Lanes zeros of spare capacity.
func RowSteps(w []float64, intercept *float64, rows Records[float64], rate, interceptRate float64) (sse float64) {
	w = w[: rows.Columns : rows.Columns+Lanes]
	if n := len(w); rows.Len() > 0 && active != plainGo && n >= simdLanes {
		steps, lanes := rowStepsSIMD, simdLanes
		if active == avx512 && n >= Lanes {
			steps, lanes = rowStepsAVX512, Lanes
		}
		rows.check()
		tail := n % lanes
		return steps(&w[0], n-tail, &tailMasks[Lanes-tail], &rows.Data[0], &rows.Order[0], rows.Len(), rows.Width(),
			intercept, rate, interceptRate)
	}
	for i := range rows.Len() {
		x, y, weight := rows.Row(i)
		residual := y - *intercept
		for j := range w {
			residual -= w[j] * x[j]
		}
		weighted := weight * residual
		sse += weighted * residual
		*intercept += interceptRate * weighted
		for j := range w {
			w[j] += rate * weighted * x[j]
		}
	}
	return sse
}
