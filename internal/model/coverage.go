package model

import (
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/loss"
)

// coverer counts the rows whose response lies within their interval, for one thread.
//
// The error of a mean is slow to find, and can only widen an interval. So it is found only for rows that are missed without it.
type coverer struct {
	*Evaluator
	missed []int32
	actual []float64 // of those rows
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
	total.Level = c.limits.Level
	c.missed, c.actual = c.missed[:0], c.actual[:0]
	scored.limits, scored.Weights = c.limits.withKnownMean(), scored.rows.Weights
	if f := c.Model.Family(); f != nil && f.FixedDispersion() {
		scored.Weights = scored.Trials()
	}
	scored.bound()
	scored.limits = limits{}
	for r, y := range actual {
		low, high := scored.Low[r], scored.High[r]
		shifted := c.limits.spread != nil && (low == scored.Value[r] || high == scored.Value[r]) // and so it may move as it widens
		if low <= y && y <= high && !shifted {
			total.Rows++
			total.Covered++
		} else {
			c.missed = append(c.missed, int32(r))
			c.actual = append(c.actual, y)
		}
	}
	if len(c.missed) == 0 {
		return nil
	}
	c.values.Pick(v, c.missed)
	if scored.Weights != nil {
		c.Weights = design.Gather(c.Weights, scored.Weights, c.missed)
	}
	if err := c.Predict(&c.values); err != nil {
		return err
	}
	for r, y := range c.actual {
		if !math.IsNaN(c.Low[r]) {
			total.Rows++
		}
		if c.Low[r] <= y && y <= c.High[r] {
			total.Covered++
		}
	}
	return nil
}
