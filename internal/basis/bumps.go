package basis

import (
	"errors"
	"math"
)

// The state of these two is the width, and then the centres.
var (
	gaussian = local(1, func(u float64) float64 { return math.Exp(-u * u / 2) }, func(u, f float64) float64 { return -u * f })
	logistic = local(0.5, func(u float64) float64 { return 1 / (1 + math.Exp(-u)) }, func(_, f float64) float64 { return f * (1 - f) })
)

// local returns the family of shape((x − centre)/width), with centres spread
// evenly over the range of x. The default width is a share of their spacing.
func local(share float64, shape func(float64) float64, derivative func(u, value float64) float64) Family {
	return Family{
		Options: []string{"width"},
		slopes:  localSlopes(derivative),
		Learn: func(sample []float64, call Call) ([]float64, error) {
			low, high := sample[0], sample[len(sample)-1]
			if low == high {
				return nil, errors.New("it needs at least 2 distinct values, but there is 1; leave the term out")
			}
			spacing := (high - low) / float64(max(call.Count-1, 1))
			width, given := call.Options["width"]
			if !given {
				width = share * spacing
			}
			if call.Count == 1 {
				return []float64{width, low + spacing/2}, nil
			}
			state := []float64{width}
			for k := range call.Count {
				state = append(state, low+float64(k)*spacing)
			}
			return state, nil
		},
		Bind: func(state []float64, count int) (Func, bool) {
			if len(state) != count+1 || !(state[0] > 0) {
				return nil, false
			}
			width, centres := state[0], state[1:]
			return func(dst []float64, x float64) {
				for k, centre := range centres {
					dst[k] = shape((x - centre) / width)
				}
			}, true
		},
	}
}
