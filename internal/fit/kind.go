package fit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/regress/regress/internal/design"
)

// Kind is a kind of model.
type Kind struct {
	// Name is what a model file calls it. It never changes.
	Name string
	// ChosenBy lists the options of which any one asks for this kind. The default kind has none.
	ChosenBy []Option
	// Under, if set, must be given too.
	Under Option
	// Accepts lists the other options that it goes with. The rest are refused before New is called.
	Accepts []Option
	// Because, if set, ends their refusal, after "does not go with".
	Because string
	// New checks the values of the options.
	New func(Options) (Estimator, error)
	// Load is the inverse of a Fitted's Save.
	Load func(*design.Layout, json.RawMessage) (Fitted, error)
}

// Registry is kinds of model, in order of precedence, with the default last.
type Registry []Kind

// For returns the kind that some options ask for.
func (r Registry) For(o Options) Kind { return r.chosenBy(o.Given()) }

func (r Registry) chosenBy(given []Option) Kind {
	isGiven := func(option Option) bool { return slices.Contains(given, option) }
	for _, kind := range r {
		if slices.ContainsFunc(kind.ChosenBy, isGiven) && (kind.Under == "" || isGiven(kind.Under)) {
			return kind
		}
	}
	return r[len(r)-1]
}

// Takes reports whether the kind goes with an option.
func (k Kind) Takes(option Option) bool {
	return option == k.Under || slices.Contains(k.ChosenBy, option) || slices.Contains(k.Accepts, option)
}

// New returns the estimator that some options ask for. It is the one place that decides which of them combine.
func (r Registry) New(o Options) (Estimator, error) {
	kind := r.For(o)
	for _, option := range options {
		if option.given(&o) && !kind.Takes(option.name) {
			return nil, Refuse(option.name, "%s", r.problem(option, o.Given()))
		}
	}
	return kind.New(o)
}

// problem says why one of the given options is refused, and what to do.
func (r Registry) problem(option rule, given []Option) string {
	kind := r.chosenBy(given)
	switch {
	case option.needs != "" && r.combine(append(given, option.needs)):
		return option.advice
	case kind.Because != "":
		return "does not go with " + kind.Because
	}
	return cmp.Or(option.advice, "does not go with "+kind.askedBy(given)+"; leave out one or the other")
}

// combine reports whether some kind takes all of the options.
func (r Registry) combine(given []Option) bool {
	kind := r.chosenBy(given)
	return !slices.ContainsFunc(given, func(option Option) bool { return !kind.Takes(option) })
}

// askedBy names the given option that chose the kind.
func (k Kind) askedBy(given []Option) string {
	for _, option := range k.ChosenBy {
		if slices.Contains(given, option) {
			return string(option)
		}
	}
	return k.Name
}

// Load returns the Fitted that a file holds.
func (r Registry) Load(name string, l *design.Layout, parameters json.RawMessage) (Fitted, error) {
	for _, kind := range r {
		if kind.Name == name {
			return kind.Load(l, parameters)
		}
	}
	return nil, fmt.Errorf("%w %q", ErrUnknownKind, name)
}

// ErrUnknownKind is the error for a file whose kind of model is not in the registry.
var ErrUnknownKind = errors.New("it holds a model of the unknown kind")
