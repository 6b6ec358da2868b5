package outlier

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/num/anderson"
)

// Iteration steers reweighted least squares, whatever finds the steps. It speeds them up, and says when to stop.
type Iteration struct {
	// Tolerance is the step that ends it, in standard errors.
	Tolerance float64
	// Rows counts those of the fit, and Floor is their [Floor].
	Rows, Floor float64
	// Reach is the length of the last step, and Steps counts them.
	Reach float64
	Steps int
	// Settled is false until it has ended by itself, and not for having taken too long.
	Settled bool

	mixer    anderson.Mixer
	shortest float64
	since    int // the steps since the shortest
}

// NewIteration returns one that has taken no step.
func NewIteration(tolerance, rows, floor float64) *Iteration {
	return &Iteration{Tolerance: tolerance, Rows: rows, Floor: floor, Reach: math.Inf(1), shortest: math.Inf(1)}
}

// Tolerance returns the one for a fit to so many rows, which is final or need only predict.
// The longer a table is, the smaller a standard error is beside its coefficient.
func Tolerance(rows float64, final bool) float64 {
	if !final {
		return 1e-4
	}
	return min(max(1e-11*rows, 1e-10), 1e-6)
}

// Done reports whether it has ended.
func (it *Iteration) Done() bool {
	const mostSteps, mostIdle = 1000, 200
	return it.Settled || it.Steps >= mostSteps || it.since >= mostIdle
}

// Advance returns the point after one whose step and scale are given. The metric multiplies a move by the
// weighted cross-products of the columns, so that a move's length is that of the change in the residuals.
func (it *Iteration) Advance(point, step []float64, scale float64, metric func([]float64) []float64) []float64 {
	const (
		near     = 0.05 // the move, as a share of the scale, from which the iteration is nearly linear
		patience = 20   // the steps after which longer moves are mixed too, as when the scale is on its way to 0
		stall    = 20   // the steps without progress after which short ones are put down to rounding
	)
	it.Reach = math.Sqrt(max(floats.Dot(step, metric(step)), 0))
	it.Steps++
	it.since++
	if it.Reach < it.shortest {
		it.shortest, it.since = it.Reach, 0
	}
	short := it.Reach <= it.Tolerance*scale || it.Move() <= 1e-3*it.Floor
	it.Settled = short || it.since >= stall && it.Reach <= 1e-3*scale
	if !(it.Move() < near*scale) && it.Steps < patience {
		it.mixer.Forget()
	}
	return it.mixer.Next(point, step, metric)
}

// Move returns how far the last step moved a typical residual.
func (it *Iteration) Move() float64 { return it.Reach / math.Sqrt(it.Rows) }

// Drift returns the share of a scale by which the last step may have changed it, for [Gauge.Expect].
func (it *Iteration) Drift(scale float64) float64 {
	const most, fewest = 0.1, 1000 // the latter is about the rows that the window of a median holds
	return min(it.Move()/scale, most) + fewest/it.Rows
}

// Unsettled is the warning for an iteration that took too long.
const Unsettled = "the weights did not settle, so the estimates are rough, as when the rows are few for the terms; use fewer terms"
