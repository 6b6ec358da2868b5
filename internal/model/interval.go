package model

import (
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
)

// Interval asks for limits around each prediction. The zero value asks for none.
type Interval struct {
	Level float64
	// NewRow covers a new row's response, and not only its mean.
	NewRow bool
}

// CheckInterval returns an error if the model cannot give an interval.
func (m *Model) CheckInterval(i Interval) error {
	if i.Level == 0 {
		return nil
	}
	theory := m.Theory()
	switch {
	case !i.NewRow && (theory == nil || !theory.Optimal):
		return errors.New("confidence needs standard errors, which only exact least squares has; " +
			"a penalised model, a descent or a net has --interval prediction")
	case !i.NewRow && theory.Covariance != nil && m.Layout.Intercept && slices.Contains(theory.Covariance.Unknown, 0):
		return errors.New("confidence needs standard errors, and the levels that lie within one cluster have none; use --interval prediction")
	case theory == nil && (m.HeldOut == nil || len(m.HeldOut.Sizes) == 0):
		return errors.New("needs held-out residuals, and this model has none, as after an update; " +
			"fit it again with --checks all, on at least 4 rows")
	}
	return nil
}

// limits is what an evaluator needs for an interval.
type limits struct {
	Interval
	theory      *inference.Theory // nil if held-out residuals give it
	reach       float64           // the half-width for a new row of weight 1, if its mean were known
	robustT     float64           // the critical t of a robust covariance, or 0
	meanReaches []float64
}

func (m *Model) limits(i Interval) limits {
	if i.Level == 0 {
		return limits{}
	}
	l := limits{Interval: i, theory: m.Theory()}
	if l.theory == nil {
		l.reach = m.HeldOut.Quantile(i.Level)
		return l
	}
	l.reach = linear.TCritical(i.Level, l.theory.ResidualDF) * l.theory.ResidualSD
	if l.theory.Covariance != nil {
		l.robustT = linear.TCritical(i.Level, l.theory.Covariance.DF)
	}
	return l
}

// hasWeight reports whether a row has a weight of its own.
func (e *Evaluator) hasWeight(r int) bool { return e.Weights != nil && e.Weights[r] > 0 }

// bound sets the limits. The half-width for a new row is √(that of its mean² + that of its noise²).
func (e *Evaluator) bound() {
	e.Low, e.High = resized(e.Low, e.rows.N), resized(e.High, e.rows.N)
	reaches := e.meanReaches()
	for r, fitted := range e.Fitted {
		reach := reaches[r]
		if e.limits.NewRow {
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
	if l.theory == nil {
		return l.meanReaches
	}
	robust := l.theory.Covariance
	if robust != nil {
		robust.StdErrors(l.meanReaches, e.Model.Layout, e.rows)
		kernel.Centre(l.meanReaches, l.meanReaches, l.robustT, 0)
		if !l.NewRow || robust.Unknown == nil {
			return l.meanReaches
		}
	}
	for r, leverage := range e.Leverage(l.theory.Leverage) {
		if robust == nil || math.IsNaN(l.meanReaches[r]) {
			l.meanReaches[r] = l.reach * math.Sqrt(leverage)
		}
	}
	return l.meanReaches
}
