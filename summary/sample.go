package summary

import "slices"

// Sample is enough of a table's rows for a picture: all of a short table, and
// of a long one a fair sample and the outliers.
type Sample struct {
	// Rows counts the usable rows of the table.
	Rows int64
	// Columns names the values of each point. The model's inputs come first.
	Columns []string
	// Points are in the order of the table.
	Points []Point
	// Score is the model's error on all the usable rows. It is nil unless they were all read, with their response.
	Score *Score
	// Rates is nil unless the model has a family, and the rows hold the response.
	Rates    *Rates
	Warnings []string
	// Groups takes the place of the points, for a model that has groups. It holds
	// the samples of the first 12 that have rows, by their positions among the model's.
	Groups map[int]*Sample
}

// Point is a row of a [Sample]. Only a few of the most influential have a Line.
type Point struct {
	Row
	// Values holds numbers as they are, times in days, and levels by their position among the model's.
	Values []float64
	// Actual and Predicted are in the response's own units.
	Actual, Predicted, Weight float64
	// Trials is what a binomial response is a share of, and otherwise 1.
	Trials float64
	// Error is Studentised where that is defined, and otherwise the residual times the root of the weight.
	// Under a family it is the quantile residual, which is standard normal if the model is right.
	Error float64
	// Normal is where a standard normal value of the same rank as Error would lie, or NaN if the rank is unknown.
	Normal float64
	// Outlier marks a row that was kept for being extreme, and is no part of the fair sample.
	Outlier bool
}

// Complete reports whether the sample holds every usable row.
func (s *Sample) Complete() bool { return s != nil && int64(len(s.Points)) == s.Rows }

// Column returns the position of a column among each point's values, or −1.
func (s *Sample) Column(name string) int {
	if s == nil {
		return -1
	}
	return slices.Index(s.Columns, name)
}

// Curve is predictions along one input, in the response's own units. They are NaN where the model has none.
type Curve struct {
	Values []float64
	// Confidence covers the mean response, and Prediction a new row's. Each is empty if the model cannot give it.
	Confidence, Prediction Band
}

// Band is limits around a [Curve].
type Band struct{ Low, High []float64 }

// BasisColumn is a basis function along one input: a unit of a net's last hidden layer,
// or a column of a linear model as the solver saw it, with powers centred and scaled.
type BasisColumn struct {
	Term string
	// Learned says that the fit chose the function's shape, and not only its weight.
	Learned bool
	Values  []float64
	// Weighted holds its part of the fitted value. The parts add up to that.
	Weighted []float64
}
