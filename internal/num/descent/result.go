package descent

import (
	"errors"
	"fmt"
)

// Stop says why a run ended, in words that follow "stopped because".
type Stop string

// The reasons to stop.
const (
	Flat       Stop = "the gradient vanished"
	Stalled    Stop = "the loss stopped falling"
	Annealed   Stop = "the learning rate decayed to 0"
	EpochsDone Stop = "it ran the epochs asked for"
	EpochLimit Stop = "it reached the limit on epochs"
)

// Result reports on a run.
type Result struct {
	Method Method
	Stop   Stop
	Epochs int // or iterations, of a method that takes one step on all rows
}

// Converged reports whether the run ended by itself, rather than by a count.
func (r Result) Converged() bool { return r.Stop != EpochsDone && r.Stop != EpochLimit }

// DivergedError means that the steps were too long, and the loss blew up.
type DivergedError struct {
	Rate  float64
	Epoch int
}

func (e *DivergedError) Error() string {
	return fmt.Sprintf("the fit diverged in epoch %d: the learning rate %g is too large", e.Epoch, e.Rate)
}

// Errors of a run that cannot start.
var (
	ErrNoRows    = errors.New("there are no rows to train on")
	ErrNeedsRows = errors.New("sgd and adam need the rows, not only their moments")
	ErrOverflow  = errors.New("the loss overflows at the starting values; rescale the response, or start nearer with --init")
)
