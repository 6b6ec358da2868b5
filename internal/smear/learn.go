package smear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/arith"
)

// Tolerance is the share by which a total may miss before the smear is calibrated, or doubted.
const Tolerance = 0.02

// Row is a training row. Actual is in the response's own units, and the fitted value and the residual are not.
type Row struct{ Actual, Fitted, Residual, Weight float64 }

// Learner takes training rows, in constant memory. They serve even an over-fitted model better than held-out rows do:
// the noise that its residuals lack is in its fitted values, and would count twice.
type Learner struct {
	Inverse arith.Inverse

	fitted, residuals Rule
	rows              float64
	// These are Σ w, Σ w·y, Σ w·y·z, Σ w·|y|, Σ (w·y)², Σ w·e² and Σ (w·(y − median))².
	weight, total, moment, size, squares, sse, scatter float64
}

// Add takes a row.
func (l *Learner) Add(r Row) {
	l.fitted.add(r.Fitted, r.Weight)
	l.residuals.add(r.Residual, r.Weight)
	weighted := r.Weight * r.Actual
	l.rows++
	l.weight += r.Weight
	l.total += weighted
	l.moment += weighted * r.Fitted
	l.size += math.Abs(weighted)
	l.squares += weighted * weighted
	l.sse += r.Weight * r.Residual * r.Residual
	off := weighted - r.Weight*l.Inverse.At(r.Fitted)
	l.scatter += off * off
}

// Smear ends the learning, and returns nil if the rows give no smear. They were all the rows, or a sample.
func (l *Learner) Smear(all bool) *Smear {
	if l.rows == 0 || !finite(l.sse) {
		return nil
	}
	l.fitted.finish()
	l.residuals.finish()
	s := l.shorten(&Smear{Residuals: l.residuals, Slope: 1})
	chance := math.Sqrt(l.squares) / l.size // bounds the standard error of the total, as a share
	switch miss := math.Abs(l.miss(s)); {
	case miss > max(Tolerance, 2*chance):
		s = l.tilt(s)
	case miss > Tolerance && all:
		s = l.level(s, 1)
	}
	if miss := math.Abs(l.miss(s)); finite(miss) && miss > Tolerance {
		s.Doubt = miss
	}
	if sampling := math.Sqrt(l.scatter) / l.size; !all && finite(sampling) {
		s.Doubt = max(s.Doubt, sampling)
	}
	return s
}

// shorten returns a smear of one residual, if that gives the same means, as it does for a logarithm.
func (l *Learner) shorten(s *Smear) *Smear {
	low, high := slices.Min(l.fitted.Points)-1, slices.Max(l.fitted.Points)+1
	want := s.Mean(l.Inverse, high)
	shift := root(func(e float64) float64 { return l.Inverse.At(high+e) - want }, 0, l.step())
	short := &Smear{Residuals: Rule{[]float64{shift}, []float64{1}}, Slope: 1}
	for _, z := range []float64{low, (low + high) / 2} {
		gain := s.Mean(l.Inverse, z) - l.Inverse.At(z)
		if same := math.Abs(short.Mean(l.Inverse, z)-s.Mean(l.Inverse, z)) <= 1e-9*math.Abs(gain); !same {
			return s
		}
	}
	return short
}

// step is a small change on the fitted scale.
func (l *Learner) step() float64 {
	return (slices.Max(l.residuals.Points) - slices.Min(l.residuals.Points)) / 16
}

// miss returns the total of a smear's means less the actual total, as a share.
func (l *Learner) miss(s *Smear) float64 {
	mean := l.fitted.mean(func(z float64) float64 { return s.Mean(l.Inverse, z) })
	return (mean*l.weight - l.total) / l.size
}

// level returns the smear of a slope that has the actual total, or s if there is none.
func (l *Learner) level(s *Smear, slope float64) *Smear {
	pivot := l.fitted.mean(func(z float64) float64 { return z })
	shift := root(func(shift float64) float64 { return l.miss(s.moved(slope, shift)) }, (1-slope)*pivot, l.step())
	if math.IsNaN(shift) {
		return s
	}
	return s.moved(slope, shift)
}

// tilt is level with the slope at which the errors of the means have no trend in the fitted value either.
// For a logarithm, that is a Poisson regression on the fitted value.
func (l *Learner) tilt(s *Smear) *Smear {
	trend := func(logSlope float64) float64 {
		levelled := l.level(s, math.Exp(logSlope))
		if levelled == s {
			return math.NaN()
		}
		return l.weight*l.fitted.mean(func(z float64) float64 { return z * levelled.Mean(l.Inverse, z) }) - l.moment
	}
	logSlope := root(trend, 0, 1.0/16)
	if math.IsNaN(logSlope) {
		return l.level(s, 1)
	}
	return l.level(s, math.Exp(logSlope))
}

// root returns where a monotone function is 0, or NaN. It strides out from a start until the sign changes.
func root(f func(float64) float64, start, step float64) float64 {
	here := f(start)
	if here == 0 {
		return start
	}
	for range 12 {
		for _, end := range []float64{start + step, start - step} {
			if there := f(end); finite(there) && finite(here) && (there < 0) != (here < 0) {
				return illinois(f, start, end, here, there)
			}
		}
		step *= 2
	}
	return math.NaN()
}

// illinois finds a root between a and b by false position, halving the value at an end that stays.
func illinois(f func(float64) float64, a, b, fa, fb float64) float64 {
	enough := 1e-14 * math.Abs(b-a)
	for range 100 {
		step := fb / (fb - fa) * (b - a)
		if fb == 0 || math.Abs(step) <= enough {
			break
		}
		next := f(b - step)
		if (next < 0) == (fb < 0) {
			fa /= 2
		} else {
			a, fa = b, fb
		}
		b, fb = b-step, next
	}
	return b
}
