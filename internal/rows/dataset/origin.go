package dataset

import (
	"fmt"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// Origin is what errors call some rows: the name of their table.
type Origin string

// Fault returns an error about the rows as a whole.
func (o Origin) Fault(format string, args ...any) error { return o.fault(nil, format, args...) }

// PastLimit is Fault for rows that pass a stated limit.
func (o Origin) PastLimit(format string, args ...any) error {
	return o.fault(read.ErrLimit, format, args...)
}

// Locate returns an error as one about the rows as a whole, and keeps its cause.
func (o Origin) Locate(err error) error { return read.Fault(table.Place{Source: string(o)}, "", err) }

func (o Origin) fault(cause error, format string, args ...any) error {
	return &table.Error{Place: table.Place{Source: string(o)}, Problem: fmt.Sprintf(format, args...), Cause: cause}
}
