package plot

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/summary"
)

// Bands says which bands go around a curve.
type Bands string

// The choices of bands. A confidence band covers the mean response, and a prediction band a new row's.
const (
	BothBands      Bands = "both"
	ConfidenceBand Bands = "confidence"
	PredictionBand Bands = "prediction"
	NoBands        Bands = "none"
)

func (b Bands) check() error {
	if !slices.Contains([]Bands{"", BothBands, ConfidenceBand, PredictionBand, NoBands}, b) {
		return badOption("--bands", "must be confidence, prediction, both or none, but is %q", b)
	}
	return nil
}

func (b Bands) asksConfidence() bool { return b == ConfidenceBand || b == BothBands }
func (b Bands) asksPrediction() bool { return b == PredictionBand || b == BothBands }

// keep takes from the panels the bands that were not asked for. It returns an error if they lack one that was.
func (b Bands) keep(panels []chart.Panel) error {
	if b == "" {
		return nil
	}
	var hasConfidence, hasPrediction bool
	for i, p := range panels {
		hasConfidence = hasConfidence || slices.ContainsFunc(p.Marks, isConfidenceBand)
		hasPrediction = hasPrediction || slices.ContainsFunc(p.Marks, isPredictionBand)
		panels[i].Marks = filter(p.Marks, func(m chart.Mark) bool {
			return (b.asksConfidence() || !isConfidenceBand(m)) && (b.asksPrediction() || !isPredictionBand(m))
		})
	}
	const problem = "asks for a %s band, which this picture of this model does not have; leave it out"
	switch {
	case b.asksConfidence() && !hasConfidence:
		return badOption("--bands", problem, ConfidenceBand)
	case b.asksPrediction() && !hasPrediction:
		return badOption("--bands", problem, PredictionBand)
	}
	return nil
}

// The opacities of the prediction band, the confidence band, and a forecast's prediction band, which stands alone.
const paleBand, darkBand, forecastBand = 0.11, 0.24, 0.22

// bandMark returns a band's mark. If the model gave no limits, it has no coordinates, and a panel leaves it out.
func bandMark(x []float64, band summary.Band, legend string, opacity float64) chart.Mark {
	if !slices.ContainsFunc(band.Low, finite) {
		return chart.Mark{}
	}
	return chart.Mark{Shape: chart.Band, Ink: chart.Blue, Legend: legend, X: x, Y: band.Low, To: band.High, Loose: true, Opacity: opacity}
}

func (s *scene) confidenceBand(x []float64, band summary.Band) chart.Mark {
	return bandMark(x, band, s.percent()+" confidence band", darkBand)
}

// confidenceBars is the confidence band of a category.
func (s *scene) confidenceBars(x []float64, band summary.Band) chart.Mark {
	bars := bandMark(x, band, s.percent()+" confidence interval", 1)
	bars.Shape = chart.Bars
	return bars
}

// addPredictionBand adds the band, or returns a note that says why it does not.
func (s *scene) addPredictionBand(panel *chart.Panel, x []float64, band summary.Band) (note string) {
	switch bands := s.style.Bands; {
	case bands.asksPrediction():
	case bands != "" || s.summary.Sigma != "" && s.Rows != nil: // error bars show the spread already
		return ""
	case s.coversPanel(band):
		return "The " + s.percent() + " prediction band is far wider than the data, and is not drawn. "
	}
	mark := bandMark(x, band, s.percent()+" prediction band"+s.atTypicalWeight(), paleBand)
	mark.Brief = s.percent() + " PI"
	panel.Add(mark)
	return ""
}

// crossedBands returns a note if the prediction band is anywhere clearly narrower than the confidence band, as it may be at a quiet end.
func (s *scene) crossedBands(panel *chart.Panel, curve summary.Curve) string {
	const clearly = 0.8
	if s.summary.StdErrors != "" || s.style.Bands == PredictionBand || !slices.ContainsFunc(panel.Marks, isPredictionBand) {
		return ""
	}
	for i, low := range curve.Confidence.Low {
		if curve.Prediction.High[i]-curve.Prediction.Low[i] < clearly*(curve.Confidence.High[i]-low) {
			return "The confidence band takes the noise to be even; the prediction band follows it. "
		}
	}
	return ""
}

func isPredictionBand(m chart.Mark) bool {
	return m.Shape == chart.Band && (m.Opacity == paleBand || m.Opacity == forecastBand)
}

// isConfidenceBand counts the bars of a category's levels as one.
func isConfidenceBand(m chart.Mark) bool {
	return m.Shape == chart.Band && !isPredictionBand(m) || m.Shape == chart.Bars && m.Loose && m.Ink == chart.Blue
}

// coversPanel reports whether a band is everywhere so much wider than the responses that it would show nothing.
func (s *scene) coversPanel(band summary.Band) bool {
	const tallest = 1.8 // the axis stretches by up to 40% of the responses' range at each end
	low, high := extent(column(s.Rows, actual))
	for i := range band.Low {
		if !(band.High[i]-band.Low[i] > tallest*(high-low)) {
			return false
		}
	}
	return band.Low != nil && low < high
}

// atTypicalWeight states the weight that a prediction band is drawn for, if the rows have any.
func (s *scene) atTypicalWeight() string {
	if s.summary.Sigma != "" {
		return " at a typical σ (" + words.Number(1/math.Sqrt(s.fitted.Weight), 3) + ")"
	}
	if s.summary.Weights == "" {
		return ""
	}
	return " at a typical weight (" + words.Number(s.fitted.Weight, 3) + ")"
}
