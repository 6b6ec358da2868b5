package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

const (
	// An outlier is gross if it lies so many standard deviations from the fit,
	// and so many times as far as any ordinary row.
	grossSize, grossGap = 5, 1.6
	// wildSize needs no gap: not even exponential tails reach it in a billion rows.
	wildSize = 16
)

// outliers are the rows whose residuals stand apart from all the others.
type outliers struct {
	bin
	first []summary.Row
	// sd is that of the other rows' residuals, share is the outliers' part of the SSE, and p is their p-value.
	sd, share, p float64
}

// outliers finds the largest group, up to an eighth of the rows, that stands
// apart. Each is measured by the rest alone, so that one cannot mask another.
func (s Subject) outliers(e *extremes) (found outliers) {
	if s.twoValued() { // the rarer value is no outlier
		return found
	}
	n := float64(s.Tally.Rows)
	sse := s.Fit.SSE / s.Fit.RMSE / s.Fit.RMSE // in the units of the sizes
	bins := slices.DeleteFunc(slices.Clone(e.sizes[:]), func(b bin) bool { return b.rows == 0 })
	var all, top bin
	for _, b := range bins {
		all.join(b)
	}
	for i := len(bins) - 1; i > 0; i-- {
		top.join(bins[i])
		df := s.Fit.ResidualDF - float64(top.rows)
		if top.rows > max(s.Tally.Rows/8, 1) || df < 4 {
			break
		}
		sd := math.Sqrt(max(all.squares-top.squares, 0) / float64(all.rows-top.rows))
		if top.rows == 1 { // the SSE without one row is known exactly
			sd = math.Sqrt(max(sse-top.squares, 0) / df)
		}
		sd = max(sd, 1e-6) // less is rounding
		size := top.least / sd
		p := linear.TTails(size, df) * n // Bonferroni's bound
		apart := size > grossSize && top.least > grossGap*bins[i-1].most
		// On clean data, a net's own errors are uneven.
		slight := s.Fit.Flexible && top.least*s.Fit.RMSE < s.Fit.ResponseSD/4
		if p < chance && !slight && (apart || size > wildSize) {
			found = outliers{bin: top, sd: sd, share: top.squares / all.squares, p: p}
		}
	}
	found.first = e.largest.rows()[:min(int64(len(e.largest)), found.rows)]
	return found
}

// findings returns the concern, unless there are no outliers but the rows that are blamed already.
func (o outliers) findings(blamed []summary.Row) []summary.Finding {
	var places []string
	fresh := false
	for _, row := range o.first {
		places = append(places, place(row))
		fresh = fresh || !slices.ContainsFunc(blamed, func(other summary.Row) bool { return place(other) == place(row) })
	}
	if !fresh {
		return nil
	}
	finding := summary.Finding{Name: summary.Outlier, Statistic: o.most / o.sd, P: o.p, Concern: true}
	distance := words.Number(finding.Statistic, 2)
	if finding.Statistic > 1000 {
		distance = "more than 1,000"
	}
	finding.Text = fmt.Sprintf("%s is a gross outlier, %s standard deviations from the fit to the other rows; check for a slip there",
		places[0], distance)
	if rest := o.rows - int64(len(places)); rest > 0 {
		places = append(places, words.Count(rest, "other row"))
	}
	if o.rows > 1 {
		finding.Text = fmt.Sprintf("%s are gross outliers, the worst %s standard deviations from the fit; check for slips there",
			words.List(places), distance)
	}
	return []summary.Finding{finding}
}
