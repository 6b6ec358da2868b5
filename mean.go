package regress

import "slices"

// Estimand is what a prediction estimates.
type Estimand string

// The estimands.
const (
	Mean     Estimand = "mean"
	Median   Estimand = "median"   // what undoing a transform of the response gives, if the residuals are symmetric
	Quantile Estimand = "quantile" // see [Model.Quantiles]
)

// Estimand returns what the model predicts with some options.
func (m *Model) Estimand(options PredictOptions) Estimand {
	if m.Quantiles() != nil {
		return Quantile
	}
	if m.present() == nil && !options.Mean && slices.ContainsFunc(m.fits(), func(own *Model) bool { return own.core.Median() }) {
		return Median
	}
	return Mean
}
