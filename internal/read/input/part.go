// Package input opens the parts of a table. Whether a [Part] is a file, a stream or
// values in memory, and whatever its format, a scan reads it in the same way.
package input

import (
	"context"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/layout"
	"github.com/regress/regress/internal/read/spell"
)

// Part is one file, or other run of rows, of a source. A format makes one with
// [Records] or [Columnar], and package scan does the rest: names, several files, threads and order.
type Part interface {
	// Names returns the names of the columns.
	Names() []string
	// Profiles describes the columns, whose kinds are Number, Time, Text or Empty.
	Profiles(ctx context.Context, columns []int) ([]spell.Profile, error)
	// Rows estimates the number of rows. It is negative for a stream, which has
	// no known length and is expensive to read twice.
	Rows() int64
	// Pass starts reading from the first row. The function returned makes a Piece for each thread.
	// The watch finds whether the rows bear out how the fields were read.
	Pass(ctx context.Context, q read.Query, priors []spell.Prior) (func() read.Piece, *spell.Watch, error)
	// Notes says what has been skipped or assumed so far.
	Notes() []string
	// Close releases the part.
	Close() error
}

// Opener opens one part of a table.
type Opener struct {
	Name string // for messages
	// Open opens the part. Known keeps the layout of delimited text from one opening to the next.
	Open func(job *Job, known *layout.Layout) (Part, error)
	// Path is what the caller named, if that was no reader: a file, a folder or a pattern.
	Path string
	// Keys are the folders such as year=2023 that the part lies in.
	Keys []Key
	// Group is the folder, pattern or archive that gave the part among others, or "".
	Group string
	// Once says that the rows cannot be had again.
	Once bool
}
