package forecast

import (
	"math"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/calendar"
	"github.com/regress/regress/internal/lower"
)

// Lower writes the trend and the multiple of the waves as tables of lines, of which the last is the future.
// A date is long and deep in SQL, so it reads the date seldom, folds each scale into a constant, and has no branch.
func (m *model) Lower(columns *lower.Columns) (*expr.Node, error) {
	t := m.Time.lower(columns.Argument(m.date.argument))
	unit := 1 / m.layout.TargetFrame().Scale()
	s := &m.State
	climb := s.Slope * s.SlopeLife
	segment := t.segment(&m.Past)
	line := func(knots []float64, value, slope, unit float64) []*expr.Node {
		values, slopes := m.Past.lines(knots)
		return []*expr.Node{
			expr.Times(expr.Of(unit), expr.Table(append(values, value), segment)),
			expr.Times(expr.Times(expr.Of(unit*t.steps), expr.Table(append(slopes, slope), segment)), t.ticks),
		}
	}
	terms := line(m.Past.Trend, s.Level+climb, s.Drift, unit)
	terms = append(terms, t.fading(-unit*climb, s.SlopeLife), t.fading(unit*s.Transient, s.TransientLife))
	var waves []*expr.Node
	for k, wave := range m.Waves {
		cos, sin := s.Waves[2*k], s.Waves[2*k+1]
		angle := expr.Sum(t.times(2*math.Pi*wave.Frequency()), expr.Of(-math.Atan2(sin, cos)))
		waves = append(waves, expr.Times(expr.Of(unit*math.Hypot(cos, sin)), expr.Apply(expr.Cos, angle)))
	}
	multiple := expr.Sum(line(m.Past.Multiple, 1, 0, 1)...)
	fitted := expr.Sum(append(terms, expr.Times(expr.Sum(waves...), multiple), columns.Combination(m.Stable))...)
	if m.Nonnegative {
		fitted = expr.Apply(expr.Max, fitted, expr.Of(0))
	}
	return fitted, nil
}

// loweredTime is a clock's time as an expression: some ticks, and the steps in each.
type loweredTime struct {
	ticks *expr.Node
	steps float64
}

func (c clock) lower(date *expr.Node) loweredTime {
	if c.Months == 0 {
		return loweredTime{expr.Sum(date, expr.Of(-c.Last)), 1 / c.Days}
	}
	months := expr.Sum(expr.Over(date, expr.Of(calendar.Month)), expr.Of(0.5-c.Last/calendar.Month))
	return loweredTime{expr.Apply(expr.Floor, months), 1 / float64(c.Months)}
}

// times returns a multiple of the time.
func (t loweredTime) times(factor float64) *expr.Node {
	return expr.Times(expr.Of(factor*t.steps), t.ticks)
}

// fading returns size·exp(−time/life) in the future, and 0 in the past.
func (t loweredTime) fading(size, life float64) *expr.Node {
	const vanished = -50 // an exponent that leaves nothing, and is far from underflow
	exponent := expr.Apply(expr.Max, expr.Times(expr.Of(-t.steps/life), expr.Apply(expr.Abs, t.ticks)), expr.Of(vanished))
	return expr.Times(expr.Table([]float64{0, size}, expr.Among(t.ticks, present/t.steps)), expr.Apply(expr.Exp, exponent))
}

// segment returns the position of the time's line: 0 before a past, then its segments, and then the future.
// It keeps x within a and b as (|x − a| − |x − b| + a + b)/2.
func (t loweredTime) segment(p *past) *expr.Node {
	n := float64(p.segments())
	length := p.Span / n
	distance := func(time, sign float64) *expr.Node {
		return expr.Times(expr.Of(sign*t.steps/length/2), expr.Apply(expr.Abs, expr.Sum(t.ticks, expr.Of(-time/t.steps))))
	}
	clamped := expr.Sum(distance(present-p.Span-length/2, 1), distance(present+length/2, -1), expr.Of(n/2+1))
	segment := expr.Apply(expr.Match, expr.Apply(expr.Floor, clamped))
	for k := range p.segments() + 2 {
		segment.Values = append(segment.Values, float64(k))
	}
	return segment
}
