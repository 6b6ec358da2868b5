// Package loss measures predictions. Folds, the ranking of candidates and the
// verdict all go by an estimator's Loss, whereas RMSE, MAE and R² are always reported.
package loss

// Loss is the cost of a prediction, such as a unit deviance. It is 0 for a
// perfect one, and among constants the weighted mean has the least of it.
type Loss func(actual, predicted float64) float64

// Squared is the squared error. It is nil, the zero value, since sums of
// squares have their own arithmetic: moments give them with no pass over the rows.
var Squared Loss
