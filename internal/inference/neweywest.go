package inference

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/spool"
)

// neweyWest returns errors that allow for correlation up to some lag, with Bartlett's weights. Lags of −1 are chosen.
//
// One series follows sandwich::NeweyWest(prewhite = FALSE, adjust = TRUE). In a panel,
// lags stay within a unit, and the lags, the factor and the degrees of freedom are fixest's.
func (g Regression) neweyWest(ctx context.Context, lags int) (Errors, error) {
	s := g.Solution
	line, err := g.newTimeline(ctx)
	if err != nil {
		return Errors{}, err
	}
	records := spool.NewSorter(newRecorder(g.Data.Layout).width, g.Data.SpareMemory())
	defer records.Close()
	if err := line.sort(ctx, g, records); err != nil {
		return Errors{}, err
	}
	n := float64(s.Rows)
	errors := Errors{DF: s.ResidualDF(), Along: line.described(), Warnings: line.warnings}
	factor := n / s.ResidualDF()
	if periods := float64(len(line.periods)); periods > 0 {
		errors.DF, factor = periods-1, periods/(periods-1)*(n-1)/s.ResidualDF()
	}
	switch {
	case lags >= 0:
	case line.periods != nil:
		lags = int(math.Sqrt(math.Sqrt(float64(len(line.periods)))))
	default:
		if lags, err = g.chooseLags(ctx, records); err != nil {
			return Errors{}, err
		}
	}
	errors.Kind = "hac:" + strconv.Itoa(lags)
	if s.ResidualDF() <= 0 {
		return errors, nil
	}
	w := &window{recorder: newRecorder(g.Data.Layout), meat: newMeat(g.Data.Layout), span: float64(lags + 1), factor: factor}
	w.sums = make([]float64, s.Layout.Width())
	if err := line.each(ctx, g, records, w); err != nil {
		return Errors{}, err
	}
	meat := w.meat.sum()
	sandwich := s.Sandwich(meat, g.Data.Threads)
	errors.takeFrom(s, sandwich)
	errors.complete(s, sandwich, math.MaxInt)
	errors.Covariance.ShareMeat(meat)
	return errors, nil
}

// window sums the scores of the last lags + 1 periods. Two rows that are k apart share lags + 1 − k of its
// positions, so the sum of its squares has Bartlett's weights, at a cost that does not grow with the lags.
type window struct {
	*recorder
	meat         *meat
	span, factor float64
	now          float64   // the period
	records      []float64 // of the rows in it, each with its period for the second key
	room         []float64 // which the records lie in
	sums         []float64
}

// enter takes in a record of a later period.
func (w *window) enter(record []float64, period float64) {
	w.advance(period)
	w.add(w.sums, record, 1)
	if len(w.records)+w.width > cap(w.records) { // they have slid to the end of their room
		w.room = slices.Grow(w.room[:0], 2*len(w.records)+64*w.width)
		w.records = append(w.room, w.records...)
	}
	w.records = append(w.records, record...)
	w.records[len(w.records)-w.width+1] = period
}

// advance moves to a later period, and adds to the meat each position on the way.
func (w *window) advance(period float64) {
	for len(w.records) > 0 && w.now < period {
		leaves := w.records[1] + w.span
		next := min(leaves, period)
		w.meat.addSquare(w.sums, w.factor*(next-w.now)/w.span)
		w.now = next
		if next == leaves {
			w.add(w.sums, w.records, -1)
			w.records = w.records[w.width:]
		}
	}
	if len(w.records) == 0 {
		clear(w.sums) // of rounding
	}
	w.now = period
}

// chooseLags applies the rule of Newey and West (1994) to the sum of the scores of the plain columns, but for the constant.
func (g Regression) chooseLags(ctx context.Context, records *spool.Sorter) (int, error) {
	s := g.Solution
	plain := make([]float64, len(s.Estimates))
	for j, estimate := range s.Estimates {
		if !math.IsNaN(estimate) && (j > 0 || !s.Layout.Intercept || s.Rank == 1) {
			plain[j] = 1
		}
	}
	multiples := linear.NewBasis(s.Layout).FromPlain(plain)
	if g.Effects != nil { // the columns count as they are about their means
		multiples[0] = 0
		multiples[0] = -kernel.Dot(multiples, s.Totals.Hi[:len(plain)]) / s.Weight.Hi
	}
	n := float64(s.Rows)
	recent := make([]float64, int(4*math.Pow(n/100, 2.0/9))+1) // the latest first
	covariances := make([]float64, len(recent))
	c := newRecorder(g.Data.Layout)
	score := make([]float64, len(plain))
	err := records.Each(ctx, func(record []float64) {
		clear(score)
		c.add(score, record, 1)
		copy(recent[1:], recent)
		recent[0] = kernel.Dot(score, multiples)
		kernel.AddScaled(covariances, recent, recent[0])
	})
	sum, moment := covariances[0], 0.0
	for lag := 1; lag < len(covariances); lag++ {
		sum += 2 * covariances[lag]
		moment += 2 * float64(lag) * covariances[lag]
	}
	lags := 1.1447 * math.Cbrt(n*(moment/sum)*(moment/sum))
	if math.IsNaN(lags) { // as for a perfect fit
		return 0, err
	}
	return int(min(lags, math.MaxInt32)), err
}
