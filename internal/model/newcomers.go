package model

import (
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/linear"
)

// This file is about newcomers: rows that have a level of a random intercept which the training rows lacked.

func (m *Model) isNewcomer(rows *design.Rows, r int) bool {
	for c := range m.Layout.Categories {
		if m.Layout.Categories[c].Open && int(rows.Levels[c][r]) == len(m.Layout.Levels[c].Seen()) {
			return true
		}
	}
	return false
}

func (m *Model) countNewcomers(rows *design.Rows) (n int64) {
	if m.Layout.Smooths == nil {
		return 0
	}
	for r := range rows.N {
		if m.isNewcomer(rows, r) {
			n++
		}
	}
	return n
}

// newcomerCritical returns the t for the mean of a new level. Its error is mostly the spread between
// levels, which is known only as well as they are many. It takes that of a central row, and the least sure intercept.
func (m *Model) newcomerCritical(level float64) float64 {
	covariance := m.Parameters().Covariance
	df := covariance.DF
	for _, s := range m.Layout.Smooths {
		if !s.Random() || covariance.OwnDF == nil {
			continue
		}
		row := linear.Only(m.Layout.Starts[s.To] - 1)
		if m.Layout.Intercept {
			row = row.Plus(linear.Only(0), dd.Of(1))
		}
		df = min(df, covariance.OwnDF(row))
	}
	return linear.TCritical(level, df)
}

// newcomerReaches stretches the reaches of the newcomers' means, from the usual t to their own.
func (e *Evaluator) newcomerReaches() {
	if e.Model.Layout.Smooths == nil {
		return
	}
	for r := range e.reaches {
		if e.Model.isNewcomer(e.rows, r) {
			e.reaches[r] *= e.limits.newcomerCritical() / e.limits.critical
		}
	}
}

// widenForNewcomers puts the spread between levels into prediction intervals that are not the textbook's, which has it already.
// That spread is normal and adds to the noise, so on each side the two reaches add as squares, on the fitted scale.
func (e *Evaluator) widenForNewcomers() {
	l, m := &e.limits, e.Model
	if l.spread == nil && l.family == nil || l.knownMean || m.countNewcomers(e.rows) == 0 || m.Parameters() == nil {
		return
	}
	covariance := m.Parameters().Covariance
	critical := l.newcomerCritical() / m.Layout.TargetFrame().Scale()
	e.reaches = resized(e.reaches, e.rows.N)
	m.Gradient(&e.gradient, e.rows)
	covariance.StdErrors(e.reaches, &e.gradient)
	for r, fitted := range e.Fitted {
		if !m.isNewcomer(e.rows, r) {
			continue
		}
		reach := critical * e.reaches[r]
		if l.family != nil {
			e.Low[r], e.High[r] = widenedByLink(l.family, fitted, reach, e.Low[r], e.High[r])
			continue
		}
		low, high := e.residualLimits(r, 0)
		low, high = math.Hypot(e.widening()*low, reach), math.Hypot(e.widening()*high, reach)
		_, e.Low[r], e.High[r] = m.Layout.Response.RestoreInterval(fitted, fitted-low, fitted+high)
	}
}

// widenedByLink returns a family's limits for a linear predictor that may be off by some reach. Those of a count stay whole.
func widenedByLink(f *family.Family, eta, reach, low, high float64) (_, _ float64) {
	mean := f.Link.Mean(eta)
	rising := math.Copysign(1, f.Link.Slope(eta))
	// A limit at an end of the range is infinitely far on the link's scale. On its own side it stays; on the other it has no say.
	moved := func(limit, side float64) float64 {
		own := math.Abs(f.Link.Of(limit) - eta)
		switch {
		case (limit-mean)*side < 0:
			own = 0
		case math.IsInf(own, 0) || f.AtEnd(limit):
			return limit
		}
		return max(f.Link.Mean(eta+side*rising*math.Hypot(own, reach)), 0)
	}
	wideLow, wideHigh := moved(low, -1), moved(high, 1)
	if wideHigh < mean { // the inverse link has passed through its pole
		wideHigh = math.Inf(1)
	}
	if f.Name == family.Poisson || f.Name == family.NegBin {
		wideLow, wideHigh = math.Floor(wideLow), math.Ceil(wideHigh)
	}
	return min(wideLow, low), max(wideHigh, high)
}
