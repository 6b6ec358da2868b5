package regress

import (
	"errors"
	"fmt"

	"github.com/regress/regress/internal/fields"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// FormulaError is a fault in a formula. It has the fields Formula, Offset (in
// bytes) and Problem.
type FormulaError = formula.Error

// OptionError is an option whose value makes no sense, alone or beside another.
// It has the fields Field, such as "Spec.Ridge", Option, as the command spells it, and Problem.
type OptionError = table.OptionError

// DivergedError means that the learning rate was too large, and the loss blew up.
type DivergedError struct {
	Rate  float64
	Epoch int
}

func (e *DivergedError) Error() string { return e.Unwrap().Error() }

// Unwrap returns an error in which [errors.Is] finds [ErrDiverged].
func (e *DivergedError) Unwrap() error {
	const format = "the fit diverged in epoch %d: the learning rate %v is too large; lower --lr, or leave it out to have it chosen"
	return fields.Errorf(ErrDiverged, format, e.Epoch, e.Rate)
}

// The usual faults in a call. Test for them with [errors.Is].
var (
	// ErrFormula is found in any [FormulaError].
	ErrFormula = formula.ErrFormula
	// ErrOption is found in any [OptionError].
	ErrOption = read.ErrOption
	// ErrDiverged is found in any [DivergedError].
	ErrDiverged = errors.New("the fit diverged")
	// ErrZeroValue is the error for using a Model, or the like, that no function made.
	ErrZeroValue = errors.New("the zero value")
)

func zeroValue(typeName, maker string) error {
	return fmt.Errorf("the %s is %w; make one with %s", typeName, ErrZeroValue, maker)
}

// publish gives an error this package's types, and has it name fields in place of flags.
// Every public call that reads a table or options defers it.
func publish(err *error) {
	if diverged, ok := errors.AsType[*descent.DivergedError](*err); ok {
		*err = &DivergedError{Rate: diverged.Rate, Epoch: diverged.Epoch}
	}
	if refused, ok := errors.AsType[*descent.OptionError](*err); ok {
		*err = &OptionError{Option: "--" + refused.Option, Problem: refused.Reason}
	}
	fields.Reword(err)
}
