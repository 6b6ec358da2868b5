package regress

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/num/neural"
	"github.com/regress/regress/internal/train"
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

// DivergedError means that the learning rate was too large, and the loss blew up.
type DivergedError struct {
	Rate  float64
	Epoch int
}

func (e *DivergedError) Error() string {
	return fmt.Sprintf("the fit diverged in epoch %d: the learning rate %v is too large; lower --lr, or leave it out to have it chosen", e.Epoch, e.Rate)
}

// public turns an optimiser's error into this package's.
func public(err error) error {
	if diverged, ok := errors.AsType[*descent.DivergedError](err); ok {
		return &DivergedError{diverged.Rate, diverged.Epoch}
	}
	if refused, ok := errors.AsType[*descent.OptionError](err); ok {
		return &OptionError{Option: "--" + refused.Option, Problem: refused.Reason}
	}
	return err
}

func (s *Spec) steps() neural.Options {
	d := &s.Descent
	options := neural.Options{
		Options: descent.Options{Rate: d.Rate, Epochs: d.Epochs, Batch: d.Batch, Momentum: d.Momentum, Betas: d.Betas, NoShuffle: d.NoShuffle, Seed: s.Seed, Progress: d.Progress},
		Hidden:  s.Hidden, Activation: neural.Activation(s.Activation), Init: d.Init, AnyHeldOut: s.Checks == AllChecks,
	}
	if slices.Equal(s.Hidden, AutoHidden()) {
		options.Hidden = nil
	}
	if s.Solver != Exact {
		options.Method = descent.Method(s.Solver)
	}
	if s.Ridge.given && !s.Ridge.auto {
		options.Ridge = &s.Ridge.value
	}
	return options
}

func (s *Spec) watch() train.Watch {
	return train.Watch{Trace: s.Descent.Trace, CheckGradient: s.Descent.CheckGradient, Bare: s.Checks == NoChecks}
}

func (s *Spec) checkDescent() error {
	method, d := s.method(), &s.Descent
	switch {
	case d.Memory < 0:
		return badOption("--memory", "must be more than 0")
	case s.Activation != "" && !method.IsNet:
		return badOption("--activation", "is for a net; add --hidden")
	case method.IsNet && s.Solver == Exact:
		return badOption("--solver", "exact is for linear models; leave it out, or leave out --hidden")
	case method.Iterative() && (method.Lasso > 0 || method.AutoLasso):
		return badOption("--lasso", "has no gradient at 0, so it needs a linear model and the exact solver; use --ridge, or leave out --solver and --hidden")
	case method.IsNet:
		return public(method.Steps.Validate(0))
	case method.Iterative():
		return public(method.Steps.Options.Validate())
	}
	for _, option := range []struct {
		name  string
		given bool
	}{
		{"--lr", d.Rate != nil}, {"--epochs", d.Epochs != nil}, {"--batch", d.Batch != 0}, {"--momentum", d.Momentum != 0}, {"--betas", d.Betas != nil},
		{"--init", d.Init != nil}, {"--no-shuffle", d.NoShuffle}, {"--trace", d.Trace != nil}, {"--check-gradient", d.CheckGradient},
	} {
		if option.given {
			return badOption(option.name, "is for a solver that takes steps; add --solver gd, sgd, adam or lbfgs")
		}
	}
	return nil
}
