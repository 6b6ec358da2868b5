package linear

import (
	"math"

	"github.com/regress/regress/internal/design"
)

// Statistics describes a fit as R's lm does. What is undefined is NaN.
type Statistics struct {
	ResidualDF            float64 // the residual degrees of freedom
	SSE, RMSE, ResidualSD float64
	ResponseSD            float64 // the RMSE of the mean, or of 0 with no intercept
	RSquared, AdjRSquared float64
	F, FP, AIC, BIC       float64
}

// Measure returns the statistics that need no theory, given the framed sums of
// squares, of the errors and in total, and the model's effective number of parameters.
func Measure(l *design.Layout, rows int64, weight, sse, total, parameters float64) Statistics {
	exponent := l.TargetFrame().Exponent
	nan := math.NaN()
	t := Statistics{
		ResidualDF: float64(rows) - parameters,
		SSE:        math.Ldexp(sse, -2*exponent-l.WeightExponent),
		RMSE:       math.Ldexp(math.Sqrt(sse/weight), -exponent),
		ResponseSD: math.Ldexp(math.Sqrt(total/weight), -exponent),
		ResidualSD: nan, RSquared: nan, AdjRSquared: nan, F: nan, FP: nan, AIC: nan, BIC: nan,
	}
	if t.ResidualDF > 0 {
		t.ResidualSD = math.Ldexp(math.Sqrt(sse/t.ResidualDF)*math.Exp2(-float64(l.WeightExponent)/2), -exponent)
	}
	if total > 0 {
		t.RSquared = 1 - sse/total
	}
	return t
}

// Measure returns the statistics of any stable coefficients.
func (s *System) Measure(stable []float64, parameters float64) Statistics {
	return Measure(s.Layout, s.Rows, s.Weight.Hi, s.SSE(stable), s.TotalSquares(), parameters)
}

// TotalSquares returns the framed SSE of the mean, or of 0 in a model with no intercept.
func (s *System) TotalSquares() float64 { return s.totalSquares(s.floors(NewBasis(s.Layout))).Hi }

// FramedSSE returns that of the fit.
func (s *Solution) FramedSSE() float64 { return s.sse.Hi }

// ResidualDF returns the rows less the parameters, of which some may be absorbed.
func (s *Solution) ResidualDF() float64 { return float64(max(s.Rows-s.Absorbed-int64(s.Rank), 0)) }

// ClassicCovariance returns that of the stable coefficients, if the errors are independent and have one variance.
func (s *Solution) ClassicCovariance() *Covariance {
	if s.ResidualDF() == 0 {
		return s.Covariance(0, 0)
	}
	return s.Covariance(s.sse.Hi/s.ResidualDF(), s.ResidualDF())
}

// Statistics returns the statistics of the least-squares fit.
func (s *Solution) Statistics() Statistics {
	n, rank := float64(s.Rows), float64(s.Rank)
	parameters := n - s.ResidualDF()
	exponent := s.basis.response.Exponent
	weightExponent := s.Layout.WeightExponent
	t := Measure(s.Layout, s.Rows, s.Weight.Hi, s.sse.Hi, s.total.Hi, parameters)
	intercepts := 0.0
	if s.Layout.Intercept {
		intercepts = 1
	}
	explained := max(s.total.Sub(s.sse).Hi, 0)
	if rank == intercepts {
		explained = 0
	}
	if s.total.Hi > 0 {
		t.RSquared = explained / s.total.Hi
		if t.ResidualDF > 0 {
			t.AdjRSquared = t.RSquared - s.sse.Hi/s.total.Hi*(rank-intercepts)/t.ResidualDF
		}
	}
	if s.sse.Hi > 0 {
		if rank > intercepts {
			t.F = explained / (rank - intercepts) / (s.sse.Hi / t.ResidualDF)
			t.FP = FTail(t.F, rank-intercepts, t.ResidualDF)
		}
		logVariance := math.Log(s.sse.Hi/n) - float64(2*exponent+weightExponent)*math.Ln2
		t.SetCriteria(n, parameters, logVariance, s.LogWeights)
	}
	return t
}

// SetCriteria sets AIC and BIC for normal errors, given log(SSE/rows) and Σ log weight.
func (t *Statistics) SetCriteria(rows, parameters, logVariance, logWeights float64) {
	deviance := rows*(math.Log(2*math.Pi)+1+logVariance) - logWeights
	t.AIC = deviance + 2*(parameters+1)
	t.BIC = deviance + math.Log(rows)*(parameters+1)
}

// residualSD returns the framed residual standard deviation: NaN with no degree of freedom.
func (s *Solution) residualSD() float64 {
	return math.Sqrt(s.sse.Hi / s.ResidualDF())
}

// StdErrors returns the standard errors of the estimates.
func (s *Solution) StdErrors() []float64 { return s.StdErrorsAt(s.residualSD()) }

// StdErrorsAt is StdErrors for a framed residual standard deviation that is known.
func (s *Solution) StdErrorsAt(sd float64) []float64 {
	errors := make([]float64, len(s.variances))
	for j, variance := range s.variances {
		errors[j] = s.basis.toUnits(j, sd*math.Sqrt(variance))
		if !s.elimination.kept(j) {
			errors[j] = math.NaN()
		}
	}
	return errors
}

// Inflation returns each column's variance inflation factor, 1/(1 − R²) of the
// column on the others. It is NaN for the intercept and for a column left out.
// The sums are the same as were solved, and are consumed.
func (s *Solution) Inflation(sums *System) []float64 {
	factors := make([]float64, len(s.variances))
	shifted := sums.Shift(true)
	for j, variance := range s.variances {
		factors[j] = variance * shifted.Scales[j] * shifted.Scales[j] * s.Weight.Hi
		if factors[j] == 0 || !s.Layout.Intercept {
			factors[j] = math.NaN()
		}
	}
	return factors
}

// Condition returns roughly how much the near dependence of the stable columns magnifies their rounding.
func (s *Solution) Condition() float64 { return math.Sqrt(s.inflation) }
