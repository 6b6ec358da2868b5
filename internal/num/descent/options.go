package descent

import (
	"cmp"
	"fmt"
	"math"
)

// Method names an optimiser.
type Method string

// The methods.
const (
	GD    Method = "gd"
	SGD   Method = "sgd"
	Adam  Method = "adam"
	LBFGS Method = "lbfgs"
	// Marquardt is reported by LevenbergMarquardt. Options cannot ask for it.
	Marquardt Method = "levenberg-marquardt"
)

// NeedsRows reports whether the method steps on batches of rows.
func (m Method) NeedsRows() bool { return m == SGD || m == Adam }

// Options direct a run. Whatever is nil or 0 is chosen.
type Options struct {
	Method    Method
	Rate      *float64
	Epochs    *int
	Batch     int
	Momentum  float64     // for GD and SGD
	Betas     *[2]float64 // for Adam
	NoShuffle bool
	Seed      uint64

	// Trace is called at the start, as epoch 0, and after each epoch. It must
	// not keep w. An error ends the run.
	Trace func(epoch int, sse float64, w []float64) error
	// RoughTrace saves Trace its pass over the rows, where it would need one: the
	// sse is then summed over the steps of the epoch, each before it was taken.
	RoughTrace bool
	// Progress is told the fraction of the run that is done, and the latest
	// mean squared error. It may be called very often.
	Progress func(done, loss float64)
}

// Textbook reports whether the run is fully prescribed: a constant rate for
// exactly so many epochs.
func (o *Options) Textbook() bool { return o.Rate != nil && o.Epochs != nil }

// BatchSize returns the rows in a step of a run with a rate and epochs, or 0 for all.
func (o *Options) BatchSize() int {
	switch o.Method {
	case SGD:
		return cmp.Or(o.Batch, 1)
	case Adam:
		return cmp.Or(o.Batch, 32)
	}
	return o.Batch
}

// OptionError is an option out of range, or in conflict with another.
type OptionError struct {
	Option string // as the command spells it, without dashes
	Reason string
}

func (e *OptionError) Error() string { return e.Option + ": " + e.Reason }

// Refuse returns an OptionError.
func Refuse(option, format string, values ...any) error {
	return &OptionError{option, fmt.Sprintf(format, values...)}
}

// Validate returns an OptionError for the first fault in the options.
func (o *Options) Validate() error {
	fraction := func(x float64) bool { return x >= 0 && x < 1 }
	switch m := o.Method; {
	case m != GD && m != SGD && m != Adam && m != LBFGS:
		return Refuse("solver", "must be exact, gd, sgd, adam or lbfgs, not %q", m)
	case o.Rate != nil && (!(*o.Rate > 0) || math.IsInf(*o.Rate, 0)):
		return Refuse("lr", "must be a finite learning rate above 0, not %g", *o.Rate)
	case o.Epochs != nil && *o.Epochs < 0:
		return Refuse("epochs", "must be 0 or more, not %d", *o.Epochs)
	case o.Batch < 0:
		return Refuse("batch", "must be 1 or more, not %d", o.Batch)
	case !fraction(o.Momentum):
		return Refuse("momentum", "must be at least 0 and below 1, not %g", o.Momentum)
	case o.Betas != nil && (!fraction(o.Betas[0]) || !fraction(o.Betas[1])):
		return Refuse("betas", "must each be at least 0 and below 1, not %g,%g", o.Betas[0], o.Betas[1])
	}
	return o.conflict()
}

// conflict finds an option that the method has no use for.
func (o *Options) conflict() error {
	switch m := o.Method; {
	case o.Rate != nil && m == LBFGS:
		return Refuse("lr", "is not for lbfgs, which finds its own step; leave it out")
	case o.Batch != 0 && !m.NeedsRows():
		return Refuse("batch", "is for sgd and adam; %s uses all rows at each step", m)
	case o.Momentum != 0 && m != GD && m != SGD:
		return Refuse("momentum", "is for gd and sgd, not %s", m)
	case o.Betas != nil && m != Adam:
		return Refuse("betas", "is for adam, not %s", m)
	}
	return nil
}

// Start returns the size parameters that a run starts from: zeros if values is
// empty, one value for all, or a full list.
func Start(values []float64, size int) ([]float64, error) {
	if len(values) > 1 && len(values) != size {
		return nil, Refuse("init", "has %d values, but the model has %d parameters", len(values), size)
	}
	w := make([]float64, size)
	if len(values) == 0 {
		return w, nil
	}
	for i := range w {
		w[i] = values[i%len(values)]
		if !finite(w[i]) {
			return nil, Refuse("init", "must be finite, not %g", w[i])
		}
	}
	return w, nil
}

func valueOr[V int | float64 | [2]float64](given *V, fallback V) V {
	if given == nil {
		return fallback
	}
	return *given
}
