package neural

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/batches"
)

// Limit is an interval that a value is clamped to. What a net does beyond its
// training rows is an accident of its start, so a self-tuned net levels off there.
type Limit struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// limitMargin is how far a limit lies beyond the values that were seen, as a share of their range.
const limitMargin = 0.1

func (l Limit) of(x float64) float64 { return min(max(x, l.Low), l.High) }

// extremes are the ends of some values, and how many of those lie at each.
type extremes struct {
	low, high          float64
	atLow, atHigh, all int
}

func (e *extremes) add(x float64) {
	if x < e.low || e.all == 0 {
		e.low, e.atLow = x, 0
	}
	if x > e.high || e.all == 0 {
		e.high, e.atHigh = x, 0
	}
	if x == e.low {
		e.atLow++
	}
	if x == e.high {
		e.atHigh++
	}
	e.all++
}

func (e *extremes) limit() Limit {
	margin := limitMargin * (e.high - e.low)
	return Limit{e.low - margin, e.high + margin}
}

// responseLimit has no margin at an end that many rows share. That is a floor or a cap, such as 0 or a top rating.
func (e *extremes) responseLimit() Limit {
	many := max(5, e.all/200)
	l := e.limit()
	if e.atLow >= many {
		l.Low = e.low
	}
	if e.atHigh >= many {
		l.High = e.high
	}
	return l
}

// limit gives a model the limits of its inputs, and those of its output. A line under the nets goes on beyond them.
func (t *trainer) limit(ctx context.Context, m *Model) error {
	inputs := make([]extremes, m.Inputs)
	var response extremes
	err := t.rows.NewReader(0).Epoch(ctx, false, passRows, func(rows batches.Block[float32]) error {
		for i := range rows.Len() {
			x, y, _ := rows.Row(i)
			for j := range inputs {
				inputs[j].add(float64(x[j]))
			}
			response.add(float64(y))
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, e := range inputs {
		m.InputLimits = append(m.InputLimits, e.limit())
	}
	switch {
	case t.Deviance != nil:
		return t.limitByOutputs(m)
	case m.Line == nil:
		m.OutputLimit = new(response.responseLimit())
	}
	return nil
}

// limitByOutputs goes by what the nets give on a sample of the rows, since a link may take the responses to infinity.
func (t *trainer) limitByOutputs(m *Model) error {
	const mostRows = 1 << 14
	rows, err := t.rows.Pick(t.rows.Sample(mostRows, t.Seed))
	if err != nil {
		return err
	}
	output := m.shape().outputsOn(rows, m.NewPredictor().Row)
	var seen extremes
	for i := range rows.Len() {
		seen.add(output(i))
	}
	m.OutputLimit = new(seen.limit())
	return nil
}

func (m *Model) limitsValid() bool {
	invalid := func(l Limit) bool { return !(l.Low <= l.High) || math.IsInf(l.High-l.Low, 0) }
	if m.OutputLimit != nil && invalid(*m.OutputLimit) {
		return false
	}
	return m.InputLimits == nil || len(m.InputLimits) == m.Inputs && !slices.ContainsFunc(m.InputLimits, invalid)
}
