package shapes

import (
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Rows are what a start is chosen from. There is at least one.
type Rows struct{ X, Y []float64 }

func (r Rows) span() float64 { return floats.Max(r.X) - floats.Min(r.X) }

// positive returns the least x above 0, and the logarithm of the greatest over that.
func (r Rows) positive() (least, logRange float64) {
	least = math.Inf(1)
	for _, x := range r.X {
		if x > 0 && x < least {
			least = x
		}
	}
	return least, math.Log(floats.Max(r.X) / least)
}

// rises reports whether y is higher above some x than below it.
func (r Rows) rises(middle float64) bool {
	var sums, counts [2]float64
	for i, x := range r.X {
		side := 0
		if x > middle {
			side = 1
		}
		sums[side] += r.Y[i]
		counts[side]++
	}
	return sums[1]*counts[0] > sums[0]*counts[1]
}

// logistic4Starts puts the middle at even steps of the logarithm, and lets the rise take about half of the doses.
func logistic4Starts(r Rows, offer func(...float64)) {
	const steps = 4
	least, logRange := r.positive()
	hill := 10 / logRange
	if !r.rises(least * math.Exp(logRange/2)) {
		hill = -hill
	}
	for k := range steps {
		offer(0, 0, least*math.Exp(logRange*(float64(k)+0.5)/steps), hill)
	}
}

func logistic5Starts(r Rows, offer func(...float64)) {
	logistic4Starts(r, func(at ...float64) { offer(append(at, 1)...) })
}

// rates go from a decay that the rows hardly show to one that is over in a few hundredths of them.
func (r Rows) rates() []float64 {
	rates := []float64{0.3, 1, 3, 10, 30, 100, 300}
	floats.Scale(1/r.span(), rates)
	return rates
}

func decayStarts(r Rows, offer func(...float64)) {
	for _, rate := range r.rates() {
		offer(0, rate, 0)
	}
	offer(0, -1/r.span(), 0)
	offer(0, -10/r.span(), 0)
}

func twoDecaysStarts(r Rows, offer func(...float64)) {
	rates := r.rates()
	for k, fast := range rates {
		for _, slow := range rates[:k] {
			offer(0, fast, 0, slow, 0)
		}
	}
}

func saturationStarts(r Rows, offer func(...float64)) {
	least, logRange := r.positive()
	for _, share := range []float64{0, 0.5, 1} {
		offer(0, least*math.Exp(share*logRange))
	}
}

// peakStarts tries widths from a third of the range down to the rows' spacing, at the highest row and at the lowest.
func peakStarts(r Rows, offer func(...float64)) {
	for _, row := range []int{floats.MaxIdx(r.Y), floats.MinIdx(r.Y)} {
		for parts := 3.0; parts < 3*float64(len(r.X)); parts *= 3 {
			offer(0, r.X[row], r.span()/parts, 0)
		}
	}
}

func powerStarts(_ Rows, offer func(...float64)) {
	for _, exponent := range []float64{-3, -1, -0.3, 0.3, 1, 3} {
		offer(0, exponent)
	}
}

func growthStarts(r Rows, offer func(...float64)) {
	for _, share := range []float64{0.1, 0.3, 0.5, 0.7, 0.9} {
		for _, rate := range []float64{4, 16, -8} {
			offer(0, rate/r.span(), floats.Min(r.X)+share*r.span())
		}
	}
}

// waveStarts offers the highest peak of the periodogram, among waves from a quarter of a turn in all to half a turn a row.
// Each row is moved to the nearest point of a fine grid, so that one fast Fourier transform gives them all.
func waveStarts(r Rows, offer func(...float64)) {
	const perTurn, perRow = 4, 8
	distinct := len(slices.Compact(slices.Sorted(slices.Values(r.X))))
	if distinct < 2 {
		return
	}
	grid := make([]float64, 1<<bits.Len(uint(perTurn*perRow*distinct)))
	low, span := floats.Min(r.X), r.span()
	mean := stat.Mean(r.Y, nil)
	for i, x := range r.X {
		grid[int(math.Round((x-low)/span*float64(len(grid)/perTurn)))] += r.Y[i] - mean
	}
	sums := fourier.NewFFT(len(grid)).Coefficients(nil, grid)
	best := 1
	for k := range perTurn * (distinct - 1) / 2 {
		if k > 0 && cmplx.Abs(sums[k]) > cmplx.Abs(sums[best]) {
			best = k
		}
	}
	period := perTurn * span / float64(best)
	offer(0, period, math.Remainder(math.Pi/2+cmplx.Phase(sums[best])-2*math.Pi*low/period, 2*math.Pi), 0)
}
