package family

import "math"

// ThetaSums is what one step towards the negative binomial's θ needs of the rows.
type ThetaSums struct {
	// Score and Bend are the first two derivatives of the log-likelihood by θ.
	Score, Bend float64
	// Excess is Σ (y − μ)² − y, which is positive if the counts spread more than Poisson's. Squares is Σ μ².
	Excess, Squares float64
}

// Add counts in the other's.
func (s *ThetaSums) Add(other ThetaSums) {
	s.Score += other.Score
	s.Bend += other.Bend
	s.Excess += other.Excess
	s.Squares += other.Squares
}

// Theta returns the sums at the block's means. The derivatives need a finite θ.
func (b *Block) Theta(theta float64, y, weights []float64) (s ThetaSums) {
	own, ownSlope := digammaLessLog(theta)
	for r, y := range y {
		mean, weight := b.mean[r], orOne(weights, r)
		s.Excess += weight * ((y-mean)*(y-mean) - y)
		s.Squares += weight * mean * mean
		if math.IsInf(theta, 1) {
			continue
		}
		// The score is ψ(y + θ) − ψ(θ) − log(1 + μ/θ) − t, arranged so that it does not cancel as θ grows.
		t := (y - mean) / (mean + theta)
		value, slope := digammaLessLog(y + theta)
		s.Score += weight * (value - own + (logOfRatio(y, mean, theta) - t))
		s.Bend += weight * (slope - ownSlope + t*t/(y+theta))
	}
	return s
}

// digammaLessLog returns ψ(x) − log x and its derivative, by the recurrence and then the asymptotic series.
func digammaLessLog(x float64) (value, slope float64) {
	const large = 12
	if x < large {
		from := x
		for ; x < large; x++ {
			value -= 1 / x
			slope += 1 / (x * x)
		}
		value += math.Log(x / from)
		slope += 1/x - 1/from
	}
	z := 1 / (x * x)
	value -= 1/(2*x) + z*(1.0/12-z*(1.0/120-z*(1.0/252-z*(1.0/240-z*(1.0/132-z*691/32760)))))
	slope += z/2 + z/x*(1.0/6-z*(1.0/30-z*(1.0/42-z*(1.0/30-z*5/66))))
	return value, slope
}
