package fit

// OfQuantile is a Fitted whose predictions are a quantile of the response, and not its mean.
type OfQuantile interface {
	// Quantile also returns the framed constant that fits that quantile best, which its scores are measured against.
	Quantile() (quantile, constant float64)
}

// Several is an Estimator that may make several models of one design, as it does of a list of quantiles.
type Several interface {
	// Each returns an estimator for each. They are all for one table, and share their passes over it.
	Each() []Estimator
}
