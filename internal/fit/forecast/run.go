package forecast

import (
	"context"
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/structural"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// run is one fit.
type run struct {
	*estimator
	data   *rows.Data
	job    fit.Job
	pooled *pooled
	model  *model

	chosen settings
	system *linear.System
	start  *linear.Solution // of least squares
	terms  *terms
	// series is the periods' responses less the terms. A weight of 1 in it is the periods' mean weight.
	series     structural.Series
	meanWeight float64
}

// leastDates is the fewest from which a forecast has an interval.
const leastDates = 3

// settle chooses the clock, the seasons and the parts of the series.
func (r *run) settle() error {
	dates := r.pooled.dates()
	last := dates[len(dates)-1]
	if r.job.Final && len(dates) < leastDates {
		return r.data.Fault("a forecast needs rows of at least %d dates, but there are %d; leave out --trend and --seasons",
			leastDates, len(dates))
	}
	if r.settled != nil {
		r.chosen = *r.settled
		r.model.Time = clock{r.chosen.spacing, last}
		return nil
	}
	spacing := r.model.date.spacing(dates)
	seasons := r.seasons
	if r.anySeasons && design.IsDate(r.model.date.input) {
		seasons = spacing.Seasons(last - dates[0])
	}
	for _, season := range seasons {
		if r.job.Final && !spacing.Resolves(season) {
			return r.data.Fault("dates that are %s apart cannot show a %s season; take %s out of --seasons",
				spacing.Steps(1), season.Adjective, season.Name)
		}
	}
	parts := structural.Model{Slope: r.trend != fit.LevelTrend, Drift: r.trend == fit.DriftTrend, Waves: waves(seasons, spacing)}
	r.chosen = settings{spacing: spacing, seasons: seasons, parts: parts}
	r.model.Time = clock{spacing, last}
	return nil
}

// estimate finds the terms, the tuning, the last state and the past.
func (r *run) estimate(ctx context.Context) (err error) {
	m, parts := r.model, r.chosen.parts
	r.system, r.start = r.data.Moments.System(r.job.Train), r.data.Solve(r.job.Train)
	r.terms = newTerms(r.system, r.start, r.pooled, m.date)
	r.meanWeight = r.system.Weight.Hi / float64(len(r.pooled.periods))
	for _, own := range r.pooled.periods {
		r.series.Times = append(r.series.Times, m.Time.steps(own.date))
		r.series.Weights = append(r.series.Weights, own.weight/r.meanWeight)
	}
	r.series.Values = r.terms.remainders(r.pooled.periods)
	if r.settled == nil {
		r.estimateTerms(parts.Usual(r.series))
		if r.chosen.tuning, err = parts.Tune(ctx, r.series); err != nil {
			return err
		}
	}
	r.estimateTerms(r.chosen.tuning)
	m.Stable = r.terms.stable(m.layout.Width())
	if r.job.Final {
		r.takeOutcome(parts.Run(r.chosen.tuning, r.series.Latest(parts.Memory())))
	} else {
		m.State = parts.Last(r.chosen.tuning, r.series.Latest(parts.Memory()))
	}
	m.Waves = parts.Waves
	// A transform that leaves 0 in place, as a root does, needs the same floor as none. A logarithm needs none.
	frame := m.layout.TargetFrame()
	m.Nonnegative = r.pooled.lowest >= -frame.Shift() && m.layout.Offset < 0 && m.layout.Response.Restore(0) == 0
	return nil
}

func (r *run) estimateTerms(tuning structural.Tuning) {
	latest := r.series.Latest(r.chosen.parts.Memory())
	periods := r.pooled.periods
	r.terms.estimate(r.chosen.parts, tuning, latest, periods[len(periods)-latest.Len():])
	r.series.Values = r.terms.remainders(periods)
}

// takeOutcome divides the variances of a period's forecast into what its rows share, and what each has of its own.
func (r *run) takeOutcome(out structural.Outcome) {
	r.model.State = out.State
	s := spread{Row: r.terms.rowVariance(), DF: out.DF}
	if math.IsNaN(s.Row) {
		s.Row = min(out.Noise, out.Variances[0]) * r.meanWeight
	}
	for _, variance := range out.Variances {
		s.Forward = append(s.Forward, max(variance-s.Row/r.meanWeight, 0))
	}
	r.model.Errors = s
}

// fitPast sets the model's past, and returns the squares of its residuals, but for those of the time within a period.
func (r *run) fitPast() (sse float64) {
	m, s := r.model, r.series
	seasonal := make([]float64, s.Len())
	for i, time := range s.Times {
		seasonal[i] = m.seasonal(time)
	}
	segments := 64 // of which an Excel formula has room for only so many
	if seasons := r.chosen.seasons; len(seasons) > 0 {
		cycles := -s.Times[0] * m.Time.Step() / seasons[len(seasons)-1].Days
		segments = int(min(cycles, 24)) // a shorter segment would follow the season
	}
	m.Past = fitPast(s, seasonal, segments)
	for i, time := range s.Times {
		residual := s.Values[i] - m.Past.at(time, seasonal[i])
		sse += r.meanWeight * s.Weights[i] * residual * residual
	}
	return sse + r.terms.sse(r.terms.within)
}

// result completes the model, and describes it.
func (r *run) result(ctx context.Context) (_ *fit.Result, err error) {
	m := r.model
	sse := r.fitPast()
	settled := *r.estimator
	settled.settled = new(r.chosen)
	result := &fit.Result{
		Fitted: m, Settled: &settled,
		Summary: summary.Fit{Parameters: r.parameters(), Solver: summary.Run{Name: "kalman", Converged: true}},
		Traits:  fit.Traits{Flexible: true, Restraint: "A calmer trend, or fewer seasons, may do better."},
	}
	if r.tunedOnce {
		result.Nearby = &settled
	}
	if !r.job.Final {
		_, total := r.system.Response()
		result.Statistics = linear.Measure(m.layout, r.system.Rows, r.system.Weight.Hi, sse, total, r.parameters())
		return result, nil
	}
	if result.Statistics, err = fit.Measure(ctx, r.data, nil, m, r.parameters()); err != nil {
		return nil, err
	}
	result.ResidualSD = math.NaN() // the forward errors say more
	m.Errors.PastDF = max(result.ResidualDF-float64(m.Past.segments()-1), 1)
	m.Errors.Past = math.Ldexp(result.SSE, 2*m.layout.TargetFrame().Exponent+m.layout.WeightExponent) / m.Errors.PastDF
	return result, r.describe(result)
}
