// Package scan runs passes over a table, in parallel and in constant memory.
//
// Opening a [Source] gives a [Table], which matches the columns of its parts by
// name. A scan hands blocks of rows to workers, and commits their work in the
// order of the table, so that results do not depend on the number of threads.
package scan

import (
	"slices"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
)

// Source is a table that is yet to be read. A table.Source converts to it.
type Source struct {
	parts   []input.Opener
	options read.Options
}

// NewSource returns the table that has the rows of the parts, one after another.
func NewSource(parts ...input.Opener) Source { return Source{parts: parts} }

// IsZero reports whether s is the zero Source, which stands for no table.
func (s Source) IsZero() bool { return len(s.parts) == 0 }

// With returns the same source, read with the options.
func (s Source) With(options read.Options) Source {
	s.options = options
	return s
}

// Where returns the condition of its options. A scan reads every row, and leaves that to its caller.
func (s Source) Where() string { return s.options.Where }

// Named returns the same source, which messages call by the name.
func (s Source) Named(name string) Source {
	s.parts = slices.Clone(s.parts)
	for i := range s.parts {
		s.parts[i].Name = name
	}
	return s
}
