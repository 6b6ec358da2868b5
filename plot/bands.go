package plot

import (
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/summary"
)

// The opacities of the prediction band and the confidence band.
const paleBand, darkBand = 0.11, 0.24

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
	if s.coversPanel(band) {
		return "The " + s.percent() + " prediction band is far wider than the data, and is not drawn. "
	}
	panel.Add(bandMark(x, band, s.percent()+" prediction band"+s.atTypicalWeight(), paleBand))
	return ""
}

func isPredictionBand(m chart.Mark) bool { return m.Shape == chart.Band && m.Opacity == paleBand }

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
	if s.summary.Weights == "" {
		return ""
	}
	return " at a typical weight (" + words.Number(s.fitted.Weight, 3) + ")"
}
