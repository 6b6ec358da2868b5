package forecast

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

// parameters counts the numbers that a forecast is made of.
func (r *run) parameters() float64 {
	parts := r.chosen.parts
	count := 1 + len(r.terms.columns)
	for _, has := range []bool{parts.Slope, parts.Drift} {
		if has {
			count++
		}
	}
	for _, wave := range parts.Waves {
		count++
		if wave.Frequency() < 0.4999 { // else its sine is 0 at every step
			count++
		}
	}
	return float64(count)
}

// describe fills in the summary of a final fit.
func (r *run) describe(result *fit.Result) error {
	m, s := r.model, &result.Summary
	if err := r.reportTerms(result); err != nil {
		return err
	}
	scale := m.layout.TargetFrame().Scale()
	f := &summary.Forecast{
		Date: m.date.input.Name, Last: m.date.format(m.Time.Last), Step: m.date.steps(m.Time.Spacing, 1),
		Trend: r.trend, Seasons: []string{},
		Slope: (m.State.Slope + m.State.Drift) / scale, Drift: m.State.Drift / scale, HalfLife: math.NaN(),
	}
	if r.chosen.parts.Slope {
		f.HalfLife = math.Ln2 * m.State.SlopeLife
	}
	weight := math.Ldexp(r.data.TypicalWeight(), m.layout.WeightExponent)
	for k, variance := range m.Errors.Forward {
		if steps := math.Ldexp(1, k); k == 0 || steps <= m.Past.Span/3 { // further ones rest on the model alone
			sd := math.Sqrt(variance+m.Errors.Row/weight) / scale
			f.Errors = append(f.Errors, summary.ForwardError{Steps: int64(steps), Ahead: m.date.steps(m.Time.Spacing, steps), SD: sd})
		}
	}
	var adjectives []string
	for _, season := range r.chosen.seasons {
		f.Seasons = append(f.Seasons, season.Name)
		adjectives = append(adjectives, season.Adjective)
	}
	s.Forecast, s.Title = f, "Forecast with a "+r.trend+" trend"
	switch {
	case len(adjectives) == 1:
		s.Title += " and a " + adjectives[0] + " season"
	case len(adjectives) > 1:
		s.Title += " and " + words.List(adjectives) + " seasons"
	}
	return nil
}

// reportTerms gives the coefficients of all the columns but the intercept and the date, whose place the trend takes.
func (r *run) reportTerms(result *fit.Result) error {
	m := r.model
	basis := linear.NewBasis(m.layout)
	shifted := dd.NewVector(m.layout.Width())
	copy(shifted.Hi, basis.ToShifted(m.Stable))
	values := basis.FromShifted(shifted).Estimates
	for j, estimate := range r.start.Estimates {
		if math.IsNaN(estimate) && j != m.date.column {
			values[j] = estimate
		}
	}
	if err := (fit.Estimates{Values: values, Dependence: r.start}).Report(result, r.data, r.level); err != nil {
		return err
	}
	s := &result.Summary
	s.Coefficients = slices.Delete(s.Coefficients, m.date.column, m.date.column+1)[1:]
	return nil
}
