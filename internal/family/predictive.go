package family

import "math"

// Predictive is the distribution of a new response, whose mean is itself an estimate.
//
// It is the family's, with the variance of that estimate added to its own. A count becomes a negative binomial,
// which is exact for an estimate of gamma shape. A binomial counts as fewer trials, and the others have more dispersion.
type Predictive struct {
	family       Family
	mean, trials float64
	// worth is what one of a binomial's trials counts for.
	worth float64
}

// Predictive returns that of a row. The standard error is of its mean, and may be 0.
// The weight is a binomial's trials. Otherwise it divides the dispersion, unless that is fixed.
func (f *Family) Predictive(mean, stdError, weight float64) Predictive {
	p := Predictive{family: *f, mean: mean, trials: 1, worth: 1}
	own := &p.family
	if f.Name == Binomial {
		p.trials = weight
	} else if !f.FixedDispersion() {
		own.Dispersion /= weight
	}
	if !(stdError > 0 && mean > 0) {
		return p
	}
	// An error beyond the mean itself would heap the chance at 0, and shorten the interval.
	relative := min(stdError*stdError/(mean*mean), 1)
	switch {
	case f.Name == Binomial:
		correlation := min(relative*mean/(1-mean), 0.5) // of the trials, as in a beta-binomial
		p.worth = 1 / (1 + max(weight-1, 0)*correlation)
	case !f.FixedDispersion():
		own.Dispersion += relative * math.Pow(mean, 2-f.Power)
	case relative*mean > 1e-3: // less than that is lost in a whole count, and makes the distribution slow to compute
		own.Theta = 1 / (1/f.Theta + relative*(1+1/f.Theta))
	}
	return p
}

// degenerate returns the one value of a response that cannot vary, or NaN for a mean that the family cannot have.
func (p *Predictive) degenerate() (value float64, is bool) {
	f := &p.family
	switch {
	case p.mean == 0 || p.mean == 1 && f.Name == Binomial || f.Dispersion == 0:
		return p.mean, true
	case !f.Allows(p.mean) || math.IsInf(p.mean, 0) || math.IsNaN(f.Dispersion):
		return math.NaN(), true
	}
	return 0, false
}

// Interval returns the central range that holds at least a share of the responses.
func (p *Predictive) Interval(level float64) (low, high float64) {
	if value, is := p.degenerate(); is {
		return value, value
	}
	return p.quantile((1 - level) / 2), p.quantile((1 + level) / 2)
}

func (p *Predictive) quantile(chance float64) float64 {
	if p.worth < 1 {
		return binomial{}.quantileAt(chance, p.mean, p.trials, p.worth)
	}
	return p.family.law().quantile(chance, p.mean, p.trials, p.family.Dispersion)
}

// WellWithin reports that the Interval holds a response, from one value of the distribution and no search.
// It may be false for a response at either limit, or for one that no count could give.
func (p *Predictive) WellWithin(level, y float64) bool {
	f := &p.family
	if _, is := p.degenerate(); is || f.Name == Tweedie && f.Power == 1 {
		return false
	}
	var chance float64
	switch count := math.Round(y * p.trials); {
	case f.FixedDispersion() && count/p.trials != y:
		return false
	case f.Name == Binomial:
		chance = binomial{}.belowAt(count, p.mean, p.trials, p.worth)
	default:
		chance = f.law().below(y, p.mean, 1, f.Dispersion)
	}
	return (1-level)/2 < chance && chance < (1+level)/2 || y == 0 && chance > (1-level)/2
}
