package model

import (
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/spread"
)

// Interval asks for limits around each prediction. The zero value asks for none.
type Interval struct {
	Level float64
	// NewRow covers a new row's response, and not only its mean.
	NewRow bool
	// Even takes a new row's noise to be even and symmetric, whatever the residuals have shown.
	Even bool
}

// CheckInterval returns an error if the model cannot give an interval.
func (m *Model) CheckInterval(i Interval) error {
	if i.Level == 0 {
		return nil
	}
	if m.Quantile() > 0 {
		return m.checkQuantileInterval(i)
	}
	if m.Forecasts() {
		return checkForecastInterval(i)
	}
	if i.NewRow && m.Family() != nil {
		return m.checkFamilyInterval()
	}
	if i.NewRow {
		if m.Theory() == nil && (m.HeldOut == nil || len(m.HeldOut.Sizes) == 0) {
			return errors.New("needs held-out residuals, and this model has none, as after an update; " +
				"fit it again with --checks all, on at least 4 rows")
		}
		return nil
	}
	switch p := m.robustParameters(); {
	case m.Layout.Absorbed != nil:
		return errors.New("confidence needs standard errors, and absorbed effects have none; " +
			"use --interval prediction, or write the effects as C(g) before the |")
	case p == nil && !m.Classic():
		return errors.New("confidence needs standard errors, which a penalty, a descent, a net or an average never gives; " +
			"use --interval prediction")
	case p != nil && m.Layout.Intercept && slices.Contains(p.Covariance.Unknown, 0):
		return errors.New("confidence needs standard errors, and the levels that lie within one cluster have none; use --interval prediction")
	}
	return nil
}

// Classic reports whether the model has the classic covariance of least squares.
func (m *Model) Classic() bool { return m.Theory() != nil && m.Theory().Classic }

// robustParameters returns the parameters, unless the model is classic, for which intervals need only the leverage.
func (m *Model) robustParameters() *linear.Parameters {
	if m.Classic() {
		return nil
	}
	return m.Parameters()
}

// limits is what an evaluator needs for an interval.
type limits struct {
	Interval
	theory     *inference.Theory  // nil if held-out residuals give a new row's noise
	reach      float64            // the half-width for a new row of weight 1, if its mean were known
	covariance *linear.Covariance // nil if the leverage gives a mean's error, or held-out residuals include it
	critical   float64            // its t
	family     *family.Family     // nil unless its quantiles give a new row's interval
	spread     *spread.Limits     // nil for the textbook interval
	forecast   fit.Limiter        // nil unless the fitted part gives the limits
	knownMean  bool               // leaves out the error of the mean
	replicates int                // a new row's response is the mean of so many readings; 0 means 1
	// newcomerCritical is the t for a new level of a random intercept.
	newcomerCritical func() float64
}

func (l *limits) readings() float64 { return float64(max(l.replicates, 1)) }

func (m *Model) limits(i Interval) limits {
	if i.Level == 0 {
		return limits{}
	}
	if m.CheckInterval(i) != nil { // as for one group among others that can
		return limits{Interval: i, reach: math.NaN()}
	}
	if m.Forecasts() {
		return limits{Interval: i, forecast: m.forecaster().Limiter(i.Level, max(m.Optimism, 1))}
	}
	l := limits{Interval: i, theory: m.Theory()}
	l.newcomerCritical = sync.OnceValue(func() float64 { return m.newcomerCritical(i.Level) })
	if i.NewRow && !i.Even && m.Spread != nil {
		l.spread = m.Spread.Limits(i.Level, m.Layout)
	}
	switch {
	case i.NewRow && m.Family() != nil:
		l.family = m.Family()
		return l
	case l.theory != nil && m.Layout.Sigma:
		l.reach = linear.TCritical(i.Level, math.Inf(1))
	case l.theory != nil:
		l.reach = linear.TCritical(i.Level, l.theory.ResidualDF) * l.theory.ResidualSD
	case i.NewRow:
		l.reach = m.HeldOut.Quantile(i.Level)
		return l
	}
	if p := m.robustParameters(); p != nil {
		l.covariance, l.critical = p.Covariance, linear.TCritical(i.Level, p.Covariance.DF)
	}
	return l
}

// hasWeight reports whether a row has a weight of its own.
func (e *Evaluator) hasWeight(r int) bool { return e.Weights != nil && e.Weights[r] > 0 }

// bound sets the limits.
func (e *Evaluator) bound() {
	defer e.widenForNewcomers()
	e.Low, e.High = resized(e.Low, e.rows.N), resized(e.High, e.rows.N)
	if e.limits.forecast != nil {
		e.boundByForecaster()
		return
	}
	if e.limits.family != nil {
		e.boundByFamily()
		return
	}
	reaches, widening := e.meanReaches(), e.widening()
	if e.Model.Family() != nil {
		e.withholdOpen(reaches)
	}
	for r, fitted := range e.Fitted {
		low, high := e.residualLimits(r, reaches[r])
		if math.IsNaN(low) {
			e.Low[r], e.High[r] = low, low
			continue
		}
		wider := widening * e.forwardWidening(r)
		_, e.Low[r], e.High[r] = e.Model.Layout.Response.RestoreInterval(fitted, fitted+wider*low, fitted+wider*high)
	}
	e.Model.floor(e.Low)
}

// widening returns the allowance for the model's having been chosen. The textbook's intervals make none.
func (e *Evaluator) widening() float64 {
	if !e.limits.NewRow || e.limits.Even || e.Model.Layout.Sigma {
		return 1
	}
	return max(e.Model.Optimism, 1)
}

// residualLimits returns a row's limits less its fitted value, given how far the confidence interval reaches.
// The textbook's half-width for a new row is √(that of its mean² + that of its noise²).
func (e *Evaluator) residualLimits(r int, meanReach float64) (low, high float64) {
	l := &e.limits
	if !l.NewRow && !math.IsNaN(l.reach) {
		return -meanReach, meanReach
	}
	weight := e.Model.Weight
	if e.hasWeight(r) {
		weight = e.Weights[r]
	}
	reach := l.reach / math.Sqrt(weight*l.readings())
	if meanReach != 0 { // Hypot is slow
		reach = math.Hypot(meanReach, reach)
	}
	if l.spread == nil || !(l.reach > 0) || math.IsNaN(reach) {
		return -reach, reach
	}
	row := spread.Row{Values: e.values, Source: e.positions(), Index: r, Fitted: e.Fitted[r], Weight: weight}
	row.Noise, row.Textbook = 1/math.Sqrt(weight), reach
	row.Replicates = l.readings()
	row.FitError, row.FitReach = meanReach/l.reach, meanReach
	if !e.Model.Resists { // a heavy row's outliers are not averaged away
		row.Worth = weight / e.Model.Weight
	}
	return l.spread.Of(&row)
}

// meanReaches returns how far each row's confidence interval reaches. Held-out residuals include that error already.
func (e *Evaluator) meanReaches() []float64 {
	l := &e.limits
	e.reaches = resized(e.reaches, e.rows.N)
	if l.knownMean {
		return e.reaches
	}
	if l.theory != nil && l.theory.Absorbed != nil {
		l.theory.Absorbed(e.reaches, e.rows)
		for r, leverage := range e.reaches {
			e.reaches[r] = l.reach * math.Sqrt(leverage)
		}
		return e.reaches
	}
	robust := l.covariance
	if robust != nil {
		e.Model.Gradient(&e.gradient, e.rows)
		robust.StdErrors(e.reaches, &e.gradient)
		kernel.Centre(e.reaches, e.reaches, l.critical/e.Model.Layout.TargetFrame().Scale(), 0)
		e.newcomerReaches()
	}
	if l.theory == nil || l.theory.Leverage == nil || robust != nil && (!l.NewRow || robust.Unknown == nil) {
		return e.reaches
	}
	for r, leverage := range e.Leverage(l.theory.Leverage) {
		if robust == nil || math.IsNaN(e.reaches[r]) {
			e.reaches[r] = l.reach * math.Sqrt(leverage)
		}
	}
	return e.reaches
}
