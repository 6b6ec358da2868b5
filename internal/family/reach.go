package family

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Reach bounds a step of Newton's that is taken as the last, where a few digits serve. Its error is about its square.
type Reach struct {
	// Deviance bounds its squared length under the working weights, as a share of the deviance.
	Deviance float64
	// Size bounds it as a Search measures it, which heeds a column that few rows have.
	Size float64
}

// Fair leaves five digits of the deviance of held-out rows.
var Fair = Reach{2e-4, 0.2}

// FoldsNear reports whether the rows are so many that a fit to most of them is likely to lie within a Fair reach of the fit to all.
// Each fold has moments of its own, so they must be few.
func FoldsNear(rows int64, columns, folds int) bool { return rows > 400*int64(columns) && folds <= 20 }

// Covers reports whether a step from some coefficients is within reach, given the deviance there and the step's squared length.
func (r Reach) Covers(link *Link, from, step []float64, squared, deviance float64) bool {
	largest := max(floats.Norm(from, math.Inf(1)), NewSearch(link, from).Floor)
	return squared < r.Deviance*deviance && floats.Norm(step, math.Inf(1)) < r.Size*largest
}
