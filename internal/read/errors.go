package read

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// The usual causes of an [Error]. Package table documents them.
var (
	ErrNoColumn = errors.New("no such column")
	ErrBadCell  = errors.New("a cell cannot be read")
	ErrNewLevel = errors.New("a level that the fit never saw")
	ErrNoRows   = errors.New("no usable rows")
	ErrLimit    = errors.New("a limit is passed")
)

// Place is a position in a source.
type Place struct {
	Source string // a file's path, or the name of another source
	Line   int64  // counted from 1; 0 if the source has no lines
	Row    int64  // counted from 1, without the header; 0 if unknown
}

// Error is a fault in the data. Its message names the place and the remedy.
type Error struct {
	Place
	Column  string // empty if no one column is at fault
	Problem string
	Cause   error // what errors.Is finds, such as ErrBadCell; it may be nil
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

func (e *Error) Error() string {
	var where []string
	switch {
	case e.Line > 0:
		where = append(where, fmt.Sprint("line ", e.Line))
	case e.Row > 0:
		where = append(where, fmt.Sprint("row ", e.Row))
	}
	if e.Column != "" {
		where = append(where, "column "+Quote(e.Column))
	}
	if where == nil {
		return e.Source + ": " + e.Problem
	}
	return e.Source + ": " + strings.Join(where, ", ") + ": " + e.Problem
}

// Fault returns err as an [Error] at a place, in a column unless that is "".
func Fault(place Place, column string, err error) error {
	return &Error{Place: place, Column: column, Problem: err.Error(), Cause: err}
}

// InSource puts the name of a source before an error, unless that has a place already.
func InSource(name string, err error) error {
	if _, located := errors.AsType[*Error](err); located {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Errorf returns an error in which errors.Is finds the cause, though its message does not show it.
func Errorf(cause error, format string, args ...any) error {
	return &causedError{fmt.Sprintf(format, args...), cause}
}

type causedError struct {
	message string
	cause   error
}

func (e *causedError) Error() string { return e.message }
func (e *causedError) Unwrap() error { return e.cause }

// OptionError is an option whose value makes no sense, alone or beside another.
type OptionError struct {
	Option  string // as the command spells it, such as "--ridge"
	Field   string // as a Go caller does, such as "Spec.Ridge"; package fields sets it
	Problem string
	Cause   error // it may be nil
}

// ErrOption is what errors.Is finds in any [OptionError].
var ErrOption = errors.New("a wrong option")

func (e *OptionError) Error() string { return cmp.Or(e.Field, e.Option) + " " + e.Problem }

// Is reports whether the target is [ErrOption].
func (e *OptionError) Is(target error) bool { return target == ErrOption }

// Unwrap returns the cause.
func (e *OptionError) Unwrap() error { return e.Cause }
