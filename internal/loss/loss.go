// Package loss measures predictions. Folds, the ranking of candidates and the
// verdict all go by an estimator's Loss, whereas RMSE, MAE and R² are always reported.
package loss

// Loss is the total cost of some predictions, such as their deviance. The weights may be nil.
// It is 0 for perfect ones, and among constants the weighted mean has the least of it.
type Loss func(actual, predicted, weights []float64) float64

// Squared is the squared error. It is nil, the zero value, since sums of
// squares have their own arithmetic: moments give them with no pass over the rows.
var Squared Loss
