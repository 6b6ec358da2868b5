package regress

import (
	"errors"
	"fmt"

	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/table"
)

// FormulaError is a fault in a formula. It has the fields Formula, Offset (in
// bytes) and Problem.
type FormulaError = formula.Error

// OptionError is an option whose value makes no sense, alone or beside another.
// It has the fields Option, as the command spells it, and Problem.
type OptionError = table.OptionError

func badOption(option, format string, args ...any) error {
	return &OptionError{Option: option, Problem: fmt.Sprintf(format, args...)}
}

// ErrZeroValue is the error for using a Model, or the like, that no function made. Test for it with [errors.Is].
var ErrZeroValue = errors.New("the zero value")

func zeroValue(typeName, maker string) error {
	return fmt.Errorf("the %s is %w; make one with %s", typeName, ErrZeroValue, maker)
}
