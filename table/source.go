// Package table says where the rows of a table are, and how to read them.
//
// Make a [Source] from files with [File], from a stream with [Reader], from a
// query with [SQL], or from Go values with [Columns], [Rows], [Matrix] or
// [Structs], and hand it to package regress. Nothing is read until then.
// [Source.With] gives it [Options]. A fault in the data is an [*Error].
//
// Delimited text is built in. Each other format is a package below this one,
// which a program imports for its effect:
//
//	import _ "github.com/regress/regress/table/parquet"
package table

import (
	"errors"
	"io"
	"os"
	"reflect"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
	"github.com/regress/regress/internal/read/layout"
	"github.com/regress/regress/internal/read/scan"
)

// Source is a table that is yet to be read. The zero Source stands for no table, and reading it is an error.
type Source scan.Source

// IsZero reports whether s is the zero Source.
func (s Source) IsZero() bool { return scan.Source(s).IsZero() }

// With returns the same source, read with the options. They replace any that it had.
func (s Source) With(options Options) Source {
	return Source(scan.Source(s).With(read.Options(options)))
}

// Named returns the same source, which messages call by the name.
func (s Source) Named(name string) Source { return Source(scan.Source(s).Named(name)) }

// File returns the rows of the files as one table, with their columns matched
// by name. The path "-", or no path, is standard input. A file's first bytes
// tell its format. For one that is missing, errors.Is finds [io/fs.ErrNotExist].
//
// A folder or a zip archive stands for the tables in it, and a path that does not
// exist may be a pattern, such as "logs/**/*.csv" or "data.zip/sales*". A folder
// such as year=2023 adds a column to the files below it.
func File(paths ...string) Source {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	parts := make([]input.Opener, len(paths))
	for i, path := range paths {
		if path == "-" {
			parts[i] = input.FromReader("standard input", os.Stdin)
		} else {
			parts[i] = input.FromPath(path)
		}
	}
	return Source(scan.NewSource(parts...))
}

// Reader returns the table that r holds, in any format. Messages call it by the
// name. The source can be read once; a job that needs several passes keeps a
// private temporary copy while it runs. If the job's context ends while r
// stalls, the job returns, and leaves that one read behind.
func Reader(name string, r io.Reader) Source {
	if isNil(reflect.ValueOf(r)) {
		return refused("table.Reader needs a reader, not nil")
	}
	return Source(scan.NewSource(input.FromReader(name, r)))
}

// refused returns a source that fails to open.
func refused(problem string) Source {
	open := func(*input.Job, *layout.Layout) (input.Part, error) { return nil, errors.New(problem) }
	return Source(scan.NewSource(input.Opener{Name: input.MemoryName, Open: open}))
}

// isNil also sees a nil pointer inside an interface.
func isNil(v reflect.Value) bool { return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() }
