package table

import (
	"github.com/regress/regress/internal/read"
)

// Error is a fault in the data. Its message names the place and the remedy. Its fields are:
//
//	Place          // Source, Line and Row
//	Column  string // empty if no one column is at fault
//	Problem string // the message, without the place
//	Cause   error  // what errors.Is finds; it may be nil
type Error = read.Error

// Place is a position in a source. Its fields are:
//
//	Source string // a file's path, or the name of another source
//	Line   int64  // counted from 1; 0 if the source has no lines
//	Row    int64  // counted from 1, without the header; 0 if unknown
type Place = read.Place

// OptionError is an option whose value makes no sense, alone or beside another. Its fields are:
//
//	Option  string // as the command spells it, such as "--ridge"
//	Field   string // as Go does, such as "Spec.Ridge"
//	Problem string // the message, without the option
//	Cause   error  // it may be nil
type OptionError = read.OptionError

// The usual faults in data, for [errors.Is].
var (
	// ErrNoColumn says that the table lacks a column that is needed.
	ErrNoColumn = read.ErrNoColumn
	// ErrBadCell says that a cell cannot be read as its column's numbers, dates or text.
	ErrBadCell = read.ErrBadCell
	// ErrNewLevel says that a category has a level which the fit never saw.
	ErrNewLevel = read.ErrNewLevel
	// ErrNoRows says that the table has no usable rows.
	ErrNoRows = read.ErrNoRows
	// ErrLimit says that the data passes a limit, such as that on the length of a line.
	ErrLimit = read.ErrLimit
)
