package fit

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/bounds"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/num/neural"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/shapes"
	"github.com/regress/regress/table"
)

// Options are all that a user may say of how to fit a design. Each kind reads those that it accepts.
type Options struct {
	Ridge, Lasso Penalty
	NoScale      bool

	// Solver is "exact", a descent.Method, or "" to have it chosen.
	Solver string
	// Steps has no Method or Trace of its own.
	Steps         descent.Options
	Init          []float64
	Trace         io.Writer // receives CSV, with a line for each epoch
	CheckGradient bool

	// Hidden holds the sizes of a net's layers, unless AutoHidden has them chosen.
	Hidden     []int
	AutoHidden bool
	Activation string
	// Tuning is how a selection has a self-tuned net fitted. No flag sets it.
	Tuning neural.Tuning

	// Family, Link and Trials go into the design, where an estimator finds them.
	design.FamilyRecipe

	// Loss is Huber or MM, or "" for the squared error.
	Loss string
	// Quantiles, if set, are fitted in place of the mean. They ascend.
	Quantiles []float64

	// Bounds is the text of --bounds; see [Options.Limits].
	Bounds      string
	Nonnegative bool
	// Sigma says that the rows have known errors. They go into the design, which makes weights of them.
	Sigma bool

	// Curve says that the formula is one. Shape is set if it is a named one, and Params then only gives starts.
	Curve  bool
	Shape  *shapes.Shape
	Params []Param
	// Derive holds figures that follow from a curve's parameters, each as "name = expression".
	Derive []string

	// Trend and Seasons describe a forecast. Either asks for one.
	Trend   string
	Seasons []string
	// TunedOnce lets its folds share the pace of change that suits all the rows, which ranks forecasts more steadily.
	TunedOnce bool

	// Absorbed and Instruments say that the formula has such a part.
	Absorbed, Instruments bool
	// Smooths says that it has a smooth or a random intercept.
	Smooths bool

	// StdErrors is the value of --se, or "" for the classic ones. Level is the coverage of their intervals.
	StdErrors string
	Level     float64
	// Bare leaves out whatever costs time and was not asked for. Thorough spends any time on it.
	Bare, Thorough bool
}

// Param is a parameter of a curve.
type Param struct {
	Name string
	// Start, if set, is a value to start from.
	Start *float64
}

// Penalty is the weight of a ridge or a lasso. The zero value is not given.
type Penalty struct {
	Value       float64
	Given, Auto bool
}

// Fixed returns a penalty that is given.
func Fixed(value float64) Penalty { return Penalty{Value: value, Given: true} }

// Auto is the penalty that cross-validation chooses.
var Auto = Penalty{Given: true, Auto: true}

// Acts reports whether the penalty is, or may be, more than 0.
func (p Penalty) Acts() bool { return p.Auto || p.Value > 0 }

// Option is the name of an option that not every kind accepts, as the command spells it.
type Option string

// The options.
const (
	Ridge         Option = "--ridge"
	Lasso         Option = "--lasso"
	Solver        Option = "--solver"
	Hidden        Option = "--hidden"
	Activation    Option = "--activation"
	StdErrors     Option = "--se"
	Family        Option = "--family"
	Link          Option = "--link"
	Trials        Option = "--trials"
	Loss          Option = "--loss"
	Quantile      Option = "--quantile"
	Trend         Option = "--trend"
	Seasons       Option = "--seasons"
	Rate          Option = "--lr"
	Epochs        Option = "--epochs"
	Batch         Option = "--batch"
	Momentum      Option = "--momentum"
	Betas         Option = "--betas"
	Init          Option = "--init"
	NoShuffle     Option = "--no-shuffle"
	Trace         Option = "--trace"
	CheckGradient Option = "--check-gradient"
	Bounds        Option = "--bounds"
	Nonnegative   Option = "--nonnegative"
	Sigma         Option = "--sigma"
	Derive        Option = "--derive"
	Curve         Option = "a curve"
	Absorbed      Option = "an absorbed effect"
	Instruments   Option = "an instrument"
	Smooths       Option = "a smooth or a random intercept"
)

// The values of Loss.
const (
	Huber = "huber"
	MM    = "mm"
)

// StepOptions are those of a solver that takes steps.
var StepOptions = []Option{Solver, Rate, Epochs, Batch, Momentum, Betas, Init, NoShuffle, Trace, CheckGradient}

const forSteps = "is for a solver that takes steps; add --solver gd, sgd, adam or lbfgs"

const forBounds = "is for least squares, ridge, lasso and curves, by the exact solver; leave it out, or what asks for another model"

// rule says when an option counts as given, and how it is refused.
type rule struct {
	name  Option
	given func(*Options) bool
	// needs, if set, is the option that this one adjusts.
	needs Option
	// advice, if set, is for someone who lacks that option, or whose kind of model gives no reason of its own.
	advice string
}

var options = []rule{
	{name: Family, given: func(o *Options) bool { return o.Family != "" }},
	{Link, func(o *Options) bool { return o.Link != "" }, Family, "is for a family other than gaussian; add --family"},
	{Trials, func(o *Options) bool { return o.Trials != "" }, Family, "is for --family binomial; add that, or leave it out"},
	{name: Loss, given: func(o *Options) bool { return o.Loss != "" }},
	{name: Quantile, given: func(o *Options) bool { return o.Quantiles != nil }},
	{name: Trend, given: func(o *Options) bool { return o.Trend != "" }},
	{name: Seasons, given: func(o *Options) bool { return len(o.Seasons) > 0 }},
	{Activation, func(o *Options) bool { return o.Activation != "" }, Hidden, "is for a net; add --hidden"},
	{name: Hidden, given: (*Options).isNet},
	{name: Solver, given: (*Options).namesSteps},
	{name: Ridge, given: func(o *Options) bool { return o.Ridge.Acts() }},
	{name: Lasso, given: func(o *Options) bool { return o.Lasso.Acts() },
		advice: "has no gradient at 0, so it needs a linear model and the exact solver; use --ridge, or leave out --solver and --hidden"},
	{Rate, func(o *Options) bool { return o.Steps.Rate != nil }, Solver, forSteps},
	{Epochs, func(o *Options) bool { return o.Steps.Epochs != nil }, Solver, forSteps},
	{Batch, func(o *Options) bool { return o.Steps.Batch != 0 }, Solver, forSteps},
	{Momentum, func(o *Options) bool { return o.Steps.Momentum != 0 }, Solver, forSteps},
	{Betas, func(o *Options) bool { return o.Steps.Betas != nil }, Solver, forSteps},
	{Init, func(o *Options) bool { return o.Init != nil }, Solver, forSteps},
	{NoShuffle, func(o *Options) bool { return o.Steps.NoShuffle }, Solver, forSteps},
	{Trace, func(o *Options) bool { return o.Trace != nil }, Solver, forSteps},
	{CheckGradient, func(o *Options) bool { return o.CheckGradient }, Solver, forSteps},
	{name: Bounds, given: func(o *Options) bool { return o.Bounds != "" }, advice: forBounds},
	{name: Nonnegative, given: func(o *Options) bool { return o.Nonnegative }, advice: forBounds},
	{name: Sigma, given: func(o *Options) bool { return o.Sigma },
		advice: "does not go with a descent; leave out --solver, or give --weights a column of 1/σ² instead"},
	{name: Curve, given: func(o *Options) bool { return o.Curve }},
	{Derive, func(o *Options) bool { return len(o.Derive) > 0 }, Curve,
		"is for the parameters of a curve; for a sum of a linear model's coefficients, use regress test"},
	{name: Absorbed, given: func(o *Options) bool { return o.Absorbed }},
	{name: Smooths, given: func(o *Options) bool { return o.Smooths }},
	{name: Instruments, given: func(o *Options) bool { return o.Instruments }},
	{name: StdErrors, given: func(o *Options) bool { return o.StdErrors != "" },
		advice: "needs standard errors, which a penalty, a descent or a net never gives; leave out one or the other"},
}

func (o *Options) isNet() bool { return o.AutoHidden || len(o.Hidden) > 0 }

// namesSteps reports whether a solver is named that takes steps.
func (o *Options) namesSteps() bool { return o.Solver != "" && o.Solver != "exact" }

// Idle returns a warning for each option that asks for what the fit does anyway.
func (o *Options) Idle() (warnings []string) {
	if o.NoScale && !o.Ridge.Given && !o.Lasso.Given && !o.namesSteps() && !o.isNet() {
		warnings = append(warnings, "--no-scale changes nothing: it is for --ridge, --lasso, --solver and --hidden")
	}
	if o.Steps.NoShuffle && o.namesSteps() && !descent.Method(o.Solver).NeedsRows() {
		warnings = append(warnings, "--no-shuffle changes nothing: "+o.Solver+" uses all rows at each step")
	}
	return warnings
}

// Given lists the options that the user gave.
func (o *Options) Given() (given []Option) {
	for _, option := range options {
		if option.given(o) {
			given = append(given, option.name)
		}
	}
	return given
}

// Method returns the kind of standard errors.
func (o *Options) Method() (inference.Method, error) {
	method, err := inference.ParseMethod(o.StdErrors)
	if err != nil {
		return method, Refuse(StdErrors, "%v", err)
	}
	return method, nil
}

// Limits returns what Bounds and Nonnegative say.
func (o *Options) Limits() (bounds.Limits, error) {
	limits, err := bounds.Parse(o.Bounds)
	limits.Nonnegative = o.Nonnegative
	return limits, err
}

// Related returns the columns that the standard errors need, if those are valid.
func (o *Options) Related() rows.Related {
	method, _ := o.Method()
	return method.Related
}

// Suffix returns what a candidate's name says of its options, such as ", ridge auto".
func (o *Options) Suffix() (suffix string) {
	if o.AutoHidden {
		suffix = ", hidden auto"
	}
	for i, size := range o.Hidden {
		if i == 0 {
			suffix += ", hidden " + strconv.Itoa(size)
		} else {
			suffix += "," + strconv.Itoa(size)
		}
	}
	if o.Loss != "" {
		suffix += ", loss " + o.Loss
	}
	if o.Trend != "" {
		suffix += ", trend " + o.Trend
	}
	if len(o.Seasons) > 0 {
		suffix += ", seasons " + strings.Join(o.Seasons, ",")
	}
	return suffix + o.Ridge.suffix("ridge") + o.Lasso.suffix("lasso")
}

func (p Penalty) suffix(name string) string {
	switch {
	case p.Auto:
		return ", " + name + " auto"
	case p.Value > 0:
		return fmt.Sprintf(", %s %.6g", name, p.Value)
	}
	return ""
}

// Refuse returns the error for an option whose value makes no sense, alone or beside another.
func Refuse(option Option, format string, args ...any) error {
	return &table.OptionError{Option: string(option), Problem: fmt.Sprintf(format, args...)}
}
