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

// Guess returns θ by the moments, given the mean count. It is infinite for counts that spread no more than Poisson's.
func (s *ThetaSums) Guess(mean float64) float64 {
	if s.Excess > 1e-9*s.Squares/(1+mean) {
		return max(s.Squares/s.Excess, 1) // a poor Poisson fit can take it far too low
	}
	return math.Inf(1)
}

// Step returns Newton's step in log θ from where the sums were taken, within bounds.
func (s *ThetaSums) Step(theta float64) float64 {
	const longest = 2
	if bend := theta*s.Bend + s.Score; bend < 0 {
		return min(max(-s.Score/bend, -longest), longest)
	}
	return math.Copysign(longest, s.Score)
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

// ThetaSearch finds θ and the coefficients in turn, as MASS::glm.nb does.
type ThetaSearch struct {
	// Sum makes a pass at the present coefficients. Refit moves them to their best, under the family's new θ.
	Sum   func(theta float64) (ThetaSums, error)
	Refit func() error
	// Rough ends the search at four digits, which serve a fold.
	Rough bool
	// StdError is that of the last θ.
	StdError float64
}

// Fit sets the θ of a family, given the mean count. Counts that spread no more than Poisson's leave it infinite.
func (s *ThetaSearch) Fit(f *Family, mean float64) (settled bool, err error) {
	sums, err := s.Sum(math.Inf(1))
	theta := sums.Guess(mean)
	if err != nil || math.IsInf(theta, 1) {
		return true, err
	}
	for range MostSteps {
		if theta, err = s.best(theta); err != nil {
			return false, err
		}
		// So small a change in θ moves no row's variance.
		change := math.Abs(1/theta-1/f.Theta) * min(theta, 10*mean+10)
		f.Theta = theta
		if change < Tolerance || s.Rough && change < 1e-4 {
			return true, nil
		}
		if err := s.Refit(); err != nil {
			return false, err
		}
	}
	return false, nil
}

// best returns the θ of most likelihood at the present means, by Newton's steps in log θ that keep within a bracket.
func (s *ThetaSearch) best(theta float64) (float64, error) {
	const most = 1e12
	low, high := 0.0, math.Inf(1)
	least := theta / 10 // the means should follow before it goes further
	for range MostSteps {
		sums, err := s.Sum(theta)
		if err != nil {
			return 0, err
		}
		s.StdError = math.Sqrt(-1 / sums.Bend)
		if sums.Score > 0 {
			low = theta
		} else {
			high = theta
		}
		step := sums.Step(theta)
		theta *= math.Exp(step)
		if math.Abs(step) < 1e-6 || high < low*(1+1e-9) || theta > most || theta < least {
			break
		}
		if theta <= low || theta >= high {
			theta = math.Sqrt(low * high)
		}
	}
	return theta, nil
}
