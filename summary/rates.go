package summary

// Rates sets the responses of a model that has a family against its predictions. They are sums over
// every row that was read, and not over a [Sample]'s points. Under an exposure, they are for each unit of it.
type Rates struct {
	// Rows counts the rows that were summed.
	Rows int64
	// ByPrediction has the rows in order of their predictions.
	ByPrediction []Bin
	// ByInput has them along each of the first 64 inputs, with a bin for each level of a category of up to 512.
	ByInput [][]Bin
	// ByLevel is for a model of a number and a category of up to 6 levels. It has each level's rows along the number.
	ByLevel [][]Bin
	// ROC is nil unless the response is binomial, and has both outcomes.
	ROC *ROC
}

// Bin is some rows that lie close together. Its means are weighted by the rows' weights, trials and exposures.
type Bin struct {
	// At is the mean of what the rows were ordered by.
	At float64
	// Observed and Predicted are the means of the responses and of the predictions.
	Observed, Predicted float64
	// StdError is that of Observed, if the model is right.
	StdError float64
	// Weight is the sum of the weights.
	Weight float64
}

// ROC is the shares of the non-events and of the events that are predicted above a threshold, as that falls from 1 to 0.
type ROC struct {
	FalsePositives, TruePositives []float64
	// AUC is the area under the curve.
	AUC float64
}
