package model

import (
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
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
		return errors.New("confidence needs standard errors, which only exact least squares has; " +
			"a penalised model, a descent or a net has --interval prediction")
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
	theory      *inference.Theory  // nil if held-out residuals give a new row's noise
	reach       float64            // the half-width for a new row of weight 1, if its mean were known
	covariance  *linear.Covariance // nil if the leverage gives a mean's error, or held-out residuals include it
	critical    float64            // its t
	family      *family.Family     // nil unless its quantiles give a new row's interval
	gradient    linear.Gradient
	meanReaches []float64
}

func (m *Model) limits(i Interval) limits {
	if i.Level == 0 {
		return limits{}
	}
	if m.CheckInterval(i) != nil { // as for one group among others that can
		return limits{Interval: i, reach: math.NaN()}
	}
	l := limits{Interval: i, theory: m.Theory()}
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

// bound sets the limits. The half-width for a new row is √(that of its mean² + that of its noise²).
func (e *Evaluator) bound() {
	e.Low, e.High = resized(e.Low, e.rows.N), resized(e.High, e.rows.N)
	if e.limits.family != nil {
		e.boundByFamily()
		return
	}
	reaches := e.meanReaches()
	if e.Model.Family() != nil {
		e.withholdOpen(reaches)
	}
	for r, fitted := range e.Fitted {
		reach := reaches[r]
		if e.limits.NewRow || math.IsNaN(e.limits.reach) {
			weight := e.Model.Weight
			if e.hasWeight(r) {
				weight = e.Weights[r]
			}
			reach = math.Hypot(reach, e.limits.reach/math.Sqrt(weight))
		}
		if math.IsNaN(reach) {
			e.Low[r], e.High[r] = reach, reach
			continue
		}
		_, e.Low[r], e.High[r] = e.Model.Layout.Response.RestoreInterval(fitted, fitted-reach, fitted+reach)
	}
}

// meanReaches returns how far each row's confidence interval reaches. Held-out residuals include that error already.
func (e *Evaluator) meanReaches() []float64 {
	l := &e.limits
	l.meanReaches = resized(l.meanReaches, e.rows.N)
	if l.theory != nil && l.theory.Absorbed != nil {
		l.theory.Absorbed(l.meanReaches, e.rows)
		for r, leverage := range l.meanReaches {
			l.meanReaches[r] = l.reach * math.Sqrt(leverage)
		}
		return l.meanReaches
	}
	robust := l.covariance
	if robust != nil {
		e.Model.Gradient(&l.gradient, e.rows)
		robust.StdErrors(l.meanReaches, &l.gradient)
		kernel.Centre(l.meanReaches, l.meanReaches, l.critical/e.Model.Layout.TargetFrame().Scale(), 0)
	}
	if l.theory == nil || l.theory.Leverage == nil || robust != nil && (!l.NewRow || robust.Unknown == nil) {
		return l.meanReaches
	}
	for r, leverage := range e.Leverage(l.theory.Leverage) {
		if robust == nil || math.IsNaN(l.meanReaches[r]) {
			l.meanReaches[r] = l.reach * math.Sqrt(leverage)
		}
	}
	return l.meanReaches
}
