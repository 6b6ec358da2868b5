package plot

import (
	"cmp"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

func (s *scene) lacksCounts() string {
	counted := s.family != nil && s.family.FixedDispersion() && !s.yesOrNo()
	if lack := cmp.Or(needs(counted, "a model of counts: --family poisson or negbin, or --trials"), s.lacksRates()); lack != "" {
		return lack
	}
	fractional := func(p summary.Point) bool { return p.Actual != math.Trunc(p.Actual) }
	return needs(s.binomial() || !slices.ContainsFunc(s.Rows.Points, fractional), "a response of whole numbers")
}

func (s *scene) counts() *Picture {
	starts := probe.CountClasses(s.Rows)
	width := starts[1] - starts[0]
	x := each(starts, func(start float64) float64 { return start + (width-1)/2 })
	percents := func(sample *summary.Sample) (observed, expected []float64) {
		observed, expected = probe.CountShares(s.family, sample, starts)
		percent := func(share float64) float64 { return 100 * share }
		return each(observed, percent), each(expected, percent)
	}
	observed, expected := percents(s.Rows)
	panel := chart.Panel{X: chart.Axis{Label: s.quantity(), Scale: chart.Whole}, Y: chart.Axis{Label: "% of the rows"}}
	panel.Add(
		chart.Mark{Shape: chart.Bars, Ink: chart.Grey, X: x, Y: make([]float64, len(x)), To: observed, Size: 1.5},
		chart.Mark{Shape: chart.Line, Ink: chart.Blue, Legend: "Expected", X: x, Y: expected},
		chart.Mark{Shape: chart.Dots, Ink: chart.Black, Legend: "Observed", X: x, Y: observed},
	)
	if s.Test != nil {
		observed, expected = percents(s.Test)
		panel.Add(
			chart.Mark{Shape: chart.Dashes, Ink: chart.Vermilion, Legend: "Expected of the test rows", X: x, Y: expected, Size: 1.3},
			chart.Mark{Shape: chart.Crosses, Ink: chart.Vermilion, Legend: "Test rows", X: x, Y: observed},
		)
	}
	whole := func(count float64) string { return words.Number(count, 15) }
	note := "The last point is " + whole(starts[len(starts)-1]) + " or more"
	if starts[0] > 0 {
		note += ", and the first is under " + whole(starts[1])
	}
	if width > 1 {
		note += "; the others each cover " + whole(width) + " counts"
	}
	const caption = "The points should follow the line. More low and more high counts than expected mean over-dispersion."
	return newPicture("Observed and expected counts", caption, note+". "+s.fairNote(), panel)
}
