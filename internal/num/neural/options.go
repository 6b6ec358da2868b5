package neural

import (
	"cmp"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/descent"
)

// Options direct training. Whatever is empty is chosen, the Method included.
// Trace receives no parameters, and follows the net that is kept, or the first
// of several.
type Options struct {
	descent.Options
	Hidden     []int // nil chooses the shape too, and may average several nets
	Activation Activation
	Ridge      *float64
	Init       []float64 // one value, or all: layer by layer, biases and then weights
	Deviance   *Deviance // nil for the squared error

	// The rest is for a self-tuned net, which has no Hidden.

	// Levels counts those of each category to embed. A row has the number of its level in each, after its inputs.
	Levels []int
	// Chosen, if set, takes the place of the search, but for a Ridge that is given.
	Chosen *Choices
	Tuning
	// Share, unless 0, scales the work of the nets that are kept, as for one member of an average.
	Share float64

	Threads     int   // 0 is every processor
	MemoryLimit int64 // in bytes; 0 is 1 GiB
	NoHeldOut   bool  // skip runs whose only purpose is the held-out error
	AnyHeldOut  bool  // make at least one such run, however long it takes
}

// Tuning narrows the work of a self-tuned net. The zero value asks for all of it.
type Tuning struct {
	Basis Basis
	Haste Haste
	// Unexplained is the share of the loss that some other model leaves. It sets the ridge of a glance.
	Unexplained float64
}

// Basis says whether a self-tuned net has ramps under it.
type Basis int

// The bases.
const (
	EitherBasis Basis = iota // the search decides
	NoRamps
	OnRamps
)

// Haste says how much of a self-tuned net is wanted.
type Haste int

// The degrees.
const (
	NoHaste  Haste = iota
	Briefly        // one net or two, with no rows held out: enough to be cross-validated
	Glancing       // one net from a short run, with no search: enough to tell whether nets are worth more
)

const mostLayers = 100

// inputsOf returns how many of some rows' columns are inputs, and not levels or offsets.
func (o *Options) inputsOf(columns int) int {
	if o.Deviance != nil && o.Deviance.Offsets {
		columns--
	}
	return columns - len(o.Levels)
}

// method returns the method asked for, or else the one that the other options imply.
func (o *Options) method() descent.Method {
	if o.Method == "" && o.Momentum != 0 {
		return descent.SGD
	}
	return cmp.Or(o.Method, descent.Adam)
}

// Validate returns a descent.OptionError for the first fault in the options.
// Before the number of inputs is known, 0 checks all that does not depend on it.
func (o *Options) Validate(inputs int) error {
	steps := o.Options
	steps.Method = o.method()
	if err := steps.Validate(); err != nil {
		return err
	}
	_, known := curves[cmp.Or(o.Activation, SiLU)]
	switch {
	case !known:
		return descent.Refuse("activation", "must be sigmoid, tanh, relu, silu or none, not %q", o.Activation)
	case o.Ridge != nil && (!(*o.Ridge >= 0) || math.IsInf(*o.Ridge, 0)):
		return descent.Refuse("ridge", "must be a finite number, 0 or more, not %g", *o.Ridge)
	case len(o.Hidden) == 0 && len(o.Init) > 0:
		return descent.Refuse("init", "needs the sizes of the hidden layers")
	case len(o.Hidden) == 0:
		return nil
	case len(o.Hidden) > mostLayers:
		return descent.Refuse("hidden", "may have at most %d layers, not %d", mostLayers, len(o.Hidden))
	case slices.Min(o.Hidden) < 1:
		return descent.Refuse("hidden", "needs 1 unit or more in each layer, not %d", slices.Min(o.Hidden))
	}
	s := shape{inputs: inputs, hidden: o.Hidden, activation: o.Activation, deviance: o.Deviance}
	if err := o.checkMemory(s); err != nil || inputs == 0 {
		return err
	}
	_, err := descent.Start(o.Init, int(s.parameters()))
	return err
}

func (o *Options) checkMemory(s shape) error {
	if need := o.bytes(s); need > o.memory() {
		return descent.Refuse("hidden",
			"gives %.3g parameters, which need %.3g GiB of memory to train, past the limit of %.3g; use smaller layers",
			s.parameters(), need/(1<<30), o.memory()/(1<<30))
	}
	return nil
}

func (o *Options) memory() float64 { return float64(cmp.Or(o.MemoryLimit, 1<<30)) }

// threadsEach returns the threads for each of several runs at once. Past two,
// which the estimate covers, a thread takes a quarter of a run's memory.
func (o *Options) threadsEach(s shape, runs int) int {
	room := o.memory()/float64(runs)/o.bytes(s) - 1
	extra := int(min(max(4*room, 0), float64(o.Threads)))
	return min(o.Threads/runs, 2+extra)
}

// bytes estimates the memory that one run takes.
func (o *Options) bytes(s shape) (total float64) {
	const padding = 32
	copies := 24.0 // in float32: the weights, partial sums, the optimiser's state, and results in float64
	if o.Method == descent.LBFGS {
		copies += 2 * descent.LBFGSMemory
	}
	inputs := float64(s.width())
	total = 4 * copies * float64(s.tableSize())
	for _, units := range s.hidden {
		total += 4 * (float64(units) + padding) * (copies*(inputs+1) + 2*passRows)
		inputs = float64(units)
	}
	return total
}
