package basis

import (
	"errors"
	"math"
	"strconv"
)

// Year is the period of the seasons, in days.
const Year = 365.25

// fourier is sin and cos of 2πk·x/period, for k from 1 to the count. Its state is the period.
var fourier = Family{
	Options:   []string{"period"},
	Stateless: true,
	slopes:    fourierSlopes,
	Labels: func(count int) (labels []string) {
		for k := 1; k <= count; k++ {
			labels = append(labels, "sin"+strconv.Itoa(k), "cos"+strconv.Itoa(k))
		}
		return labels
	},
	Learn: func(_ []float64, call Call) ([]float64, error) {
		switch period, given := call.Options["period"]; {
		case given:
			return []float64{period}, nil
		case call.Time:
			return []float64{Year}, nil
		}
		return nil, errors.New("it needs the length of a cycle, as in fourier(t, 3, period=12)")
	},
	Bind: func(state []float64, count int) (Func, bool) {
		if len(state) != 1 || !(state[0] > 0) {
			return nil, false
		}
		period := state[0]
		return func(dst []float64, x float64) {
			within := phase(x, period)
			for k := range count {
				dst[2*k], dst[2*k+1] = sincosTurns(float64(k+1) * within / period)
			}
		}, true
	},
}

// phase returns x modulo a period, exactly, so that a late cycle equals an early one.
func phase(x, period float64) float64 { return math.FMA(-math.Floor(x/period), period, x) }

// sincosTurns returns the sine and cosine of so many turns. They are
// exactly 0 at the quarters, so that a harmonic which the data cannot see, as
// the sixth sine of monthly data, is a zero column and not rounding noise.
func sincosTurns(turns float64) (sin, cos float64) {
	quarters := math.RoundToEven(4 * turns)
	sin, cos = math.Sincos(2 * math.Pi * (turns - quarters/4))
	for range int(quarters) & 3 { // rotate by the whole quarters
		sin, cos = cos, -sin
	}
	return sin, cos
}
