package main

import (
	"cmp"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
)

// stepping is the flags of iterative solvers and nets that the spec cannot take directly.
type stepping struct {
	rate   float64
	epochs int
	betas  []float64
	trace  string
}

func (f *fitting) registerDescent(cmd *cobra.Command) {
	flags := cmd.Flags()
	d := &f.spec.Descent
	flags.Var((*layers)(&f.lists.Hidden), "hidden", "fit a neural net with hidden layers of these `SIZES`, as in 64,64, or auto")
	complete(cmd, "hidden", "auto")
	flags.StringVar(&f.spec.Activation, "activation", "", "the net's activation `NAME`: sigmoid, tanh, relu, silu or none")
	complete(cmd, "activation", "sigmoid", "tanh", "relu", "silu", "none")
	flags.StringVar((*string)(&f.spec.Solver), "solver", "",
		"the solver's `NAME`: exact (the default for a linear model), gd, sgd, adam or lbfgs")
	complete(cmd, "solver", "exact", "gd", "sgd", "adam", "lbfgs")
	flags.Float64Var(&f.rate, "lr", 0, "the learning `RATE`; with --epochs, the run is the textbook one")
	flags.IntVar(&f.epochs, "epochs", 0, "the number `N` of passes over the rows")
	flags.IntVar(&d.Batch, "batch", 0, "take a step of sgd or adam every `N` rows")
	flags.Float64Var(&d.Momentum, "momentum", 0, "the momentum `M` of gd or sgd, from 0 to below 1")
	flags.Float64SliceVar(&f.betas, "betas", nil, "Adam's decay rates `B1,B2` (default 0.9,0.999)")
	flags.Float64SliceVar(&d.Init, "init", nil, "start from `V`, or from V0,V1,... with the intercept first")
	// Without this, the help would give "[]" as their default.
	flags.Lookup("betas").DefValue = ""
	flags.Lookup("init").DefValue = ""
	flags.BoolVar(&d.NoShuffle, "no-shuffle", false, "take the rows in their order")
	flags.StringVar(&f.trace, "trace", "", "write each epoch's sse and coefficients to `FILE`, as CSV")
	flags.BoolVar(&d.CheckGradient, "check-gradient", false, "compare the gradient at the start with finite differences")
	flags.Int64Var(&d.Memory, "memory", 256, "keep up to `N` MiB of training rows in memory, and more in a temporary file")
}

func (f *fitting) prepareDescent(cmd *cobra.Command, inputs []string) error {
	d := &f.spec.Descent
	d.Memory = min(d.Memory, 1<<40) << 20 // from MiB to bytes, short of overflow
	if cmd.Flags().Changed("lr") {
		d.Rate = &f.rate
	}
	if cmd.Flags().Changed("epochs") {
		d.Epochs = &f.epochs
	}
	if len(f.betas) == 2 {
		d.Betas = (*[2]float64)(f.betas)
	} else if f.betas != nil {
		return wrongCall("--betas takes two numbers, as in 0.9,0.999")
	}
	if f.trace != "" && f.trace == f.path {
		return wrongCall("--trace and -o name the same file; give each its own")
	}
	return cmp.Or(notZero(cmd, "batch", "memory"), checkOutput(f.trace, inputs...))
}

// watching runs a fit with its progress bar, and with its trace, which is kept only if the fit succeeds.
func (f *fitting) watching(fit func() error) error {
	if isTerminal(os.Stderr) {
		f.spec.Descent.Progress = status.bar
	}
	if f.trace == "" {
		return fit()
	}
	trace := output{path: f.trace}
	return trace.write(func(w io.Writer) error {
		f.spec.Descent.Trace = w
		return fit()
	})
}

// layers is the flag --hidden. Repeating it gives select several nets.
type layers [][]int

func (l *layers) Type() string   { return "string" }
func (l *layers) String() string { return "" }

func (l *layers) Set(text string) error {
	if text == "auto" {
		*l = append(*l, regress.AutoHidden())
		return nil
	}
	var sizes []int
	for item := range strings.SplitSeq(text, ",") {
		size, err := strconv.Atoi(strings.TrimSpace(item))
		if err != nil {
			return wrongCall("it must be the sizes of the layers, as in 64,64, or auto")
		}
		sizes = append(sizes, size)
	}
	*l = append(*l, sizes)
	return nil
}
