package model

import (
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/loss"
)

// coverer counts the rows whose response lies within their interval, for one thread.
//
// Intervals are slow to find, so a quicker test passes most rows, and only the others are given theirs.
type coverer struct {
	*Evaluator
	unsure []int32
	values design.Values
}

// newCoverer returns nil if the model has no such interval, or one that must cover a response of 0 or 1 all but always.
func (m *Model) newCoverer(inputs []design.Input, interval Interval) *coverer {
	binary := m.Family() != nil && m.Family().Name == family.Binomial && m.Layout.Trials == ""
	if interval.Level == 0 || binary || m.CheckInterval(interval) != nil {
		return nil
	}
	return &coverer{Evaluator: m.NewEvaluator(inputs, interval)}
}

// count adds the rows that another evaluator has just scored. A nil coverer does nothing.
func (c *coverer) count(total *loss.Coverage, scored *Evaluator, v *design.Values) error {
	if c == nil {
		return nil
	}
	actual, err := scored.Quantity(v)
	if err != nil {
		return err
	}
	weights := scored.rows.Weights
	if f := c.Model.Family(); f != nil && f.FixedDispersion() {
		weights = scored.Trials()
	}
	c.findUnsure(scored, actual, weights)
	total.Level = c.limits.Level
	total.Rows += int64(v.N - len(c.unsure))
	total.Covered += int64(v.N - len(c.unsure))
	if len(c.unsure) == 0 {
		return nil
	}
	c.values.Pick(v, c.unsure)
	if weights != nil {
		c.Weights = design.Gather(c.Weights, weights, c.unsure)
	}
	if err := c.Predict(&c.values); err != nil {
		return err
	}
	for k, r := range c.unsure {
		if !math.IsNaN(c.Low[k]) {
			total.Rows++
		}
		if c.Low[k] <= actual[r] && actual[r] <= c.High[k] {
			total.Covered++
		}
	}
	return nil
}

// findUnsure lists the rows that the quick test does not pass. It borrows the evaluator that has scored them.
func (c *coverer) findUnsure(e *Evaluator, actual, weights []float64) {
	e.limits, e.Weights = c.limits, weights
	defer func() { e.limits = limits{} }()
	c.unsure = c.unsure[:0]
	if e.limits.family != nil {
		errors, level := e.meanErrors()
		for r, y := range actual {
			e.predictive = e.predictiveOf(r, errors[r])
			if !e.predictive.WellWithin(level, y) {
				c.unsure = append(c.unsure, int32(r))
			}
		}
		return
	}
	// The error of the mean only widens an interval, unless that was shifted to hold its prediction.
	e.limits.knownMean = true
	e.bound()
	for r, y := range actual {
		low, high := e.Low[r], e.High[r]
		shifted := e.limits.spread != nil && (low == e.Value[r] || high == e.Value[r])
		if shifted || !(low <= y && y <= high) {
			c.unsure = append(c.unsure, int32(r))
		}
	}
}
