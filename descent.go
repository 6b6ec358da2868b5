package regress

import (
	"io"
	"math"
)

// Solver names a way to minimise the objective.
type Solver string

// The solvers. With none named, a linear model is Exact, and a net gets whichever suits it.
const (
	Exact Solver = "exact" // the normal equation
	GD    Solver = "gd"    // gradient descent on all the rows
	SGD   Solver = "sgd"   // on one row, or a batch, at a time
	Adam  Solver = "adam"
	LBFGS Solver = "lbfgs"
)

// Descent directs an iterative solver. Whatever is nil or 0 is chosen.
//
// With both Rate and Epochs, the run is the textbook one: a constant rate for
// exactly that many epochs, on all the rows, with no averaging, no early stop
// and no penalty that was not asked for. Otherwise it runs until it converges.
type Descent struct {
	Rate     *float64 // as in new(0.01)
	Epochs   *int
	Batch    int
	Momentum float64
	Betas    *[2]float64
	// Init is the start: one value for every parameter, or all of them, the
	// intercept first. A linear model's are in the user's units.
	Init      []float64
	NoShuffle bool

	// CheckGradient compares the gradient at the start with finite differences.
	CheckGradient bool
	// Trace receives CSV: epoch, sse, and then a linear model's coefficients. Epoch 0 is the start.
	Trace io.Writer
	// Progress is told, very often, the share of the run that is done and the latest mean squared error.
	Progress func(done, loss float64)
	// Memory is the most bytes of training rows to keep in memory; more go to a temporary file. 0 means 256 MiB.
	Memory int64
}

// AutoHidden returns the value of [Spec.Hidden] that has the net's shape chosen from the training rows.
func AutoHidden() []int { return []int{autoHidden} }

// autoHidden is no size that a caller could mean.
const autoHidden = math.MinInt
