package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/summary"
)

func (s *scene) binomial() bool { return s.family != nil && s.family.Name == family.Binomial }

// yesOrNo reports whether each row is one trial, which says next to nothing by itself.
func (s *scene) yesOrNo() bool { return s.binomial() && s.fitted.Layout.Trials == "" }

// predictsRows reports whether a curve gives the interval of a new row, which trials or an exposure would change.
func (s *scene) predictsRows() bool { return !s.binomial() && s.exposure < 0 }

func (s *scene) lacksSpread() string {
	return cmp.Or(needs(!s.yesOrNo(), "a response that is more than a yes or a no"), s.lacksRows())
}

// meanName says what a curve is the height of: a probability, a rate, or else the response.
func (s *scene) meanName() string {
	switch l := s.fitted.Layout; {
	case l.Outcomes != nil:
		return "P(" + s.quantity() + " = " + l.Outcomes[1] + ")"
	case s.binomial():
		return "P(" + s.quantity() + ")"
	case s.exposure >= 0:
		return s.quantity() + " / " + s.inputs[s.exposure].Name
	}
	return s.quantity()
}

// fittedName says what the terms add up to.
func (s *scene) fittedName() string {
	switch {
	case s.family == nil:
		return s.summary.Response
	case s.family.Link == family.Identity:
		return s.meanName()
	case s.exposure >= 0:
		return "log(" + s.meanName() + ")"
	}
	return s.family.Link.Name + " " + s.meanName()
}

// measure names what the model's errors go by.
func (s *scene) measure() string {
	if s.family != nil {
		return "mean deviance"
	}
	return "RMSE"
}

// meanAxis is responseAxis for a picture with a curve.
func (s *scene) meanAxis(values ...[]float64) chart.Axis {
	if s.family != nil {
		return chart.Axis{Label: s.meanName()}
	}
	axis := s.responseAxis(values...)
	if c := s.summary.Curve; c != nil && c.Name == "power_law" { // which is straight between two log axes
		if x, _ := s.inputAxis(0, 2); x.Scale == chart.Log {
			axis.Scale = logIfWide(10, values...)
		}
	}
	return axis
}

// meanRange returns the ends of an axis that covers some points, and as much of the curves as does not flatten those.
func (s *scene) meanRange(points, curves [][]float64) []float64 {
	low, high := extent(slices.Concat(points, curves)...)
	if _, top := extent(points...); top > 0 {
		high = min(high, 2*top)
	}
	low, high = widened(chart.Linear, 0.2, []float64{low, high})
	if s.binomial() {
		high = min(high, 1)
	}
	return []float64{max(low, 0), high}
}

// perExposure turns a count into a rate, if the model has an exposure.
func (s *scene) perExposure(count coordinate) coordinate {
	return func(points []summary.Point) []float64 {
		rates := count(points)
		for r := 0; s.exposure >= 0 && r < len(rates); r++ {
			rates[r] /= points[r].Values[s.exposure]
		}
		return rates
	}
}

// fair returns a sample without the rows that it kept for being extreme.
func fair(sample *summary.Sample) *summary.Sample {
	if sample == nil {
		return nil
	}
	return &summary.Sample{Points: filter(sample.Points, func(p summary.Point) bool { return !p.Outlier })}
}

func (s *scene) fairNote() string {
	if shown := len(fair(s.Rows).Points); int64(shown) < s.Rows.Rows {
		return fmt.Sprintf("This is a fair sample of %s of the %s rows. ", words.Whole(shown), words.Whole(s.Rows.Rows))
	}
	return ""
}

func (s *scene) residualName() string {
	if s.family.HasQuantileResiduals() {
		return "Quantile residual"
	}
	return "Deviance residual"
}

// quantileResiduals is the residuals of a count or an amount.
func (s *scene) quantileResiduals() *Picture {
	panel := chart.Panel{X: s.responseAxis(), Y: chart.Axis{Label: s.residualName()}}
	panel.X.Label = "Predicted " + panel.X.Label
	if !s.binomial() && !s.separated() {
		panel.X.Scale = logIfWide(20, column(s.Rows, predicted), column(s.Test, predicted))
	}
	s.scatter(&panel, predicted, by(func(p summary.Point) float64 { return p.Error }), ample)
	panel.Add(chart.Mark{Shape: chart.Rule, Ink: chart.Blue, Y: []float64{0}, Size: 1.5})
	const caption = "Look for an even, level band from −2 to 2: a curve means that a term is missing, " +
		"and a wider band or a fan that the family does not suit."
	return newPicture("Residuals", caption, s.sampleNote(), panel)
}

func (s *scene) separated() bool {
	return s.summary.Family != nil && s.summary.Family.Separation != nil
}

// binnedResiduals is the residuals of a yes or a no.
func (s *scene) binnedResiduals() *Picture {
	panel := chart.Panel{X: chart.Axis{Label: "Predicted " + s.meanName()}, Y: chart.Axis{Label: "Observed less predicted"}}
	panel.Add(chart.Mark{Shape: chart.Rule, Ink: chart.Blue, Y: []float64{0}, Size: 1.5})
	for _, m := range s.binMarks(byPrediction, predicted, by(func(p summary.Point) float64 { return p.Actual - p.Predicted })) {
		m.Loose = false
		panel.Add(m)
	}
	const caption = "Most bars should cross 0, in no pattern: a curve means that a term is missing, or that another link would suit."
	return newPicture("Binned residuals", caption, s.binsNote(), panel)
}

// interval returns the score interval of a bin's mean. For a probability that is Wilson's,
// and otherwise it takes the variance to be proportional to the mean.
func (s *scene) interval(bin summary.Bin) (low, high float64) {
	z := math.Sqrt2 * math.Erfinv(s.summary.Level)
	y := bin.Observed
	if s.binomial() {
		k := z * z / bin.Weight
		reach := math.Sqrt(k*y*(1-y) + k*k/4)
		return max((y+k/2-reach)/(1+k), 0), min((y+k/2+reach)/(1+k), 1)
	}
	k := z * z * bin.StdError * bin.StdError / bin.Predicted
	reach := math.Sqrt(k*y + k*k/4)
	return max(y+k/2-reach, 0), y + k/2 + reach
}
